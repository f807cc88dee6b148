"""`sasshi serve` in a real Chromium. The page is a canvas, so what it shows is read from its socket."""

import shutil
import socket
import subprocess
import sys
from contextlib import asynccontextmanager

import pytest
from playwright.async_api import async_playwright

from simulator.paths import bundled
from simulator.saving.journal import read_journal

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="the browser tests were skipped: no Chromium is on PATH")

# Whatever address the server is told that it has, it listens on loopback.
SERVE = """
import sys
from aiohttp import web
from simulator.cli.main import main
run_app = web.run_app
web.run_app = lambda app, **options: run_app(app, **options | {"host": "127.0.0.1"})
sys.exit(main())
"""


class Tab:
    def __init__(self, page):
        self.page, self.painted = page, b""
        page.on("websocket", lambda opened: opened.on("framereceived", self._receive))

    def _receive(self, frame):
        self.painted += frame if isinstance(frame, bytes) else b""

    async def sees(self, words):
        for _ in range(1200):
            if words.encode() in self.painted:
                return
            await self.page.wait_for_timeout(50)
        pytest.fail(f"{words!r} was never painted")

    async def press(self, *keys):
        self.painted = b""
        for key in keys:
            await self.page.keyboard.press(key)

    async def say(self, text):
        await self.page.keyboard.type(text)
        await self.press("Enter")
        await self.sees("Agent")

    async def command(self, title, about):
        await self.press("Control+p")
        await self.sees("Search for")
        await self.page.keyboard.insert_text(title)
        self.painted = b""
        await self.sees(about)
        await self.page.wait_for_timeout(500)
        await self.press("Enter")


@asynccontextmanager
async def served(*arguments):
    """Gives a function that opens the printed link in a browser profile of its own."""
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    command = [sys.executable, "-c", SERVE, "serve", "--port", str(port), *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            link = server.stdout.readline().split()[-1].replace("0.0.0.0", "127.0.0.1")
            async with async_playwright() as playwright:
                browser = await playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu"])

                async def visit(**preferences):
                    tab = Tab(await browser.new_page(viewport={"width": 1366, "height": 768}, **preferences))
                    await tab.page.goto(link)
                    return tab

                yield visit
                await browser.close()
        finally:
            server.terminate()


def saved_turns(folder):
    paths = folder.rglob("conversations/*.jsonl")
    return sorted([turn.customer for turn in read_journal(path)[1] if turn.customer] for path in paths)


async def test_typing_at_once_an_input_method_a_reload_and_a_download(home):
    async with served() as visit:
        tab = await visit(color_scheme="light")
        await tab.say("I will live alone.")
        await tab.sees("48;2;251;250;247")
        assert (
            await tab.page.evaluate("getComputedStyle(document.documentElement).backgroundColor")
            == "rgb(251, 250, 247)"
        )

        await tab.page.wait_for_function("sessionStorage.conversation")
        tab.painted = b""
        await tab.page.reload()
        await tab.sees("live alone")
        await tab.say("yes")

        async with tab.page.expect_download() as download:
            await tab.command("Export as HTML", "evidence marked")
        file = await download.value
        assert file.suggested_filename.endswith(".html")
        assert "live alone" in (await file.path()).read_text(encoding="utf-8")

        await tab.page.mouse.click(200, 300)
        method = await tab.page.context.new_cdp_session(tab.page)
        for text in ("n", "ね", "ねこをかっています", "猫を飼っています"):
            await method.send(
                "Input.imeSetComposition", {"text": text, "selectionStart": len(text), "selectionEnd": len(text)}
            )
        await method.send("Input.insertText", {"text": "猫を飼っています"})
        await tab.sees("猫")
        await tab.press("Enter")
        await tab.sees("担当者")
    assert saved_turns(home) == [["I will live alone.", "yes", "猫を飼っています"]]


async def test_visitors_see_only_their_own_conversations_and_the_offered_logs(home, sasshi, tmp_path):
    sasshi("chat", stdin="words of the host\n")
    [hosts] = (home / "conversations").iterdir()
    offered, private = tmp_path / "offered.jsonl", tmp_path / "private.jsonl"
    care = bundled("asr_logs", "care.en.jsonl").read_text(encoding="utf-8")
    for path in (offered, private):
        path.write_text(care.replace("snack", f"{path.stem}cake"), encoding="utf-8")

    async with served("--host", "0.0.0.0", "--log", offered) as visit:
        first, second = await visit(), await visit()
        await first.say("words of the first")
        await first.page.wait_for_function("sessionStorage.conversation")
        for name in (await first.page.evaluate("sessionStorage.conversation"), str(hosts)):
            await second.sees("fictional")
            await second.page.evaluate("name => sessionStorage.conversation = name", name)
            second.painted = b""
            await second.page.reload()
            await second.sees("fictional")
            assert b"words of" not in second.painted
        await second.say("words of the second")
        await second.command("Resume", "saved conversation")
        await second.sees("Saved conversations")
        assert [who in second.painted for who in (b"of the second", b"of the first", b"of the host")] == [
            True,
            False,
            False,
        ]

        await first.press("F2")
        await first.sees("offeredcake")
        await first.press("o")
        await first.sees("care.ja")
        await first.page.keyboard.insert_text(str(private))
        await first.press("Enter")
        await first.page.wait_for_timeout(1500)
        assert b"privatecake" not in first.painted
    assert saved_turns(home / "visitors") == [["words of the first"], ["words of the second"]]
