"""The agent's promises hold whatever the model says: seeded conversations of random moves, judged by their acts."""

import random
from collections import Counter
from itertools import permutations
from typing import NamedTuple, get_args

import pytest

from simulator.conditions import Condition, Span
from simulator.dialogue import acts
from simulator.dialogue.conversation import Conversation
from simulator.dialogue.events import Restarted, Undone
from simulator.dialogue.listing_facts import figure
from simulator.dialogue.state import State
from simulator.dialogue.turn import Turn
from simulator.domain.facts import Fact, kind_of
from simulator.domain.household import Household
from simulator.understanding import moves
from simulator.understanding.moves import Pointer, Request, Topic
from simulator.understanding.reading import Reading
from simulator.understanding.tagging import Act

WISHES = [
    *(Condition("rent", op, amount, currency="JPY") for op in ("<=", ">=") for amount in (30_000, 90_000, 150_000)),
    Condition("price", "<=", 50_000_000, currency="JPY"),
    *(Condition("tenure", value=value) for value in ("rent", "buy")),
    *(Condition("area", op, place) for op in ("=", "!=") for place in ("Nakano", "Meguro", "Atlantis")),
    *(Condition("floor_plan", op, count) for op in ("=", ">=", "<=") for count in (1, 3)),
    *(Condition("room_placement", "=", value) for value in ("ground_floor", "above_ground_floor")),
    Condition("room_placement", ">=", 4),
    *(Condition("property_type", op, value) for op in ("=", "!=") for value in ("house", "apartment")),
    *(Condition("rental_conditions", op, "pets") for op in ("=", "!=")),
    Condition("room_facilities", value="balcony", strength="nice"),
    Condition("commute", "<=", 25),
    Condition("station_walk", "<=", 5),
]
HINTS = [
    Condition("rental_conditions", value="pets"),
    Condition("parking", value="car"),
    Condition("kitchen", value="multi_burner"),
    Condition("rent", "<=", 70_000, currency="JPY"),
    Condition("property_type", value="house"),
    *(Condition("commute", "<=", 40, place=place) for place in ("Shibuya", "Ueno")),
]
TOPICS = [
    Topic("rent", "the rent"),
    Topic("room_placement", "which floor"),
    Topic("upfront_cost", "move-in costs"),
    Topic("commute", "to Ginza", place="Ginza"),
    Topic("area", "Nakano", place="Nakano", conditions=(Condition("area", value="Nakano"),)),
    Topic("rental_conditions", "pets", "pets", conditions=(Condition("rental_conditions", value="pets"),)),
    Topic("rental_conditions", "big dogs", "pets", detail=True),
    Topic("contact", "a phone number"),
    Topic("other", "ghosts"),
]
POINTERS = [
    *(Pointer("n", position=position) for position in (1, 2, 3, 5, -1)),
    *(Pointer("some", several=several) for several in ("all", "both", "others", "kept")),
    Pointer("there", place="Nakano"),
    Pointer("the cheapest", extreme=("rent", False)),
]
QUESTIONS = ("ask", "details", "compare", "explain", "advice", "afford", "why", "check", "recommend", "summary", "help")
ACTS = [*get_args(Act), *("ask", "show", "choose", "choose", "view") * 3]


def random_move(rng, number):
    words = f"words{number}"
    common = {"span": Span("customer", 0, len(words), words), "score": rng.choice([0.55, 0.8, 1.0, 1.0])}
    wish, hint = rng.choice(WISHES), rng.choice(HINTS).but(implicit=True, evidence=(common["span"],))
    pointers, people = tuple(rng.sample(POINTERS, rng.choice([0, 0, 1, 1, 2]))), rng.randint(1, 4)
    told = Fact(kind_of(hint.field, hint.value), common["span"], words, hint.field, hint.place)
    household = Fact("household", common["span"], words, "floor_plan", people=people, bedrooms=max(1, people - 1))
    choices = [
        (5, moves.Want((wish,), also=rng.random() < 0.2, **common)),
        (3, moves.Tell(told, (hint,), **common)),
        (1, moves.Tell(household, (), rng.random() < 0.5, Household(1, 1), **common)),
        (1, moves.Withdraw(hint.field, **common)),
        (1, moves.Drop(wish.field, **common)),
        (
            2,
            moves.Shift(
                rng.choice(["rent", "floor_area", "area", "commute", "sunlight"]), rng.choice([-1, 1]), **common
            ),
        ),
        (0.3, moves.Locate(rng.choice(["between", "like"]), ("Koenji", "Kichijoji"), **common)),
        (0.3, moves.Unsearchable(**common)),
        (1, moves.Point(pointers or (POINTERS[0],), rng.random() < 0.3, **common)),
        (10, Request(rng.choice(ACTS), pointers, tuple(rng.sample(TOPICS, rng.randint(0, 2))), **common)),
    ]
    return rng.choices([move for _, move in choices], [weight for weight, _ in choices])[0]


class Step(NamedTuple):
    before: State
    turn: Turn
    after: State

    def said(self, kind):
        return [move for move in self.turn.reading.moves if isinstance(move, kind)]

    def did(self, kind):
        return [act for act in self.turn.acts if isinstance(act, kind)]

    def requested(self, *names, score=0.0):
        return any(request.act in names and request.score >= score for request in self.said(Request))

    def agreed_to(self, *kinds):
        return self.turn.reading.answer == "yes" and self.before.question and self.before.question.kind in kinds

    @property
    def went_back(self):
        return Undone() in self.turn.events or Restarted() in self.turn.events

    @property
    def gained(self):
        return [c for c in self.after.conditions if c.meaning not in meanings(self.before.conditions)]

    @property
    def lost(self):
        return [c for c in self.before.conditions if c.meaning not in meanings(self.after.conditions)]


def meanings(conditions):
    return {condition.meaning for condition in conditions}


@pytest.fixture(scope="module")
def conversations(demo):
    played = []
    for seed in range(200):
        rng, language = random.Random(seed), "ja" if seed % 2 else "en"
        conversation, steps = Conversation(None, demo, language), []
        if seed % 3:
            conversation.take(Reading(language, (Request("show", span=Span("customer", 0, 4, "show")),)), "show")
        for _ in range(14):
            said = [random_move(rng, number) for number in range(rng.choice([0, 1, 1, 1, 2, 3]))]
            if rng.random() < 0.35:
                said.insert(0, moves.Reply(rng.random() < 0.7, span=Span("customer", 0, 30, "yes, " + "words" * 5)))
            before, turn = conversation.state, conversation.take(Reading(language, tuple(said)), "words0")
            steps.append(Step(before, turn, conversation.state))
        played.append(steps)
    return played


def steps_where(conversations, applies):
    found = [step for steps in conversations for step in steps if applies(step)]
    assert len(found) >= 10
    return found


def test_every_move_is_served_or_the_agent_says_that_it_is_not(conversations):
    refusals = {"no_homes_yet", "no_such_home", "one_at_a_time", "view_later"}
    served_by = {
        "ask": (acts.Answer, acts.WillCheck, acts.Describe, acts.Rate, acts.Areas, acts.Explain, "cannot_explain", "depends", "passed_on", "need_workplace", "no_journey", "journey", "no_rate", "no_advice"),
        "compare": (acts.Compare, acts.WillCheck, acts.Answer, "need_workplace"),
        "keep": ("kept", acts.Booked, "chosen"),
        "reject": ("ruled_out",),
        "view": (acts.Booked, "still_booked"),
        "choose": ("chosen", "already_chosen", "kept", acts.Booked),
        "explain": (acts.Explain, "cannot_explain", acts.WillCheck, acts.Summary),
        "summary": (acts.Summary, "summary_empty"),
        "check": ("passed_on", "passed_on_too", acts.WillCheck, acts.Answer, "need_workplace"),
        "help": ("help", "help_with_homes"),
    }  # fmt: skip
    for step in steps_where(conversations, lambda step: not step.went_back):
        done = {act.key if isinstance(act, acts.Remark) else type(act) for act in step.turn.acts}
        asks = {ask.question.kind for ask in step.did(acts.Ask)}
        is_an_answer = (
            step.said(moves.Reply) and step.before.question and step.before.question.kind in ("proposal", "change")
        )
        assert step.turn.reply
        for request in step.said(Request):
            if (
                request.act in served_by
                and not is_an_answer
                and not (step.before.question and step.before.question.request)
            ):
                assert done & {*served_by[request.act], *refusals} or asks & {"which", "apply"}, step.turn
        assert not step.said(moves.Unsearchable) or "cannot_search" in done


def test_a_question_never_changes_the_search(conversations):
    def only_asks(step):
        return step.turn.reading.moves and all(
            isinstance(m, Request) and m.act in QUESTIONS for m in step.turn.reading.moves
        )

    for step in steps_where(conversations, only_asks):
        assert step.after.conditions == step.before.conditions


def test_every_change_is_said_and_a_yes_confirms_only_what_was_named(conversations):
    for step in steps_where(
        conversations, lambda step: (step.gained or step.lost) and Restarted() not in step.turn.events
    ):
        [changed] = step.did(acts.Changed)
        assert meanings(step.gained) <= meanings(changed.added + changed.confirmed)
        assert meanings(step.lost) == meanings(changed.removed + changed.overwritten)
        assert meanings(changed.confirmed) <= meanings(step.before.question.conditions if step.before.question else ())
    for step in steps_where(
        conversations, lambda step: step.agreed_to("proposal") and len(step.turn.reading.moves) == 1
    ):
        assert meanings(step.gained) == meanings(step.before.question.conditions)


def test_silence_is_no_verdict_and_an_inference_overrides_nothing(conversations):
    def ignores_a_proposal(step):
        is_open = step.before.question and step.before.question.kind == "proposal"
        return is_open and not step.went_back and all(isinstance(move, Request) for move in step.turn.reading.moves)

    for step in steps_where(conversations, ignores_a_proposal):
        assert {step.after.entry(item).status for item in step.before.question.conditions} == {"proposed"}
    for step in steps_where(conversations, lambda step: step.said(moves.Tell) == list(step.turn.reading.moves) != []):
        assert not [condition for condition in step.lost if condition.is_complete]
        assert not [condition for condition in step.gained if condition.implicit]


def contradict(first, second):
    if "nice" in (first.strength, second.strength) or (first.group and first.group == second.group):
        return False
    if {first.field, second.field} == {"rent", "price"} or (first.field, second.value) in (
        ("rent", "buy"),
        ("price", "rent"),
    ):
        return True
    if first.field != second.field or first.field == "commute" or None in (first.value, second.value):
        return False
    if first.value == "ground_floor":
        return second.value in ("above_ground_floor", 4)
    if isinstance(first.value, str) or isinstance(second.value, str):
        has_one = first.field in ("area", "tenure", "property_type")
        return (first.op, second.op) == (
            ("=", "!=") if first.value == second.value else ("=", "=") if has_one else None
        )
    return first.op in ("=", ">=") and second.op in ("=", "<=") and first.value > second.value


def test_contradictions_are_never_held_together(conversations):
    for step in steps_where(conversations, lambda step: len(step.after.conditions) > 1):
        assert not [pair for pair in permutations(step.after.conditions, 2) if contradict(*pair)]


def test_it_speaks_of_and_closes_on_only_homes_that_it_has_read_out(conversations):
    for steps in conversations:
        read_out = {*steps[0].before.presented}
        for step in steps:
            read_out |= {home for act in step.did(acts.Present) for home in act.homes}
            assert {*step.turn.homes, *filter(None, [step.after.chosen])} <= read_out
    assert steps_where(conversations, lambda step: step.after.chosen)


def test_choosing_restarting_ending_and_loosening_need_a_plain_request(conversations):
    for step in steps_where(
        conversations, lambda step: step.after.chosen not in (None, step.before.chosen) and not step.went_back
    ):
        question = step.before.question
        was_asked = question and (question.kind == "apply" or (question.request and question.request.act == "choose"))
        assert step.requested("choose", score=0.9) or was_asked
    for step in steps_where(conversations, lambda step: Restarted() in step.turn.events):
        assert step.requested("restart", score=0.9) or step.agreed_to("restart")
    for step in steps_where(conversations, lambda step: step.after.ended):
        assert (
            step.requested("goodbye", score=0.7)
            or step.agreed_to("leave")
            or step.requested("goodbye") & step.requested("think", "choose")
        )
    for step in steps_where(conversations, lambda step: step.lost and not step.went_back):
        plain = [m for m in step.said(moves.Want | moves.Drop) if m.score >= 0.6] + step.said(
            moves.Shift | moves.Locate
        )
        completed = all(not condition.is_complete for condition in step.lost)
        assert plain or step.agreed_to("change", "proposal") or step.said(moves.Point | moves.Want) or completed


def test_each_can_be_taken_back(conversations, demo):
    def is_drastic(step):
        return step.lost or step.after.chosen != step.before.chosen or Restarted() in step.turn.events

    for step in steps_where(conversations, lambda step: is_drastic(step) and Undone() not in step.turn.events):
        restored = step.after.after([Undone()])
        assert (restored.entries, restored.chosen) == (step.before.entries, step.before.chosen)
        assert restored.question == step.before.question


def test_what_it_says_of_a_home_is_in_the_listing_or_is_written_down(conversations, demo):
    for step in steps_where(conversations, lambda step: step.did(acts.Answer)):
        asked = {topic for request in step.said(Request) for topic in request.topics} | {*step.before.enquired}
        asked |= (
            {*step.before.question.request.topics} if step.before.question and step.before.question.request else set()
        )
        for answer in step.did(acts.Answer):
            just_named = any(answer.topic.words == move.span.text for move in step.said(moves.Want | moves.Tell))
            assert (
                answer.topic in asked or just_named or step.gained or (step.requested("explain") and not answer.stated)
            )
            assert all(figure(demo, step.after, demo.home(home), answer.topic) is not None for home in answer.stated)
            for home in {*answer.homes} - {*answer.stated}:
                assert any(check.home == home for check in step.after.to_check)
                assert any(home in check.homes and check.topic == answer.topic for check in step.did(acts.WillCheck))


def test_no_question_is_asked_three_times(conversations):
    for steps in conversations:
        asked = Counter()
        for step in steps:
            if step.went_back:
                asked.clear()
            elif not step.requested("repeat"):
                asked.update(ask.question.key for ask in step.did(acts.Ask))
            assert max(asked.values(), default=0) <= 2
            assert len(step.did(acts.Ask)) <= 1
