"""Viewings are for the homes, days and hours that were meant, however they are put."""

from datetime import date, timedelta

import pytest

LISTED = ("[[under 150k|!rent]]", "{show: show me}")
BOOKED = (*LISTED, "{view: can I see [[number 1|@]] [[on Saturday|!available_date]] at 2pm}")
TWO = (*LISTED, "{view: [[number 1|@]] [[on Saturday|!available_date]] at 10am and [[number 2|@]] at 3pm}")


def booked(conversation):
    numbers = {home: number for number, home in enumerate(conversation.state.presented, 1)}
    return {
        numbers[v.home]: (v.date and date.fromisoformat(v.date).strftime("%a"), v.time)
        for v in conversation.state.viewings
    }


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("[[any day|!available_date]] but Thursday", (None, "any day but Thursday")),
        ("on [[a weekday afternoon|!available_date]]", (None, "weekday afternoon")),
        ("[[next week|!available_date]]", (None, "next week")),
        ("my shift is on Monday, so [[Friday|!available_date]]", ("Fri", "")),
        ("[[Friday|!available_date]], I land at 11 so about 2pm", ("Fri", "about 2pm")),
        ("土曜は仕事なので[[日曜|!available_date]]に", ("Sun", "")),
    ],
)
def test_only_a_day_that_is_wanted_is_booked(play, words, expected):
    assert booked(play(*LISTED, f"{{view: [[1|@]], {words}}}")) == {1: expected}


def test_each_home_keeps_its_own_hour(play):
    assert booked(play(*TWO)) == {1: ("Sat", "at 10am"), 2: ("Sat", "at 3pm")}
    moved = play(*TWO, "{view: move [[1|@]] and [[2|@]] to [[Sunday|!available_date]]}")
    assert booked(moved) == {1: ("Sun", "at 10am"), 2: ("Sun", "at 3pm")}


@pytest.mark.parametrize(("words", "days"), [("make it a week later", 7), ("1日前倒しにできますか", -1)])
def test_a_postponement_counts_from_the_agreed_day(play, words, days):
    before, after = (play(*BOOKED, *more).state.viewings[0].date for more in ((), (f"{{view: {words}}}",)))
    assert date.fromisoformat(after) - date.fromisoformat(before) == timedelta(days)


def test_a_correction_replaces_the_last_request(play):
    assert booked(play(*BOOKED, "{view: wrong flat, I meant [[number 3|@]]}")) == {3: ("Sat", "at 2pm")}


@pytest.mark.parametrize(
    ("words", "left"),
    [
        ("cancel the 3pm", {1}),
        ("cancel them all", set()),
        ("cancel the Monday one", {1, 2}),
        ("I won't apply yet", {1, 2}),
    ],
)
def test_only_what_is_described_is_cancelled(play, words, left):
    assert booked(play(*TWO, f"{{cancel: {words}}}")).keys() == left


def test_an_application_is_withdrawn_beside_a_viewing(play):
    turn = "{cancel: Withdraw that,} {view: I should see it first}"
    state = play(*LISTED, "{choose: I'll take [[number 1|@]]}", turn).state
    assert (state.chosen, len(state.viewings)) == (None, 1)


def test_a_viewing_that_hangs_on_an_answer_follows_it(play, demo):
    homes = play(*LISTED).state.presented
    number, value = next(
        (number, value)
        for number, home in enumerate(homes, 1)
        for value in ("garden", "tatami", "furnished")
        if demo.home(home).has("room_facilities", value) is False
    )
    turn = f"{{ask: Has [[{number}|@]] got [[one|?room_facilities={value}]]?}} {{view: I'd see it if so.}}"
    assert not play(*LISTED, turn).state.viewings
