import pytest
from aiohttp.test_utils import TestClient, TestServer

from simulator.tui.serving import GuardedServer


async def client_of(server):
    # Whatever address the server believes that it has, the test listens on loopback.
    return TestClient(TestServer(await server._make_app(), host="127.0.0.1"))


async def painted(socket, words):
    seen = b""
    while words not in seen:
        frame = (await socket.receive(timeout=60)).data
        seen += b"" if isinstance(frame, str) else frame


async def test_the_page_needs_nothing_from_elsewhere_and_the_app_answers():
    async with await client_of(GuardedServer([], "127.0.0.1", 8000)) as client:
        page = await (await client.get("/")).text()
        assert "http://" not in page
        assert "https://" not in page
        async with client.ws_connect("/ws?width=120&height=30") as socket:
            await painted(socket, b"fictional")
            await socket.send_json(["stdin", "I will live alone.\r"])
            await painted(socket, b"floor_plan")


@pytest.mark.parametrize("headers", [{"Origin": "http://elsewhere.example"}, {"Host": "elsewhere.example"}])
async def test_other_sites_are_refused(headers):
    async with await client_of(GuardedServer([], "127.0.0.1", 8000)) as client:
        assert (await client.get("/ws", headers=headers)).status == 403


async def test_off_loopback_it_asks_for_its_key():
    server = GuardedServer([], "0.0.0.0", 8000)
    async with await client_of(server) as client:
        statuses = [(await client.get(path)).status for path in ("/", "/ws", "/?key=wrong", f"/?key={server.key}", "/")]
    assert statuses == [403, 403, 403, 200, 200]
