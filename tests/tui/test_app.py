"""Typing into the real app, with the shipped model."""

import asyncio
import threading
from contextlib import asynccontextmanager

import pytest
from textual import events

from simulator.paths import bundled
from simulator.saving.journal import saved_conversations
from simulator.tui.app import SasshiApp
from simulator.tui.dialogue.panels import ConditionsPanel, HomesPanel
from simulator.tui.launch import Options
from simulator.tui.tour.app import TourApp
from simulator.tui.tour.script import chapters


async def until(pilot, condition):
    async with asyncio.timeout(60):
        while not condition():
            await pilot.pause(0.02)
    await pilot.pause()


@asynccontextmanager
async def opened(app=None, size=(140, 40), **options):
    app = app or SasshiApp(Options(**options))
    async with app.run_test(size=size, notifications=True) as pilot:
        await until(pilot, lambda: app.dialogue.sitting)
        yield pilot


async def enter(pilot, *texts):
    for text in texts:
        pilot.app.post_message(events.Paste(text))
        await pilot.pause()
        await pilot.press("enter")
    await pilot.pause()


def strips(pilot):
    return pilot.app.screen._compositor.render_strips()


def screen(pilot):
    return "\n".join(strip.text for strip in strips(pilot))


def underlined(pilot):
    return "".join(part.text for strip in strips(pilot) for part in strip if part.style and part.style.underline)


@pytest.mark.parametrize(
    ("hint", "evidence", "question", "yes"),
    [
        ("I will live alone.", "live alone", "As you live alone, one bedroom is large enough, isn't it?", "Yes"),
        ("一人暮らしの予定です", "一人暮らし", "一人暮らしとのことですので、寝室は1部屋で十分ですよね？", "はい"),
    ],
)
async def test_a_hint_is_shown_asked_about_and_narrows_the_homes(hint, evidence, question, yes):
    async with opened() as pilot:
        assert "20,000 homes" in screen(pilot)
        assert "fictional" in screen(pilot)
        await enter(pilot, hint)
        assert question in screen(pilot)
        assert "floor_plan" in screen(pilot)
        assert underlined(pilot) == evidence
        await enter(pilot, yes)
        assert "20,000" not in screen(pilot)
        assert f"{pilot.app.dialogue.conversation.results.count:,}" in screen(pilot)


async def test_evidence_shows_before_enter_and_without_colour(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with opened() as pilot:
        await pilot.press(*"I have a cat")
        await until(pilot, lambda: "have a cat" in underlined(pilot))
        assert len(pilot.app.dialogue.conversation.turns) == 1


async def test_what_is_typed_before_the_model_loads_is_kept():
    loaded = threading.Event()

    class Slow(Options):
        def begin(self):
            loaded.wait(60)
            return super().begin()

    async with SasshiApp(Slow()).run_test() as pilot:
        await pilot.press(*"under 90k", "enter", *"a cat")
        loaded.set()
        await until(pilot, lambda: pilot.app.dialogue.sitting)
        assert pilot.app.dialogue.conversation.turns[-1].customer == "under 90k"
        assert pilot.app.dialogue.composer.value == "a cat"


async def test_bad_input_gets_a_message_and_stays_text():
    async with opened() as pilot:
        await pilot.press("enter")
        await until(pilot, lambda: "Type something first" in screen(pilot))
        await enter(pilot, "[/] [bold]x\x1b[2J\nI have a cat")
        assert "[/] [bold]x [2J I have a cat" in screen(pilot)
        await enter(pilot, "a" * 4001)
        await until(pilot, lambda: "4,000 characters" in screen(pilot))
        assert len(pilot.app.dialogue.composer.value) == 4001


async def test_history_inspection_removal_and_a_home():
    async with opened() as pilot:
        app = pilot.app
        await enter(pilot, "I have a cat", "yes", "under 90k")
        await pilot.press("up", "up")
        assert app.dialogue.composer.value == "yes"
        app.dialogue.transcript.focus()
        await pilot.press("up", "up")
        assert "Turn 1" in screen(pilot)
        assert "20,000 homes" in screen(pilot)
        await pilot.press("escape")
        app.query_one(ConditionsPanel).focus()
        await pilot.pause()
        await pilot.press("delete")
        assert [condition.field for condition in app.dialogue.conversation.state.conditions] == ["rent"]
        await pilot.click(HomesPanel, offset=(6, 2))
        await until(pilot, lambda: f"ref. {app.dialogue.conversation.results.homes[1].id}" in screen(pilot))


async def test_models_side_by_side_the_query_and_switching():
    async with opened() as pilot:
        await enter(pilot, "I will live alone. Under 90k.")
        await pilot.press("f4")
        assert screen(pilot).count("Floor plan") >= 3
        await pilot.press("escape", "f5")
        assert "90000" in screen(pilot)
        await pilot.press("escape", "ctrl+p", *"switch model")
        await until(
            pilot, lambda: "neural, svm or rcnn" in screen(pilot) and "Undo" not in screen(pilot).rsplit("\n", 1)[0]
        )
        await pilot.press("enter")
        await until(pilot, lambda: "bag-of-words" in screen(pilot))
        await pilot.press("down", "enter")
        await until(pilot, lambda: "Model svm" in screen(pilot))


async def test_a_profile_talks_is_taken_over_and_finds_a_home():
    async with opened() as pilot:
        dialogue = pilot.app.dialogue
        await pilot.press("f3", "enter", "f6")
        assert "Hidden needs" in screen(pilot)
        assert "○" in screen(pilot)
        await enter(pilot, "help")
        for _ in range(30):
            await pilot.press("f7")
        assert dialogue.conversation.state.chosen
        assert "○" not in screen(pilot)


async def test_the_replay_tab_has_its_keys_and_drives_the_agent():
    async with opened(replay=([bundled("asr_logs", "realestate.en.jsonl")], None)) as pilot:
        await until(pilot, lambda: pilot.app.replay.cursor and "Play" in screen(pilot).rsplit("\n", 1)[1])
        await pilot.press("right", "right")
        await until(pilot, lambda: "homes" in screen(pilot) or "As you" in screen(pilot))
        assert len(pilot.app.dialogue.conversation.turns) == 1
        await pilot.press("f2")
        assert "Who will be living there?" in screen(pilot)


async def test_the_app_resumes_its_own_conversation(home):
    async with opened() as pilot:
        await enter(pilot, "家賃は9万円までで探しています")
    async with opened(resume="last") as pilot:
        assert "家賃9万円まで" in screen(pilot)
        assert "ヘルプ" in screen(pilot)


async def test_a_wrong_option_ends_the_app_with_its_message():
    app = SasshiApp(Options(model="nope"))
    async with app.run_test() as pilot:
        await until(pilot, lambda: app.return_value)
    assert "not a model" in str(app.return_value)


@pytest.mark.parametrize("language", ["en", "ja"])
async def test_the_tour_shows_what_its_captions_claim(home, language):
    app, endings = TourApp(Options(language=language)), {}
    async with opened(app) as pilot:
        await pilot.press("space")
        while not app.finished:
            await pilot.pause(0.1)
            endings[app.chapter] = (app.dialogue.conversation.state, screen(pilot))
            app.action_tour_hurry()
        assert len(endings) == len(chapters())
        hint, correction, customer, models, speech = endings.values()
        assert {entry.status for entry in hint[0].entries} == {"confirmed", "stated", "proposed"}
        assert ("floor_plan", 2) in [(condition.field, condition.value) for condition in correction[0].conditions]
        assert correction[0].having("rejected")
        assert customer[0].chosen
        assert {entry.condition.field for entry in models[0].entries} & {"rental_conditions", "parking"} == {
            "rental_conditions"
        }
        assert "rcnn" in models[1]
        assert "realestate" in speech[1]
        assert saved_conversations() == []

        await pilot.press("r", "t")
        await enter(pilot, "under 90k")
        assert app.dialogue.conversation.turns[-1].customer == "under 90k"
        assert len(saved_conversations()) == 1
