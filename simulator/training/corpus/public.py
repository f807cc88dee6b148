"""Three public sets written by people, read in their own formats. docs/training.md credits them."""

import csv
import json
import re
from collections.abc import Callable, Iterator
from typing import Any

from simulator.understanding.corpus import Example
from simulator.understanding.tagging import Act, Answer, Chunk, Clause, Mark

_ONLY_THE_ANSWER = frozenset({"answer"})
_CIRCA: dict[str, Answer | None] = {"Yes": "yes", "No": "no", "In the middle, neither yes nor no": None}
# Its "neither" is too noisy to learn from.
_ASDC: dict[str, Answer] = {"YES": "yes", "NO": "no"}
_SGD_ANSWERS: dict[str, Answer] = {"AFFIRM": "yes", "AFFIRM_INTENT": "yes", "NEGATE": "no", "NEGATE_INTENT": "no"}
_SGD_ACTS: dict[str, Act] = {
    "REQUEST": "ask", "REQUEST_ALTS": "more", "GOODBYE": "goodbye", "AFFIRM_INTENT": "view",
    "visit_date": "view", "ScheduleVisit": "view",
}  # fmt: skip
_SGD_FIELDS = {
    "area": "area", "number_of_beds": "floor_plan", "number_of_baths": "bathroom", "phone_number": "contact",
    "pets_allowed": "rental_conditions", "furnished": "room_facilities", "visit_date": "available_date",
}  # fmt: skip


def find_reader(text: str) -> Callable[[str, str], Iterator[Example]] | None:
    """The reader of the public set that the text is from, if it is from one."""
    opening = text[:2000].lstrip()
    if {"question-X", "answer-Y", "goldstandard2"} <= set(opening.partition("\n")[0].split()):
        return _circa
    if opening.startswith("{") and '"asdc.sup.yn' in opening:
        return _asdc
    return _sgd if re.match(r'\[\s*\{\s*"dialogue_id"', opening) else None


def _circa(text: str, batch: str) -> Iterator[Example]:
    for row in csv.DictReader(text.splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE):
        # The scenario of buying a flat is what sasshi is tested on.
        if row["goldstandard2"] in _CIRCA and "buying a flat" not in row["context"]:
            chunk = Chunk(row["question-X"], row["answer-Y"])
            yield Example(chunk, answer=_CIRCA[row["goldstandard2"]], batch=batch, covers=_ONLY_THE_ANSWER)


def _asdc(text: str, batch: str) -> Iterator[Example]:
    for record in map(json.loads, filter(str.strip, text.split("\n"))):
        if answer := _ASDC.get(record["meta"]["instruction"]):
            question, reply = (utterance["text"] for utterance in record["utterances"][-2:])
            yield Example(Chunk(question, reply), answer=answer, batch=batch, covers=_ONLY_THE_ANSWER)


def _sgd(text: str, batch: str) -> Iterator[Example]:
    for dialogue in json.loads(text):
        said = ""
        for turn in dialogue["turns"]:
            if turn["speaker"] == "SYSTEM":
                said = re.split(r"(?<=[.?!]) +", turn["utterance"].strip())[-1]
            elif all(frame["service"].startswith("Homes") for frame in turn["frames"]):
                actions = [action for frame in turn["frames"] for action in frame["actions"]]
                yield _sgd_turn(Chunk(said, turn["utterance"]), actions, batch)


def _sgd_turn(chunk: Chunk, actions: list[dict[str, Any]], batch: str) -> Example:
    names = {name for action in actions for name in (action["act"], action["slot"], *action["values"])}
    answer = next((answer for name, answer in _SGD_ANSWERS.items() if name in names), None)
    acts = sorted({act for name, act in _SGD_ACTS.items() if name in names})
    covers = {*_SGD_ACTS.values(), *_SGD_FIELDS.values(), "choose", *(["answer"] if answer else [])}
    # A bare yes to a visit is an answer here, and selecting a home ranges from liking it to taking it.
    covers -= {"view"} if names & {"AFFIRM", "AFFIRM_INTENT"} and "visit_date" not in names else set()
    covers -= {"choose"} if "SELECT" in names else set()
    # Leaving is labelled loosely beside thanks, and a new wish is labelled as asking for other homes.
    covers -= {"goodbye"} if "THANK_YOU" in names and "GOODBYE" not in names else set()
    covers -= {"more"} if "INFORM" in names else set()
    marks = tuple(Mark(field, "explicit", (chunk.whole,)) for slot, field in _SGD_FIELDS.items() if slot in names)
    clauses = tuple(Clause(act, chunk.whole) for act in acts)
    return Example(chunk, marks, answer=answer, clauses=clauses, batch=batch, covers=frozenset(covers))
