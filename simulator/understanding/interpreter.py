"""From a chunk to a reading: a model marks the evidence and the acts, and moves are made of them."""

import dataclasses
from datetime import date
from heapq import nlargest

from simulator.domain.fields import fields
from simulator.domain.household import Implications, implications
from simulator.domain.market import Market
from simulator.domain.places import PLACE_KINDS
from simulator.errors import UserError
from simulator.language import Language
from simulator.language.detection import asked_for, is_foreign, script_of, spoken_in
from simulator.understanding import commands
from simulator.understanding.figures import figures, passed_over
from simulator.understanding.marks import before_any_home, lone_place, unread_places, with_names_joined
from simulator.understanding.moves import Move, Reply, Request
from simulator.understanding.reading import Reading
from simulator.understanding.requests import RequestReader
from simulator.understanding.statements import statements, unread_wishes, with_both_sizes
from simulator.understanding.tagging import LONGEST_TURN, Act, Chunk, Clause, Model, Tagging
from simulator.understanding.values.conditions import ValueReader


@dataclasses.dataclass(frozen=True)
class Interpreter:
    model: Model
    market: Market
    rules: Implications = dataclasses.field(default_factory=implications)

    def read(self, chunk: Chunk, language: Language | None = None, *, knows_homes: bool = True) -> Reading:
        """`language` is the conversation's so far. Without one, the script of the text decides."""
        _check(chunk)
        current = language or script_of(chunk.customer + chunk.agent)
        if wanted := asked_for(chunk.customer):
            return _only("repeat", chunk, wanted)
        if is_foreign(chunk.customer) and not self.market.places.named(chunk.customer, PLACE_KINDS):
            return _only("foreign", chunk, current)
        tagging = commands.tag(self.model, chunk)
        language = self._language(chunk.customer, current, is_answer=tagging.answer is not None)
        marks = with_names_joined(chunk, with_both_sizes(tagging, self.rules))
        marks = marks if knows_homes else tuple(before_any_home(chunk, marks, self.market.places))
        marks = marks if marks or tagging.clauses else lone_place(chunk, self.market.places)
        marks = (*marks, *unread_places(chunk, marks, tagging.clauses, self.market.places))
        values = ValueReader(chunk, marks, language, self.market, self.rules, date.today())
        requests = RequestReader(values, tagging.clauses)
        numbers, rest = figures(values, requests.other_marks)
        moves: list[Move] = [
            *statements(values, rest),
            *numbers,
            *requests.moves(),
            *unread_wishes(chunk, marks, tagging.clauses),
        ]
        moves.sort(key=lambda move: (move.span.speaker, move.span.start))
        reply = [Reply(tagging.answer == "yes", span=chunk.whole, score=tagging.answer_score)] if tagging.answer else []
        unmarked = passed_over(values, tagging.clauses)
        return Reading(language, (*reply, *moves), marks, tagging.clauses, _nearest(tagging), unmarked)

    def _language(self, text: str, current: Language, *, is_answer: bool) -> Language:
        if spoken_in(text, current, is_answer=is_answer) == current:
            return current
        for mention in reversed(self.market.places.mentioned(text, PLACE_KINDS, typos=False)):
            text = text[: mention.start] + " " + text[mention.end :]
        return spoken_in(text, current, is_answer=is_answer)


def _check(chunk: Chunk) -> None:
    if not chunk.customer.strip():
        raise UserError("The customer's utterance is empty. Give some text.")
    if (length := max(len(chunk.customer), len(chunk.agent))) > LONGEST_TURN:
        raise UserError(f"A turn may have {LONGEST_TURN:,} characters, and this one has {length:,}. Shorten it.")


def _only(act: Act, chunk: Chunk, language: Language) -> Reading:
    return Reading(language, (Request(act, span=chunk.whole),), clauses=(Clause(act, chunk.whole),))


def _nearest(tagging: Tagging) -> tuple[tuple[str, float], ...]:
    short = sorted((tagging.scores.keys() & fields().keys()) - {mark.field for mark in tagging.marks})
    return tuple((field, round(tagging.scores[field], 3)) for field in nlargest(3, short, tagging.scores.__getitem__))
