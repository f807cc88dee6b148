"""Binding numbers, places and dates that stand alone to what is under discussion."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from simulator.conditions import Condition
from simulator.dialogue.draft import Ledger
from simulator.dialogue.state import State
from simulator.dialogue.topics import topics
from simulator.dialogue.tracker.appointments import with_days_bound
from simulator.dialogue.tracker.context.turn import in_context
from simulator.dialogue.tracker.replacement import WHERE
from simulator.domain.facts import Fact
from simulator.domain.household import implications
from simulator.domain.knowledge import find_subjects
from simulator.language.appointments import names_a_viewing
from simulator.understanding.moves import (
    PLAIN,
    Drop,
    Figure,
    Locate,
    Move,
    Point,
    Pointer,
    Reply,
    Request,
    Shift,
    Tell,
    Topic,
    Want,
    Withdraw,
)
from simulator.understanding.tagging import NUMBER, UNSCORED, Chunk
from simulator.understanding.values.asking import asks_to_see_those, with_terms
from simulator.understanding.values.budgets import is_a_down_payment
from simulator.understanding.values.stating import agrees_to_the_commute, agrees_to_the_rest

_LARGEST_COUNT = 12
_LIKELY_REPLY, _CLEAR_REPLY, _CERTAIN_REPLY = 0.55, 0.7, 0.97
_LONG_WALK = 20
#: Acts that leave a mark, each with the score under which it is more often a misreading.
_NEEDS_SOME_CERTAINTY = {"like": 0.45, "keep": 0.55, "think": 0.55, "complaint": 0.45, "view": 0.45}
_SURE_PLACE = 0.85
#: After a proposal, these refuse or accept it rather than do what they otherwise would.
_ECHOES_OF_AN_ANSWER = ("undo", "choose", "like", "reject", "cancel", "more", "details")


def bound(ledger: Ledger, said: Sequence[Move]) -> list[Move]:
    """The agent knows what it asked, so moves that only echo its words are left out."""
    state = ledger.state
    moves = [move for move in said if move.span.speaker == "customer"]
    for move in moves:
        if isinstance(move, Figure) and move.alone:
            lone = list(_lone_number(ledger, move))
            return lone or [other for other in moves if other is not move] or [move]
    moves = [
        move for move in moves if not (isinstance(move, Figure) and move.unmarked) or _is_awaited(state, move, moves)
    ]
    moves = [found for move in moves for found in (_what_is_left(move) if _is_stray(ledger, move, moves) else [move])]
    if state.question and state.question.kind == "change" and asks_to_see_those(ledger.utterance):
        return [
            Reply(True, span=Chunk("", ledger.utterance).whole),
            Request("show", span=Chunk("", ledger.utterance).whole),
        ]
    moves = [move for move in moves if not isinstance(move, Reply) or _is_clear(move, moves, state)]
    if state.question and any(isinstance(move, Reply) for move in moves):
        moves = [move for move in moves if not _only_answers(move, state)]
    if state.question and any(isinstance(move, Reply) and not move.yes for move in moves):
        # "No, 200 is too much" names the offer in order to refuse it.
        offered = {(new.field, new.value) for _, new in state.question.changes if new}
        moves = [
            m for m in moves if not (isinstance(m, Want) and (m.conditions[0].field, m.conditions[0].value) in offered)
        ]
        moves = [_firmly(m) if isinstance(m, Want) and m.conditions[0].field in dict(offered) else m for m in moves]
    if state.question and state.question.kind == "proposal" and agrees_to_the_rest(ledger.utterance):
        moves.append(Point((Pointer("", several="others"),), span=Chunk("", ledger.utterance).whole))
    if state.question and state.question.kind == "proposal" and agrees_to_the_commute(ledger.utterance):
        moves = [move for move in moves if not (isinstance(move, Drop | Withdraw) and move.field == "commute")]
    agrees = any(isinstance(move, Reply) and move.yes for move in moves)
    moves = [found for move in with_days_bound(ledger, moves) for found in _bind(state, move, agrees=agrees)]
    moves += _new_terms(ledger, moves)
    if not moves and not (state.question and state.question.kind in ("topic", "proposal")):
        moves += _matter_raised(ledger.utterance)
    return in_context(ledger, moves)


def _new_terms(ledger: Ledger, moves: Sequence[Move]) -> list[Request]:
    """While a loan is being worked out, a down payment or a number of years asks for the sum to be done again."""
    words = ledger.utterance
    if not any(topic.field == "mortgage" for topic in ledger.state.enquired) or any(
        isinstance(m, Request | Want | Shift) for m in moves
    ):
        return []
    loan = with_terms(Topic("mortgage", words), words, words)
    is_given = is_a_down_payment(words) or (loan.years and ledger.before.has_just_discussed)
    loan = loan if is_a_down_payment(words) else replace(loan, down=0)
    return [Request("ask", topics=(loan,), span=Chunk("", words).whole, score=0)] if is_given else []


def _is_stray(ledger: Ledger, move: Move, moves: Sequence[Move]) -> bool:
    """A faint request is likelier a misreading, and so, beside other things, is a place that is on no map."""
    if isinstance(move, Request):
        return (
            move.act in _NEEDS_SOME_CERTAINTY
            and move.score < _NEEDS_SOME_CERTAINTY[move.act]
            and move.score not in (0, UNSCORED)
            and not (move.date or names_a_viewing(move.span.text))
        )
    if isinstance(move, Tell) and move.fact.kind == "household":
        # Whoever is named straight after a booking is coming to the viewing.
        return move.also and ledger.before.has_just_booked and move.score < PLAIN
    if isinstance(move, Locate):
        return len(moves) > 1 and move.score < _SURE_PLACE and len(move.places) < 2
    conditions = move.implied if isinstance(move, Tell) else move.conditions if isinstance(move, Want) else ()
    if len(moves) == 1 or not conditions:
        return False
    said = conditions[0]
    name = said.place or (said.value if said.field in (*WHERE, "distance_to_place") else None)
    if not isinstance(name, str) or ledger.listings.can_search(said) or not ledger.listings.market.places.places:
        return False
    was_asked = ledger.before.question is not None and ledger.before.question.topic in ("location", "work", "near")
    return move.score < _SURE_PLACE or (name.islower() and not was_asked and not ledger.utterance.islower())


def _what_is_left(stray: Move) -> list[Move]:
    """A doubtful request still says which home is being talked about."""
    return [Point(stray.pointers, span=stray.span)] if isinstance(stray, Request) and stray.pointers else []


def _firmly(want: Want) -> Want:
    """Beside a higher figure that is refused, the lower is the limit and no mere wish."""
    return replace(want, conditions=tuple(condition.but(strength="must") for condition in want.conditions))


def _is_clear(reply: Reply, moves: Sequence[Move], state: State) -> bool:
    """A change of subject can sound like an answer, and a wrong yes or no costs more than asking again."""
    if not (state.question and state.question.kind in ("apply", "restart", "change")):
        # Most proposals are right, so a yes to one needs less certainty than a no.
        items = state.question.conditions if state.question and state.question.kind == "proposal" else ()
        wished = {c.field for move in moves if isinstance(move, Want) for c in move.conditions}
        if items and not reply.yes and wished and wished.isdisjoint(item.field for item in items):
            # The no may be part of the other wish, and a proposal that is left open only ranks homes.
            return reply.score >= _CERTAIN_REPLY
        return len(moves) == 1 or reply.score >= (_LIKELY_REPLY if items and reply.yes else _CLEAR_REPLY)
    # What is drastic needs a yes with words of its own: "show me homes" does not agree to a higher rent.
    requested = sum(
        len(move.span.text) for move in moves if isinstance(move, Request) and move.act not in _ECHOES_OF_AN_ANSWER
    )
    return reply.score >= _CLEAR_REPLY and not (reply.yes and requested >= len(reply.span.text.strip(" .。!！?？")))


def _only_answers(move: Move, state: State) -> bool:
    if not isinstance(move, Request) or move.pointers or move.act not in _ECHOES_OF_AN_ANSWER:
        return False
    kind = state.question.kind if state.question else None
    # "Never mind" to a way out of an empty search, or to its homes, takes back the change that led there.
    return kind not in ("change", "list", "home") if move.act == "undo" else kind in ("proposal", "change")


def _bind(state: State, move: Move, *, agrees: bool) -> Iterator[Move]:
    question = state.question
    match move:
        case Request(act="view", pointers=(), date=None) if agrees and question and question.kind == "change":
            # "Very well, let us see it" is about what the change would bring.
            yield replace(move, act="show")
        case Figure():
            yield _figure(state, move) or move
        case Shift() if _has_no_start(state, move) and (latest := _latest_figure(state)):
            yield replace(move, field=latest.field)
        case Shift() if (
            move.field == "station_walk"
            and _only_commute_is_proposed(state)
            and not re.search("station|駅", move.span.text)
        ):
            yield replace(move, field="commute")
        case Want() if question and question.topic in ("workplace", "work") and _names_a_place(move.conditions[0]):
            yield from (_workplace(move, str(condition.value)) for condition in move.conditions)
        case Want() if question and question.topic == "near" and _names_a_place(move.conditions[0]):
            yield replace(move, conditions=tuple(c.but(field="distance_to_place") for c in move.conditions))
        case Want() if _is_the_commute(state, move):
            yield replace(move, conditions=(move.conditions[0].but(field="commute"),))
        case _:
            yield move


def _matter_raised(words: str) -> list[Request]:
    """Where nothing else was understood, a subject that the agent knows is the likeliest point of the turn."""
    subjects = find_subjects(words, broad=False)
    return [Request("explain", subjects=subjects, span=Chunk("", words).whole, score=0)] if subjects else []


def _is_awaited(state: State, figure: Figure, moves: Sequence[Move]) -> bool:
    """A figure that the model left unmarked counts where it is in the unit of what was just asked."""
    if figure.wrong:
        figures = {(c.field, c.value) for c in (*figure.readings, *figure.wrong)}
        return any((c.field, c.value) in figures for c in (*_under_discussion(state), *state.conditions))
    given = [
        c for m in moves for c in (m.conditions if isinstance(m, Want) else m.implied if isinstance(m, Tell) else ())
    ]
    asked = {c.field for c in _under_discussion(state)} - {c.field for c in given if c.value is not None}
    return any(reading.field in asked for reading in figure.readings)


def _lone_number(ledger: Ledger, figure: Figure) -> Iterator[Move]:
    state, number = ledger.state, int(figure.number)
    question, counts = state.question, 0 < figure.number == number <= _LARGEST_COUNT
    if counts and question and question.topic in ("household", "people"):
        bedrooms = max(1, number - 1)
        fact = Fact("household", figure.span, ledger.utterance, "floor_plan", people=number, bedrooms=bedrooms)
        area = implications().household.area_for(number)
        sizes = Condition("floor_plan", "=", bedrooms), Condition("floor_area", ">=", area)
        yield Tell(fact, tuple(c.but(implicit=True, evidence=(figure.span,)) for c in sizes), span=figure.span)
    elif counts and state.presented and not (question and question.kind in ("topic", "proposal", "day")):
        yield Point((Pointer(figure.span.text, position=number),), span=figure.span)
    elif _under_discussion(state) and (want := _figure(state, figure)):
        yield want


def _figure(state: State, figure: Figure) -> Want | None:
    """The field whose figure is called wrong; else the one asked about; else the last that was set."""
    held = [entry.condition for entry in reversed(state.entries) if entry.status != "rejected"]
    if figure.wrong and any((c.field, c.value) == (said.field, said.value) for c in held for said in figure.readings):
        figure = replace(figure, readings=figure.wrong, wrong=figure.readings)
    corrected = [c for c in held if any((c.field, c.value) == (wrong.field, wrong.value) for wrong in figure.wrong)]
    guessed = figure.readings[:1] if figure.wrong else ()
    for target in (*corrected, *_under_discussion(state), *guessed, *filter(None, [_latest_figure(state)])):
        if reading := next((c for c in figure.readings if c.field == target.field), None):
            kept = {"place": target.place, "with_fees": target.with_fees, "strength": target.strength}
            return Want((reading.but(**kept),), span=figure.span, score=figure.score)
    return None


def _under_discussion(state: State) -> list[Condition]:
    if not (question := state.question):
        return []
    asked = [Condition(field) for field in topics()[question.topic].fields[:2]] if question.topic else []
    return [*asked, *question.conditions, *(old for old, _ in question.changes)]


def _has_no_start(state: State, shift: Shift) -> bool:
    """Whether it does not say what it moves, or multiplies a limit that was never set."""
    is_set = any(entry.condition.field == shift.field for entry in state.entries)
    return shift.field == NUMBER or bool(shift.factor and not is_set and not state.presented)


def _latest_figure(state: State) -> Condition | None:
    return next((c for c in reversed(state.conditions) if isinstance(c.value, int | float)), None)


def _is_the_commute(state: State, want: Want) -> bool:
    """Minutes in reply to a proposed commute are that commute's, when they are more than anyone walks to a station."""
    said = want.conditions[0]
    is_long = (
        said.field == "station_walk" and not said.place and isinstance(said.value, int) and said.value >= _LONG_WALK
    )
    return is_long and _only_commute_is_proposed(state)


def _only_commute_is_proposed(state: State) -> bool:
    proposed = [item.field for item in state.question.conditions] if state.question else []
    return "commute" in proposed and "station_walk" not in proposed


def _names_a_place(condition: Condition) -> bool:
    return condition.field in WHERE and condition.op == "=" and condition.value not in (None, "central", "suburban")


def _workplace(want: Want, place: str) -> Tell:
    fact = Fact("workplace", want.span, want.span.text, "commute", place)
    commute = Condition(
        "commute", "<=", implications().defaults.get("commute"), True, want.score, (want.span,), place=place
    )
    return Tell(fact, (commute,), also=True, span=want.span, score=want.score)
