"""A real-estate log drives the agent in the real app, behind a model that is never wrong."""

import asyncio
from contextlib import asynccontextmanager

import pytest

from simulator.tui.app import SasshiApp
from simulator.tui.bridge import RecordedConversation
from simulator.tui.launch import Options
from simulator.tui.replay.customer_speech import Spoken

from .replay_scenes import FixedOptions, estate_log

SAID = [
    ("show me homes", ""),
    ("the second one looks lovely", ""),
    ("how big is it", "how big is it"),
    ("yes? peas?", ""),
    ("how big is the first one", "how big is the last one"),
]


@pytest.fixture
def model(scripted):
    scripted.teach("{show: show me homes}")
    scripted.teach("{more: others}")
    for home in ("it", "[[the first one|@]]", "[[the last one|@]]"):
        scripted.teach(f"{{ask: how [[big|?floor_area]] is {home}}}")
    return scripted


@asynccontextmanager
async def replaying(log, model, size):
    app = SasshiApp(Options(replay=([log], FixedOptions())))
    async with app.run_test(size=size) as pilot:
        async with asyncio.timeout(60):
            while not (app.dialogue.sitting and app.replay.cursor):
                await pilot.pause(0.02)
        app.dialogue.conversation.model = model
        yield pilot


async def reply(pilot, *keys):
    """The screen, once the agent has answered."""
    await pilot.press(*keys)
    async with asyncio.timeout(60):
        while True:
            await pilot.pause()
            if "Replies:" in (shown := "\n".join(strip.text for strip in pilot.app.screen._compositor.render_strips())):
                return shown


async def test_the_agent_follows_the_resolver_the_hearing_and_the_method(tmp_path, model):
    async with replaying(estate_log(tmp_path, SAID), model, (160, 44)) as pilot:
        shown = await reply(pilot, "g", "3", "enter")
        assert "“it” was taken to mean second one" in shown
        assert "Replies: No. 2" in shown
        shown = await reply(pilot, "right")
        assert "too unsure to act on" in shown
        assert "didn't hear that clearly" in shown
        assert "Replies: No. 1" in await reply(pilot, "right")
        assert "Replies: No. 3" in await reply(pilot, "m")
        shown = await reply(pilot, "home")
        assert all(f"│ {number}. " in shown for number in (1, 2, 3))
        assert "more line" not in shown
        assert len(pilot.app.dialogue.conversation.turns) == 1


async def test_a_long_reply_on_a_small_screen_can_be_read_to_its_end(tmp_path, model):
    async with replaying(estate_log(tmp_path, SAID), model, (80, 20)) as pilot:
        await reply(pilot, "right")
        assert "more lines" in await reply(pilot, "left")
        assert "3. " in await reply(pilot, "d")


def test_it_means_the_home_of_the_list_that_was_on_show_when_it_was_named(model, demo):
    recorded = RecordedConversation(model, demo, "en")
    recorded.hear(Spoken("show me homes"))
    first_list = recorded.conversation.state.presented
    for text in ("the second one looks lovely", "others"):
        recorded.hear(Spoken(text))
    assert recorded.conversation.state.presented != first_list
    recorded.hear(Spoken("how big is it", antecedent="second one", ago=2))
    assert recorded.conversation.turns[-1].homes == [first_list[1]]
