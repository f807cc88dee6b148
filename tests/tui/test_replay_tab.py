import asyncio
import json
import re
import shutil
import tomllib

import pytest
from textual import events
from textual.app import App

from simulator.paths import bundled
from simulator.speech.selection.cues import Cues
from simulator.tui.replay import player
from simulator.tui.replay.pane import ReplayPane
from simulator.tui.themes import DARK, LIGHT

from .replay_scenes import FixedOptions, tea_log, write_log

SMALL, LARGE = (80, 22), (140, 38)


class Host(App):
    def __init__(self, *logs, language="en", theme=DARK):
        super().__init__()
        self.pane = ReplayPane(logs, FixedOptions(), language)
        self.register_theme(theme)
        self.theme = theme.name

    def compose(self):
        yield self.pane


def lines(pilot):
    return [strip.text for strip in pilot.app.screen._compositor.render_strips()]


async def screen(pilot, *keys):
    """The screen's text, once the keys are pressed and all work is done."""
    await pilot.press(*keys)
    pane, quiet = pilot.app.pane, 0
    async with asyncio.timeout(60):
        while quiet < 2:
            await pilot.pause()
            busy = any(not worker.is_finished for worker in pilot.app.workers) or (pane.survey and not pane.survey.done)
            quiet = 0 if busy else quiet + 1
    return "\n".join(lines(pilot))


async def paste(pilot, text):
    pilot.app.post_message(events.Paste(text))
    return await screen(pilot)


def press_together(pilot, *keys):
    for key in keys:
        pilot.app.post_message(events.Key(key, None))


@pytest.fixture
def tea(tmp_path):
    return tea_log(tmp_path)


@pytest.mark.parametrize("size", [SMALL, LARGE])
async def test_it_opens_in_plain_words_and_the_figures_are_one_key_away(tea, size):
    async with Host(tea).run_test(size=size) as pilot:
        shown = await screen(pilot)
        assert "gen is believed: this is none of the set phrases." in shown
        assert "Remembered, in case “it” comes next: tea" in shown
        shown = await screen(pilot, "right", "right")
        assert "robot is believed, 99% sure." in shown
        assert "“it” was taken to mean tea, from 2 utterances ago." in shown
        assert "Not towel: the action does not suit it." in shown
        assert "recognizer 3/3 · “it” 1/1" in shown
        assert not re.search(r"log odds|L1|L2|\de-\d|doubt|Frame|anaphor", shown)
        shown = await screen(pilot, "f")
        assert "drink(obj: it → tea)" in shown
        assert re.search(r"towel +−1 .*5e-3 verb", shown)
        assert "F 1.000 · anaphora 100% 1/1" in shown
        assert "✗ should be robot" in await screen(pilot, "e")
        pilot.app.pane.reset()
        assert "Which was believed, and why ✗ should be robot" in await screen(pilot)


async def test_the_explanation_has_every_term_of_the_figures(tea):
    async with Host(tea).run_test(size=(100, 200)) as pilot:
        await screen(pilot)
        shown = await screen(pilot, "?")
    for term in ("log odds", "L1, L2", "5e-3", "doubt", "anaphora", "utt., word", "starting odds", "scene", "decay"):
        assert re.search(rf"{term}  +\S", shown), term


async def test_what_is_cut_off_is_counted_and_can_be_read(tmp_path):
    words = [f"word{number}" for number in range(90)]
    log = write_log(tmp_path / "long.jsonl", "en", "care", "patient", [(" ".join(words), "bring the zebra")])
    async with Host(log).run_test(size=SMALL) as pilot:
        shown = await screen(pilot)
        assert re.search(r"↓ \d+ more lines", shown)
        assert "zebra" not in shown
        assert "zebra" in await screen(pilot, *["down"] * 9)
        await pilot.resize_terminal(80, 120)
        assert "word89" in await screen(pilot, "f", "d")


async def test_a_setting_rescores_at_once_and_can_be_put_back(tea):
    async with Host(tea).run_test(size=LARGE) as pilot:
        await screen(pilot)
        assert "robot is believed. Its sounds differ" in await screen(pilot, "m", "t", "right")
        assert "0.733 now" in await screen(pilot)
        shown = await screen(pilot, *"-" * 13)
        assert "✗ should be robot" in shown
        assert "0.733 now" not in shown
        assert "0.733 now" in await screen(pilot, "r")


async def test_each_cross_on_a_long_timeline_leads_to_an_error(tmp_path):
    right, wrong = ("hello there", "", "", "gen"), ("hello there", "", "", "patient")
    errors = [37, 101, 102, 250, 333, 418, 597]
    log = write_log(
        tmp_path / "l.jsonl", "en", "care", "patient", [wrong if n in errors else right for n in range(700)]
    )
    async with Host(log).run_test(size=SMALL) as pilot:
        await screen(pilot)
        crosses, reached = [x for x, mark in enumerate(lines(pilot)[1]) if mark == "×"], []
        for x in sorted([*crosses, crosses[1]]):
            await pilot.click(offset=(x, 1))
            await pilot.pause()
            reached.append(pilot.app.pane.index)
        assert reached == errors
        await pilot.click(offset=(lines(pilot)[0].index("paper"), 0))
        await screen(pilot)
        assert pilot.app.pane.cursor.method.name == "paper"


async def test_playing_stops_at_the_end(tea, monkeypatch):
    monkeypatch.setattr(player, "SECONDS_A_STEP", 0.01)
    async with Host(tea).run_test(size=SMALL) as pilot:
        await screen(pilot)
        assert "not a number from 1 to 4" in await screen(pilot, "g", "9", "enter")
        await screen(pilot, "backspace", "2", "enter")
        assert pilot.app.pane.index == 1
        await pilot.press("space")
        while pilot.app.pane.playing:
            await pilot.pause(0.01)
        assert pilot.app.pane.index == 3


@pytest.mark.parametrize(("key", "typed"), [("g", "3"), ("o", "tea")])
async def test_keys_that_come_together_count_once(tea, key, typed):
    async with Host(tea).run_test(size=SMALL) as pilot:
        await screen(pilot)
        press_together(pilot, key, key)
        await screen(pilot)
        assert len(pilot.app.screen_stack) == 2
        await paste(pilot, typed)
        press_together(pilot, "enter", "enter", "escape")
        await screen(pilot)
        assert len(pilot.app.screen_stack) == 1


async def test_open_filters_and_a_mistake_leaves_the_log(tea):
    (notes := tea.with_name("[b]notes.log")).write_text("shopping list", encoding="utf-8")
    async with Host(tea).run_test(size=LARGE, notifications=True) as pilot:
        await screen(pilot)
        assert "realestate.en.jsonl" in await screen(pilot, "right", "o")
        shown = await paste(pilot, "care ja")
        assert ("care.ja.jsonl" in shown, "realestate.en.jsonl" in shown) == (True, False)
        assert "No log has that name" in await screen(pilot, "x", "enter")
        await screen(pilot, "ctrl+u")
        await paste(pilot, f"'{notes}'")
        assert "Cannot open the log" in await screen(pilot, "enter")
        assert (pilot.app.pane.cursor.opened.log.path, pilot.app.pane.index) == (tea, 1)
        await screen(pilot, "o")
        await paste(pilot, "care.ja")
        assert "care.ja.jsonl" in (await screen(pilot, "enter")).split("\n")[0]
        assert pilot.app.pane.index == 0


async def test_a_visitor_is_offered_no_file_of_the_hosts(tea):
    other = shutil.copy(tea, tea.with_name("private.jsonl"))
    async with Host(tea).run_test(size=LARGE) as pilot:
        pilot.app.pane.may_open_paths = False
        await screen(pilot)
        assert "tea.en.jsonl  yours" in await screen(pilot, "o")
        await paste(pilot, str(other))
        assert "No log on offer" in await screen(pilot, "enter")
        assert "beside the log" not in await screen(pilot, "escape", "l")
        assert "no such folder" in await paste(pilot, str(tea.parent / "tea"))
        await screen(pilot, "ctrl+u", "enter")
        assert len(pilot.app.screen_stack) == 1


async def test_a_raw_julius_log_asks_for_its_grammars_and_labels(tmp_path):
    async with Host(tmp_path / "[/].log").run_test(size=LARGE) as pilot:
        assert "no such file" in await screen(pilot)
        await screen(pilot, "right", "e", "m", "+", "d", "end", "g", "l", "f", "f", "down", "o")
        await paste(pilot, str(bundled("asr_logs", "julius-sample.stdout.log")))
        assert "Which grammars" in await screen(pilot, "enter")
        assert "Press l to add labels" in " ".join((await screen(pilot, "escape")).replace("│", " ").split())
        await screen(pilot, "l")
        await paste(pilot, "julius")
        assert "julius-sample.labels.tsv" in await screen(pilot, "enter")
        assert "✓ recognizer" in await screen(pilot, "enter")
        assert pilot.app.pane.cursor.opened.no_frames is None


async def test_a_logs_words_stay_text_and_damage_is_shown(tmp_path):
    recognizers = {"[b]{x}": "generalist", "x": "specialist"}
    header = {"format": "sasshi-asr-log", "language": "en", "grammars": "care", "recognizers": recognizers}
    outputs = {"[b]{x}": [{"word": "[/]\x1b"}], "x": [{"word": ""}]}
    utterance = {"id": "[/]", "speaker": "\x1b[2J", "outputs": outputs}
    (tmp_path / "odd.jsonl").write_text(f"{json.dumps(header)}\n{json.dumps(utterance)}\n{{", encoding="utf-8")
    async with Host(tmp_path / "odd.jsonl").run_test(size=LARGE) as pilot:
        for keys in ("", "f"):
            shown = await screen(pilot, *keys)
            assert re.search(r"▶ \[b\]\{x\} .*\[/\]", shown)
            assert "\x1b" not in shown
        assert "cannot be read" in await screen(pilot, "right")


async def test_the_opening_scene_and_the_keys_follow_the_language():
    async with Host().run_test(size=SMALL) as pilot:
        assert "care.en.jsonl" in await screen(pilot)
        pilot.app.pane.set_language("ja")
        pilot.app.pane.go_to(2)
        shown = await screen(pilot)
        assert ("care.ja.jsonl" in shown, "停止中" in shown, pilot.app.pane.index) == (True, True, 2)
        assert pilot.app.active_bindings["space"].binding.description == "再生"
        assert "画面の言葉" in await screen(pilot, "?")


def test_every_label_is_in_both_languages_and_names_no_flag():
    table = tomllib.loads(bundled("interface", "replay.toml").read_text(encoding="utf-8"))
    for name in Cues._fields:
        assert f"cue_{name}" in table
        assert f"for_{name}" in table or f"against_{name}" in table
    for label in table.values():
        assert set(re.findall(r"{\w+", label["en"])) == set(re.findall(r"{\w+", label["ja"]))
        assert "--" not in label["en"] + label["ja"]


@pytest.mark.parametrize(
    ("language", "theme", "size", "keys"),
    [
        ("en", DARK, SMALL, ["right", "right"]),
        ("ja", LIGHT, LARGE, ["right", "right"]),
        ("ja", LIGHT, SMALL, ["m", "f", "t"]),
        ("en", DARK, LARGE, ["m", "f", "t", "right", "right"]),
    ],
    ids=["small", "large", "small-settings", "large-paper"],
)
def test_snapshots(snap_compare, tmp_path, language, theme, size, keys):
    async def prepare(pilot):
        await screen(pilot)
        await screen(pilot, *keys)

    host = Host(tea_log(tmp_path, language), language=language, theme=theme)
    assert snap_compare(host, terminal_size=size, run_before=prepare)
