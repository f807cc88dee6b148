"""What the panels and the homes' sheets show of the agent."""

from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st

from simulator.conditions import Condition
from simulator.dialogue.conversation import Conversation
from simulator.dialogue.wording.conditions import ConditionWords
from simulator.listings.database import open_listings
from simulator.listings.geography.density import Box
from simulator.tui.dialogue.chart import chart
from simulator.tui.dialogue.findings import share
from simulator.tui.dialogue.scene import Scene
from simulator.tui.labels import Labels
from simulator.tui.widgets.styles import Painter
from simulator.understanding.moves import Drop, Figure, Locate, Point, Unsearchable, Withdraw
from simulator.understanding.tagging import Act

from .driving import (
    ALONE,
    CAT,
    HOMES,
    LAPTOP,
    LARGE,
    SMALL,
    WORK,
    YES,
    burst,
    click,
    enter,
    opened,
    reads,
    screen,
    spot,
)

WISHES = [
    ("room_facilities", "balcony"), ("building_facilities", "elevator"), ("bathroom", "bathtub"), ("parking", "car"),
    ("surrounding_facilities", "park"), ("surrounding_facilities", "supermarket"), ("surrounding_facilities", "gym"),
    ("surrounding_facilities", "library"), ("building_structure", "concrete"), ("rental_conditions", "pets"),
]  # fmt: skip


async def test_each_fact_is_joined_to_its_evidence_and_its_conditions(scripted, demo):
    async with opened(scripted, demo) as pilot:
        await enter(pilot, ALONE, YES, "[[Under 90k|!rent]].", CAT)
        lines = screen(pilot, pilot.app.dialogue.findings.about).split("\n")

        def line_of(words):
            return next(number for number, line in enumerate(lines) if words in line)

        order = [line_of(words) for words in ("“live alone”", "─✓ 1 bedroom", "“have a cat”", "└─? pets", "90,000")]
        assert order == sorted(set(order))
        await enter(pilot, "[[My brother is joining me|~floor_plan=2,+also]].")
        assert reads(pilot, "“live alone” → “My brother is joining me”", pilot.app.dialogue.findings.about)


@pytest.mark.parametrize("size", [SMALL, (110, 30), LAPTOP, LARGE])
async def test_the_newest_condition_is_in_view_and_the_panels_fill_their_columns(scripted, demo, size):
    async with opened(scripted, demo, size=size) as pilot:
        findings, words = pilot.app.dialogue.findings, pilot.app.dialogue.painter.words
        await enter(pilot, ALONE, YES, WORK, YES, HOMES, "{keep: Keep [[the first one|@]].}")
        for field, value in WISHES:
            await enter(pilot, f"[[{value}|!{field}={value},+nice]], ideally")
            assert reads(pilot, words.feature(field, value), findings.about)
        assert sum(panel.region.area for panel in findings.children) == findings.region.area
        assert ("↑" in screen(pilot, findings.about)) == (size == SMALL)


@given(st.integers(0, 60), st.lists(st.tuples(st.sampled_from("abcd"), st.integers(1, 8), st.integers(0, 40))))
def test_sharing_never_overflows_and_never_leaves_an_empty_frame(height, claims):
    heights = share(height, claims)
    assert sum(heights.values()) <= height
    assert all(given > 2 for given in heights.values())


async def test_a_numbered_home_that_no_longer_matches_is_marked(scripted, demo):
    async with opened(scripted, demo) as pilot:
        dialogue = pilot.app.dialogue
        await enter(pilot, HOMES)
        numbered = dialogue.conversation.state.presented
        await enter(pilot, "Make it [[10k|!rent]].")
        assert dialogue.conversation.state.presented == numbered
        assert screen(pilot, dialogue.findings.homes).count("✕") == len(numbered) == 3


async def test_the_home_that_is_opened_is_this_one(scripted, demo):
    async with opened(scripted, demo) as pilot:
        dialogue = pilot.app.dialogue
        await enter(pilot, HOMES)
        other = [home for home in dialogue.conversation.results.homes if home.id not in dialogue.scene.state.presented]
        x, y = spot(pilot, "Other matches")
        await click(pilot, (x + 6, y + 2), times=2)
        assert "To move in" in screen(pilot)
        assert str(other[1].id) in screen(pilot)
        await enter(pilot, ("{choose: I'll take this one.}", "answer=no"))
        assert dialogue.conversation.state.chosen == other[1].id
        assert "Says no" not in screen(pilot)


async def test_a_homes_sheet_keeps_views_and_chooses_and_the_next_steps_follow(scripted, demo):
    async with opened(scripted, demo) as pilot:
        dialogue, plans = pilot.app.dialogue, pilot.app.dialogue.findings.plans
        await enter(pilot, CAT, YES, HOMES)
        assert not plans.display
        first = dialogue.conversation.state.presented[0]
        await click(pilot, dialogue.findings.homes.content_region.offset)
        assert reads(pilot, "✓ pets allowed “have a cat”")
        await burst(pilot, "enter")
        assert dialogue.conversation.state.shortlist == (first,)
        for shown, button in [("Kept", "Ask to view"), ("Viewing", "Choose"), ("Chosen", "Take the choice back")]:
            await click(pilot, spot(pilot, shown, plans))
            await click(pilot, spot(pilot, button))
        state = dialogue.conversation.state
        assert (state.chosen, [viewing.home for viewing in state.viewings]) == (None, [first])

        await enter(pilot, "{ask: Has [[the second one|@]] got [[a *ghost*|?other]]?}")
        assert reads(pilot, "a *ghost*", plans)
        await click(pilot, spot(pilot, "Handover note"))
        assert "Questions to check" in screen(pilot)
        assert reads(pilot, "a *ghost*")


@pytest.mark.parametrize("size", [SMALL, LAPTOP])
async def test_homes_side_by_side_star_the_largest(scripted, demo, size):
    async with opened(scripted, demo, size=size) as pilot:
        await enter(pilot, HOMES)
        picks = pilot.app.dialogue.scene.picks
        await burst(pilot, "ctrl+s")
        cells = next(line for line in screen(pilot).split("\n") if "Floor area" in line).split("│")
        [starred] = [cell for cell in cells if "★" in cell]
        assert f"{max(home.floor_area for home in picks):g}" in starred
        await burst(pilot, "right", "enter")
        assert pilot.app.dialogue.conversation.state.focus == (picks[1].id,)


def test_the_map_narrows_and_puts_things_where_they_are(scripted, demo):
    conversation, painter = Conversation(scripted, demo), Painter(ConditionWords(demo.market, "en"), True)

    def drawn(*turns):
        for turn in turns:
            conversation.say(scripted.teach(*[turn] if isinstance(turn, str) else turn))
        return chart(Scene(conversation, len(conversation.turns) - 1, painter), 80, 30)

    everything, some, few = drawn(), drawn(CAT, YES), drawn(WORK, YES, "In [[Kichijoji|!area]].", HOMES)
    assert 1 not in everything.shades.values()
    assert sum(some.shades.values()) < sum(everything.shades.values())
    assert few.box.east - few.box.west < (some.box.east - some.box.west) / 2
    labels = {label.text.strip(): label for label in few.labels}
    assert all(labels[number].x < labels["◆Shinjuku"].x - 20 for number in "123")
    x, y = few.cell_of(demo.home(conversation.state.presented[0]))
    assert (labels["1"].x + 1, labels["1"].y) == (x, y)
    assert max(few.shades.get((x, 2 * y + half), 0) for half in (0, 1)) > 1


def test_the_maps_squares_hold_every_match(demo):
    wanted = [Condition("rent", "<=", 90_000)]
    counted = demo.density.squares(wanted, (), Box(35, 139, 36, 140), 50, 40)
    assert sum(square.homes for square in counted) == demo.size
    assert sum(square.matches for square in counted) == demo.count(wanted)


async def test_listings_without_coordinates_have_no_map_and_their_words_stay_text(scripted, sasshi, tmp_path):
    rows = "name,rent,bedrooms\n[/] [bold]one,900,1\ntwo,,2\n"
    (tmp_path / "homes.csv").write_text(rows, encoding="utf-8")
    sasshi("listings", "import", tmp_path / "homes.csv", "--into", tmp_path / "homes.db", "--currency", "USD")
    async with opened(scripted, open_listings(tmp_path / "homes.db")) as pilot:
        assert not pilot.app.dialogue.findings.map.display
        await burst(pilot, "ctrl+g")
        assert "no coordinates" in next(iter(pilot.app._notifications)).message
        await burst(pilot, "ctrl+s")
        assert "[/] [bold]one" in screen(pilot)
        await burst(pilot, "enter")
        assert "How it suits you" in screen(pilot)


def test_every_move_has_a_name():
    moves = [f"move_{kind.__name__.lower()}" for kind in (Withdraw, Drop, Locate, Figure, Unsearchable, Point)]
    assert [
        key for key in [*moves, *(f"act_{act}" for act in get_args(Act))] if key not in Labels("dialogue", "en")
    ] == []
