"""The tour, played by the real engine: each caption is on screen, and what it claims is true."""

import pytest

from simulator.customers.needs import is_held
from simulator.customers.profile import load_profile
from simulator.dialogue.acts import Answer
from simulator.saving.journal import read_journal, saved_conversations
from simulator.tui.tour.app import TourApp
from simulator.tui.tour.script import chapters

from .driving import LAPTOP, SMALL, burst, click, enter, opened, reads, said, screen, spot, until

PETS, PARK = ("rental_conditions", "pets"), ("surrounding_facilities", "park")
STEPS = [step for chapter in chapters() for step in chapter.steps]


def meanings(conditions):
    return {(condition.field, condition.value) for condition in conditions}


def check_dialogue(claim, pilot):
    app, dialogue = pilot.app, pilot.app.dialogue
    scene, findings, listings = dialogue.scene, dialogue.findings, dialogue.conversation.listings
    state, before, turn, say = scene.state, scene.before, scene.turn, scene.say
    held, asked = meanings(state.conditions), meanings(state.question.conditions if state.question else ())
    match claim:
        case "opening":
            assert not said(pilot)
        case "hint":
            assert (held, asked, turn.matches) == (set(), {("floor_plan", 1)}, listings.size)
            assert reads(pilot, state.facts[0].span.text, findings.about)
            assert "└─?" in screen(pilot, findings.about) or "├─?" in screen(pilot, findings.about)
        case "confirmed":
            assert held == {("floor_plan", 1)}
            assert turn.matches < listings.size
            assert f"{turn.matches:,}" in screen(pilot, findings.homes)
        case "two proposals":
            assert asked == {PETS, PARK}
            assert len(state.grounds(state.pending)) == 1
        case "half a yes":
            assert held - meanings(before.conditions) == {PETS}
            assert PARK not in meanings(entry.condition for entry in state.pending)
        case "changed fact":
            assert [fact.people for fact in state.facts_of("household")] == [2]
            assert asked == {("floor_plan", 2)}
        case "workplace":
            assert [field for field, _ in asked] == ["commute"]
        case "picks":
            assert {("rent", 200_000), ("floor_plan", 2), PETS} <= held
            assert len(state.presented) == 3
            assert all(scene.words.reasons(home)[0] in turn.reply for home in scene.picks)
        case "map":
            drawn = app.screen.body.chart
            assert sorted(label.kind for label in drawn.labels if label.kind != "place") == [*["pick"] * 3, "work"]
            assert min(drawn.shades.values()) == 1 < max(drawn.shades.values())
        case "side by side":
            assert all(reads(pilot, scene.words.size(home)) for home in scene.picks)
            assert screen(pilot).count("★") > 2
        case "question":
            assert [check.home for check in state.to_check] == [state.presented[1]]
            assert any(isinstance(act, Answer) for act in turn.acts)
            assert say("plan_check") in screen(pilot, findings.plans)
        case "viewing":
            assert [(viewing.home, bool(viewing.date)) for viewing in state.viewings] == [(state.presented[1], True)]
            assert say("plan_viewing") in screen(pilot, findings.plans)
        case "handover":
            assert all(
                reads(pilot, words)
                for words in (say("handover"), state.facts[0].span.text, "200,000" if say.language == "en" else "20万")
            )
        case "simulated customer":
            needs = load_profile(app.on_show.profile).needs
            found = sum(is_held(need, state.conditions) for need in needs)
            assert screen(pilot, dialogue.customer_bar).count("✓") == found
            assert said(pilot) or not found
            assert len(said(pilot)) < 8 or found >= len(needs) / 2
        case "denial":
            assert PETS in asked
            assert all(entry.condition.field != "parking" for entry in state.entries)
        case "models":
            assert all(name in screen(pilot) for name in ("svm", "rcnn", say("in_use")))
        case "query":
            assert "SELECT" in screen(pilot)
            assert listings.market.fictional
        case _:
            pytest.fail(f"nothing checks {claim!r}")


async def check_speech(claim, pilot):
    replay = pilot.app.replay
    await until(pilot, lambda: replay.cursor)
    step = replay.cursor.at(replay.index).as_json()
    is_english = replay.cursor.opened.log.header.language == "en"
    meant = [(bool(anaphor["surface"]), anaphor["antecedent"]) for anaphor in step["anaphors"]]
    snack, juice = ("snack", "juice") if is_english else ("お菓子", "ジュース")
    match claim:
        case "care scene":
            assert (step["selected"], step["frame"]) == ("gen", None)
        case "order":
            assert (step["selected"], meant) == ("nurse", [(True, snack)])
        case "pronoun":
            assert (step["frame"]["verb"], meant) == ("drink", [(True, juice)])
        case "omitted object":
            assert (step["text"], meant) == ("持ってきてくれる", [(False, juice)])
        case "spoken hint" | "end":
            await until(pilot, lambda: replay._recorded and replay._recorded.exchanges)
            conversation = replay._recorded.conversation
            assert meanings(conversation.state.question.conditions) == {("floor_plan", 1)}
            assert reads(pilot, conversation.turns[-1].reply)
        case _:
            pytest.fail(f"nothing checks {claim!r}")
    assert all(noun in screen(pilot, replay) for _, noun in meant)


async def go_on(pilot):
    """To the next pause."""
    app, paused = pilot.app, pilot.app.pauses
    while app.pauses == paused and not app.finished:
        app.action_tour_hurry()
        await pilot.pause(0.01)
    await until(pilot, lambda: True)


@pytest.mark.parametrize(("language", "size"), [("en", SMALL), ("ja", LAPTOP)])
async def test_the_tour_shows_what_its_captions_claim(home, language, size):
    async with opened(app=TourApp, size=size, language=language) as pilot:
        app = pilot.app
        app.held = True
        await burst(pilot, "1")
        await until(pilot, lambda: app.on_show)
        for step in STEPS:
            assert app.on_show is step
            while app.on_show is step:
                if step.caption:
                    assert reads(pilot, step.caption.name(language))
                    check_dialogue(step.shows, pilot) if app.dialogue.display else await check_speech(step.shows, pilot)
                spoken = len(said(pilot))
                await go_on(pilot)
            assert spoken > 4 or not step.turns
        assert app.finished
    assert saved_conversations() == []


async def held_at(pilot, claim):
    pilot.app.held = True
    await until(pilot, lambda: pilot.app.on_show)
    while pilot.app.on_show.shows != claim:
        await go_on(pilot)


async def test_after_taking_over_only_ones_own_turns_are_saved_and_the_tour_starts_as_new(home):
    async with opened(app=TourApp) as pilot:
        app = pilot.app
        await held_at(pilot, "confirmed")
        await burst(pilot, "x", "enter", "f3", "ctrl+z")
        assert (app.touring, len(said(pilot)), len(app.screen_stack)) == (True, 2, 1)
        await burst(pilot, "t")
        await enter(pilot, "under 90k")
        [path] = saved_conversations()
        assert [turn.customer for turn in read_journal(path)[1]] == [None, "under 90k"]
        state = app.dialogue.conversation.state

        app.dialogue.sitting.use_model("svm")
        await burst(pilot, "f2")
        await until(pilot, lambda: app.replay.cursor)
        method = app.replay.cursor.method
        await burst(pilot, "m", "plus")
        assert app.replay.cursor.method != method
        await burst(pilot, "f9")
        await until(pilot, lambda: app.on_show is STEPS[0])
        assert (app.dialogue.sitting.model, app.replay.cursor.method, said(pilot)) == ("neural", method, [])
    async with opened(resume="last") as pilot:
        assert pilot.app.dialogue.conversation.state.conditions == state.conditions


async def test_what_can_be_clicked_in_the_tour_does_what_it_says(home):
    async with opened(app=TourApp) as pilot:
        app = pilot.app
        await burst(pilot, "4")
        await held_at(pilot, "models")
        await burst(pilot, "escape")
        assert (app.touring, len(app.screen_stack)) == (True, 1)
        await held_at(pilot, "query")
        await click(pilot, spot(pilot, "Space Play"))
        assert not app.held
        await burst(pilot, "4")
        await until(pilot, lambda: app.on_show is chapters()[3].steps[0])
        await held_at(pilot, "query")
        await click(pilot, spot(pilot, "Esc closes"))
        assert (app.touring, len(app.screen_stack)) == (True, 1)
        await click(pilot, spot(pilot, "日本語"))
        await until(pilot, lambda: app.language == "ja")
        assert reads(pilot, chapters()[3].steps[0].caption.ja)
        await click(pilot, spot(pilot, "リプレイ"))
        await until(pilot, lambda: app.on_show is chapters()[4].steps[0])
        assert app.replay.display
        await click(pilot, (20, 20))
        assert not app.touring
