import asyncio
import json
import re
import tomllib

import pytest
from textual.app import App
from textual.content import Content

from simulator.paths import bundled
from simulator.speech.selection.cues import Cues
from simulator.tui.replay import player
from simulator.tui.replay.pane import ReplayPane
from simulator.tui.themes import DARK, LIGHT

JULIUS = bundled("asr_logs", "julius-sample.ja.jsonl")
ENGLISH = bundled("asr_logs", "tune", "dialogues.en.jsonl")
SMALL, LARGE = (80, 22), (140, 38)


class Host(App):
    def __init__(self, *logs, language="en", theme=DARK):
        super().__init__()
        self.pane, self.heard = ReplayPane(logs, language=language), []
        self.register_theme(theme)
        self.theme = theme.name

    def compose(self):
        yield self.pane

    def on_replay_pane_heard(self, message):
        self.heard.append((message.text, message.opens_dialogue))
        self.pane.show_agent(Content(f"answer {len(self.heard)}"))


async def screen(pilot, *keys):
    """The screen's text, once the keys are pressed and all work is done."""
    await pilot.press(*keys)
    pane = pilot.app.pane
    async with asyncio.timeout(60):
        while any(not worker.is_finished for worker in pilot.app.workers) or (pane.survey and not pane.survey.done):
            await pilot.pause(0.01)
        await pilot.pause()
        if pane.survey and not pane.survey.done:
            return await screen(pilot)
    await pilot.pause()
    return "\n".join(strip.text for strip in pilot.app.screen._compositor.render_strips())


async def test_stepping_shows_the_rule_the_frame_and_the_factors():
    async with Host(JULIUS).run_test(size=SMALL) as pilot:
        await screen(pilot)
        shown = await screen(pilot, "m", *["right"] * 6, "left")
        assert "Rule 1 selects patient: distance 0.08 < 0.26 ✓" in shown
        assert "drink(obj: それ → ジュース)" in shown
        assert re.search(r"ジュース +−1 +[\d.]+ = [\d.]+ heard × 1.00 distance", shown)
        assert "F 1.000 · anaphora 50% 1/2" in shown
        assert "✗ should be nurse" in await screen(pilot, "e")
        assert pilot.app.pane.index == 9


async def test_a_setting_rescores_at_once_and_can_be_put_back():
    async with Host(JULIUS).run_test(size=LARGE) as pilot:
        await screen(pilot)
        assert "0.613 now" in await screen(pilot, "m")
        shown = await screen(pilot, *"++++")
        assert "Rule 1 selects patient: distance 0.32 < 0.34 ✗ should be chat" in shown
        assert "0.613 now" not in shown
        assert "0.613 now" in await screen(pilot, "r")


async def test_the_timeline_and_the_methods_can_be_clicked():
    async with Host(JULIUS).run_test(size=SMALL) as pilot:
        await screen(pilot)
        await pilot.click(offset=(72, 1))
        await pilot.click(offset=(25, 0))
        await screen(pilot)
        assert (pilot.app.pane.index, pilot.app.pane.cursor.method.name) == (29, "paper")


async def test_playing_stops_at_the_end(monkeypatch):
    monkeypatch.setattr(player, "SECONDS_A_STEP", 0.01)
    async with Host(JULIUS).run_test(size=SMALL) as pilot:
        await screen(pilot)
        await screen(pilot, "g", "2", "7", "enter")
        assert pilot.app.pane.index == 26
        await pilot.press("space")
        while pilot.app.pane.playing:
            await pilot.pause(0.01)
        assert "30/30" in await screen(pilot)


async def test_a_wrong_path_is_a_message_and_the_picker_opens_another(tmp_path):
    async with Host(tmp_path / "[/].log").run_test(size=LARGE) as pilot:
        assert "no such file" in await screen(pilot)
        await screen(pilot, "right", "e", "m", "+", "d", "end")
        await screen(pilot, "o")
        pilot.app.screen.query_one("Input").value = f"'{bundled('asr_logs', 'julius-sample.stdout.log')}'"
        shown = await screen(pilot, "enter")
        assert "No frames: this log names no grammars" in shown
        assert "no truth to score against" in shown
        assert "care.en.jsonl" in await screen(pilot, "o", "down", "enter")


async def test_a_logs_words_stay_text_and_damage_is_shown(tmp_path):
    header = {"format": "sasshi-asr-log", "language": "en", "recognizers": {"[b]": "generalist", "x": "specialist"}}
    utterance = {"id": "[/]", "speaker": "\x1b[2J", "outputs": {"[b]": [{"word": "[/]\x1b"}], "x": [{"word": ""}]}}
    (tmp_path / "odd.jsonl").write_text(f"{json.dumps(header)}\n{json.dumps(utterance)}\n{{", encoding="utf-8")
    async with Host(tmp_path / "odd.jsonl").run_test(size=LARGE) as pilot:
        shown = await screen(pilot)
        assert re.search(r"▶ \[b\] +\[/\]", shown)
        assert "\x1b" not in shown
        assert "cannot be read" in await screen(pilot, "right")


async def test_a_real_estate_log_drives_the_agent_and_catches_it_up_after_a_jump():
    async with Host(bundled("asr_logs", "tune", "realestate.en.jsonl")).run_test(size=SMALL) as pilot:
        await screen(pilot)
        await screen(pilot, "a", "right")
        assert [opens for _, opens in pilot.app.heard] == [True, False]
        assert "live with my husband" in pilot.app.heard[1][0]
        assert "answer 2" in await screen(pilot)
        pilot.app.pane.go_to(13)
        assert "Press a" in await screen(pilot)
        await screen(pilot, "a")
        assert [opens for _, opens in pilot.app.heard[2:]] == [True, False, False]


async def test_the_opening_scene_and_the_keys_follow_the_language():
    async with Host().run_test(size=SMALL) as pilot:
        assert "care.en.jsonl" in await screen(pilot)
        pilot.app.pane.set_language("ja")
        pilot.app.pane.go_to(2)
        shown = await screen(pilot)
        assert ("care.ja.jsonl" in shown, "停止中" in shown, pilot.app.pane.index) == (True, True, 2)
        assert pilot.app.active_bindings["space"].binding.description == "再生"
        assert "次の誤りへ" in await screen(pilot, "?")


def test_every_label_is_in_both_languages():
    table = tomllib.loads(bundled("interface", "replay.toml").read_text(encoding="utf-8"))
    assert {f"cue_{name}" for name in Cues._fields} <= table.keys()
    for label in table.values():
        assert set(re.findall(r"{\w+", label["en"])) == set(re.findall(r"{\w+", label["ja"]))


@pytest.mark.parametrize(
    ("log", "language", "theme", "size", "keys"),
    [
        (ENGLISH, "en", DARK, SMALL, ["right"] * 6),
        (ENGLISH, "en", LIGHT, LARGE, ["right"] * 6),
        (JULIUS, "ja", LIGHT, SMALL, ["m", "t"]),
        (JULIUS, "ja", DARK, LARGE, ["m", *["right"] * 5]),
    ],
    ids=["small", "large", "small-settings", "large-paper"],
)
def test_snapshots(snap_compare, log, language, theme, size, keys):
    async def prepare(pilot):
        await screen(pilot)
        await screen(pilot, *keys)

    assert snap_compare(Host(log, language=language, theme=theme), terminal_size=size, run_before=prepare)
