"""Typing into the app, its sheets, and what it saves."""

import errno
import os
import subprocess
import sys
import threading

import pytest
from textual import events

from simulator.saving.journal import Journal
from simulator.tui.app import SasshiApp
from simulator.tui.launch import Options

from .driving import (
    ALONE,
    CAT,
    HOMES,
    SMALL,
    YES,
    Ready,
    burst,
    click,
    enter,
    opened,
    reads,
    said,
    screen,
    settled,
    spot,
    underlined,
    until,
)  # fmt: skip


@pytest.mark.parametrize(
    ("hint", "evidence"),
    [(ALONE, "live alone"), ("[[一人暮らし|~floor_plan=1,~floor_area]]の予定です", "一人暮らし")],
)
async def test_a_hint_is_shown_asked_about_and_narrows_the_homes(scripted, demo, hint, evidence):
    async with opened(scripted, demo) as pilot:
        dialogue = pilot.app.dialogue
        assert "20,000 homes" in screen(pilot)
        assert "fictional" in screen(pilot)
        await enter(pilot, hint)
        assert reads(pilot, dialogue.conversation.turns[-1].reply, dialogue.transcript)
        assert "floor_plan" in screen(pilot, dialogue.findings.turn)
        assert underlined(pilot, dialogue.transcript) == evidence
        assert "20,000" in screen(pilot, dialogue.findings.homes)
        await enter(pilot, YES)
        assert "20,000" not in screen(pilot)
        assert f"{dialogue.conversation.results.count:,}" in screen(pilot, dialogue.findings.homes)


async def test_evidence_shows_before_enter_and_without_colour(scripted, demo, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with opened(scripted, demo) as pilot:
        await burst(pilot, *scripted.teach(CAT))
        await until(pilot, lambda: "have a cat" in underlined(pilot, pilot.app.dialogue.composer))
        assert said(pilot) == []


async def test_what_is_typed_before_the_model_loads_is_kept(scripted, demo):
    loaded = threading.Event()

    class Slow(Ready):
        def begin(self):
            loaded.wait(60)
            return super().begin()

    async with SasshiApp(Slow(engine=(scripted, demo))).run_test() as pilot:
        await burst(pilot, *"under 90k", "enter", *"a cat", "ctrl+g", "ctrl+z")
        loaded.set()
        await until(pilot, lambda: pilot.app.dialogue.sitting)
        assert said(pilot) == ["under 90k"]
        assert pilot.app.dialogue.composer.value == "a cat"


async def test_bad_input_gets_a_message_and_stays_text(scripted, demo):
    async with opened(scripted, demo) as pilot:
        await pilot.press("enter")
        await until(pilot, lambda: "Type something first" in screen(pilot))
        for text in ("[/] [bold]x\x1b[2J\nI have a cat", "a" * 4001):
            pilot.app.post_message(events.Paste(text))
            await burst(pilot, "enter")
        await until(pilot, lambda: "4,000 characters" in screen(pilot))
        assert "[/] [bold]x [2J I have a cat" in screen(pilot)
        assert len(pilot.app.dialogue.composer.value) == 4001


async def test_keys_that_come_in_a_burst_keep_their_order(scripted, demo):
    async with opened(scripted, demo) as pilot:
        await burst(pilot, *"a dogg", "backspace", "enter", *"yes", "enter", *"under 90k", "enter", "up", "up")
        assert said(pilot) == ["a dog", "yes", "under 90k"]
        assert pilot.app.dialogue.composer.value == "yes"
        await burst(pilot, "ctrl+u", "f3", "enter", "enter", "f1", "escape", "escape")
        assert pilot.app.dialogue.customer_bar.display
        assert len(pilot.app.screen_stack) == 1


async def test_two_enters_together_run_a_command_of_the_palette_once(scripted, demo):
    async with opened(scripted, demo) as pilot:
        await enter(pilot, CAT, YES)
        await pilot.press("ctrl+p", *"undo")
        await until(pilot, lambda: "Take back" in screen(pilot) and "Simulated" not in screen(pilot))
        await burst(pilot, "enter", "enter")
        await until(pilot, lambda: not pilot.app.dialogue.conversation.state.conditions)
        assert len(pilot.app.dialogue.conversation.turns) == 4


async def test_typing_reaches_the_input_from_anywhere(scripted, demo):
    async with opened(scripted, demo) as pilot:
        dialogue = pilot.app.dialogue
        await enter(pilot, CAT, YES, HOMES)
        held = dialogue.conversation.state.conditions
        about, homes = dialogue.findings.about.region, dialogue.findings.homes.region
        for at, times in [((9, 2), 1), ((about.x + 9, about.y + 2), 2), ((about.x + 9, about.bottom - 2), 2)]:
            await click(pilot, at, times)
            await burst(pilot, "a", "b", "backspace")
        await click(pilot, (homes.x + 9, homes.y + 1))
        await burst(pilot, "escape", "c")
        for key in ("tab", "shift+tab", "f1", "ctrl+g"):
            await burst(pilot, key)
            await burst(pilot, "backspace", "c", "d")
        assert dialogue.composer.value == "aaaccccd"
        assert dialogue.conversation.state.conditions == held


async def test_the_end_of_every_reply_is_in_view(scripted, demo):
    async with opened(scripted, demo, size=SMALL) as pilot:
        dialogue = pilot.app.dialogue
        for turn in (ALONE, YES, CAT, YES, "I see.", "Right.", HOMES):
            await enter(pilot, turn)
            lines = screen(pilot, dialogue.transcript).rstrip(" \n▁▂▃▄▅▆▇").split("\n")
            assert dialogue.conversation.turns[-1].reply.split()[-1] in lines[-1]
        assert dialogue.transcript.scroll_y > 0


async def test_an_earlier_turn_is_inspected_and_a_condition_removed(scripted, demo):
    async with opened(scripted, demo) as pilot:
        dialogue, about = pilot.app.dialogue, pilot.app.dialogue.findings.about
        await enter(pilot, CAT, YES, "[[Under 90k|!rent]], with [[a balcony|!room_facilities=balcony]].")
        await click(pilot, spot(pilot, "have a cat", dialogue.transcript))
        assert "At turn 1" in screen(pilot)
        assert "20,000 homes" in screen(pilot)
        await burst(pilot, "escape")
        await burst(pilot, "tab")
        await burst(pilot, "delete")
        await click(pilot, (about.content_region.right - 1, spot(pilot, "balcony", about)[1]))
        assert [condition.field for condition in dialogue.conversation.state.conditions] == ["rent"]


async def test_models_side_by_side_the_query_and_a_switch_that_outlives_the_app(scripted, demo, home):
    async with opened(scripted, demo) as pilot:
        await enter(pilot, "I will [[live alone|~floor_plan=1]]. [[Under 90k|!rent]].")
        await burst(pilot, "f4")
        assert screen(pilot, pilot.app.screen.body).count("Under 90k") == 3
        await burst(pilot, "escape", "f5")
        assert "90000" in screen(pilot)
        await click(pilot, spot(pilot, "Esc closes"))
        await pilot.press("ctrl+p", *"switch model")
        await until(pilot, lambda: "neural, svm or rcnn" in screen(pilot) and "Take back" not in screen(pilot))
        await pilot.press("enter")
        await until(pilot, lambda: "bag-of-words" in screen(pilot))
        await burst(pilot, "down", "enter")
        await enter(pilot, "家賃は9万円までで探しています")
    async with opened(resume="last") as pilot:
        assert "モデル svm" in screen(pilot)
        assert len(said(pilot)) == 2


async def test_a_profile_talks_waits_behind_a_sheet_and_goes_on_after_the_user_has_typed():
    async with opened() as pilot:
        dialogue = pilot.app.dialogue
        await burst(pilot, "f3", "enter")
        await until(pilot, lambda: said(pilot))
        assert "○" in screen(pilot, dialogue.customer_bar)
        await burst(pilot, "f8", "f8", "f1")
        spoken = said(pilot)
        await pilot.pause(1)
        assert said(pilot) == spoken
        await burst(pilot, "f6")
        assert not dialogue.customer_bar.playing
        await enter(pilot, "help")
        await burst(pilot, "f7", "f7")
        assert said(pilot)[len(spoken)] == "help"
        assert len(said(pilot)) == len(spoken) + 3


async def test_an_export_has_this_apps_turns_and_not_those_of_another_copy(scripted, demo, home):
    async with opened(scripted, demo) as pilot:
        await enter(pilot, CAT)
        other = Options(resume="last").begin()
        other.conversation.say("words of another")
        other.save()
        for style in ("html", "markdown", "handover"):
            await pilot.app.run_action(f"do('export_{style}')")
    texts = [path.read_text(encoding="utf-8") for path in (home / "exports").iterdir()]
    assert [("have a cat" in text, "another" in text) for text in texts] == [(True, False)] * 3


async def test_a_failed_save_is_told_in_the_conversations_language(scripted, demo, monkeypatch):
    def fail(journal, turns):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Journal, "save", fail)
    async with opened(scripted, demo, language="ja") as pilot:
        await enter(pilot, "[[猫を飼って|~rental_conditions=pets]]います")
        await settled(pilot)
        [notice] = pilot.app._notifications
    assert "ディスクに空きがありません" in notice.message


async def test_a_wrong_option_ends_the_app_with_its_message():
    app = SasshiApp(Options(model="nope"))
    async with app.run_test() as pilot:
        while not app.return_value:
            await pilot.pause(0.02)
    assert "not a model" in str(app.return_value)


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_the_app_ends_when_its_terminal_closes():
    master, slave = os.openpty()
    # In a session of its own it has no controlling terminal, and so gets no SIGHUP.
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), slave)
    app = subprocess.Popen([sys.executable, "-m", "simulator"], **streams, start_new_session=True)
    try:
        os.close(slave)
        painted = b""
        while b"fictional" not in painted:
            painted += os.read(master, 1 << 16)
        os.close(master)
        app.wait(20)
    finally:
        app.kill()
