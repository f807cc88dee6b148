"""Snapshots of the Dialogue tab. The model is scripted, so that they hold the drawing and not the weights."""

import pytest

from simulator.customers.profile import load_profile
from simulator.dialogue.conversation import Conversation
from simulator.saving.journal import Header, Journal
from simulator.saving.saved_conversation import SavedConversation
from simulator.tui.app import SasshiApp
from simulator.tui.launch import Options

TURNS = {
    "en": [
        "I will [[live alone|~floor_plan=1,~floor_area]], [[under 90k|!rent]].",
        "yes",
        "I [[cook a lot|~kitchen]] and [[have a cat|~rental_conditions=pets]].",
    ],
    "ja": [
        "[[一人暮らし|~floor_plan=1,~floor_area]]で、[[家賃は9万円まで|!rent]]",
        "はい",
        "[[料理が好き|~kitchen]]で、[[猫を飼って|~rental_conditions=pets]]います",
    ],
}
SMALL, LARGE = (80, 24), (140, 40)


@pytest.mark.parametrize(
    ("language", "size", "light", "turns", "keys"),
    [
        pytest.param("en", SMALL, False, 0, [], id="empty"),
        pytest.param("en", LARGE, False, 3, [], id="talk"),
        pytest.param("ja", SMALL, True, 3, [], id="talk-ja-light"),
        pytest.param("ja", LARGE, False, 3, ["f1"], id="help"),
        pytest.param("en", SMALL, True, 3, ["f5"], id="query"),
        pytest.param("en", LARGE, True, 3, ["tab", "tab", "enter"], id="home"),
        pytest.param("ja", SMALL, False, 0, ["f3"], id="profiles"),
        pytest.param("en", SMALL, False, 2, None, id="customer"),
    ],
)
def test_view(snap_compare, scripted, demo, language, size, light, turns, keys):
    class Ready(Options):
        def begin(self):
            return SavedConversation(Conversation(scripted, demo, language), Journal(Header()), "neural")

    async def arrange(pilot):
        app = pilot.app
        while not app.dialogue.sitting:
            await pilot.pause(0.02)
        app.dialogue.composer.cursor_blink = False
        if light:
            app.toggle_theme()
        for turn in TURNS[language][:turns]:
            app.dialogue.say(scripted.teach(turn))
        if keys is None:
            app.dialogue.customer_bar.seat(load_profile("student"), seed=0)
        await pilot.pause()
        await pilot.press(*keys or ())

    assert snap_compare(SasshiApp(Ready(language=language)), terminal_size=size, run_before=arrange)
