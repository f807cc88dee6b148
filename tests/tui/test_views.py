"""Snapshots of the Dialogue tab. They hold the drawing: the model is scripted, and the agent's replies are fixed."""

import pytest

from simulator.customers.profile import load_profile
from simulator.dialogue.wording.reply import Wording
from simulator.tui.app import SasshiApp

from .driving import ALONE, CAT, HOMES, LAPTOP, SMALL, WORK, YES, Ready, burst, settled, taught, until

TURNS = {
    "en": [ALONE, YES, WORK, YES, HOMES, "{keep: Keep [[the second one|@]].}", CAT],
    "ja": [
        "[[一人暮らし|~floor_plan=1,~floor_area]]の予定です",
        ("はい", "answer=yes"),
        "[[職場は新宿|~commute]]です",
        ("はい", "answer=yes"),
        "[[家賃は15万円まで|!rent]]。{show: 物件を見せてください}",
        "{keep: [[2番目|@]]を候補に入れてください}",
        "[[猫を飼って|~rental_conditions=pets]]います",
    ],
}
REPLIES = {
    "en": "A reply, which is long enough to be wrapped on any screen.\n1. An item of a list, whose later lines hang under it",
    "ja": "担当者の応答です。どの画面でも折り返されるだけの長さがあります。\n1. 一覧の項目で、2行目からは字下げして続きます",
}


@pytest.mark.parametrize(
    ("language", "size", "light", "turns", "keys"),
    [
        pytest.param("en", SMALL, False, 0, [], id="empty"),
        pytest.param("en", LAPTOP, False, 7, [], id="talk"),
        pytest.param("ja", SMALL, True, 7, [], id="talk-ja-light"),
        pytest.param("ja", SMALL, False, 0, ["f1"], id="help"),
        pytest.param("en", SMALL, True, 5, ["ctrl+s"], id="side-by-side"),
        pytest.param("en", SMALL, True, 5, ["ctrl+s", "enter"], id="home"),
        pytest.param("ja", SMALL, False, 5, ["ctrl+g"], id="map"),
        pytest.param("en", SMALL, False, 2, None, id="customer"),
    ],
)
def test_view(snap_compare, monkeypatch, scripted, demo, language, size, light, turns, keys):
    monkeypatch.setattr(Wording, "reply", lambda wording, acts: (REPLIES[language], ""))

    async def arrange(pilot):
        app = pilot.app
        await until(pilot, lambda: app.dialogue.sitting)
        app.dialogue.composer.cursor_blink = False
        if light:
            app.action_toggle_theme()
        for turn in TURNS[language][:turns]:
            app.dialogue.say(taught(app, turn))
        if keys is None:
            app.dialogue.seat(load_profile("student"), seed=0)
        await settled(pilot)
        for key in keys or ():
            await burst(pilot, key)

    app = SasshiApp(Ready(language=language, engine=(scripted, demo)))
    assert snap_compare(app, terminal_size=size, run_before=arrange)
