"""Each error of a replay, with the stage that caused it."""

from collections import deque
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from simulator.speech.grammar.julian import spelling
from simulator.speech.logs.format import Truth
from simulator.speech.logs.opening import OpenLog
from simulator.speech.logs.readers.common import Damage
from simulator.speech.method import Method
from simulator.speech.replay.scoring import filler_of, judge, same_noun
from simulator.speech.replay.steps import Step

Cause = Literal["selection", "mishearing", "frame", "ranking"]
#: A noun that the logs hold at less than this was all but missed.
_HEARD = 0.5


class Error(NamedTuple):
    log: str
    id: str
    cause: Cause
    #: None for the choice of recognizer.
    slot: str | None
    #: None for an anaphor that the truth lacks.
    expected: str | None
    got: str | None
    said: str | None
    understood: str


def find_errors(opened: OpenLog, method: Method) -> Iterator[Error | Damage]:
    """An anaphor that is lost with a wrong selection is listed too, with that cause."""
    truths: deque[Truth] = deque(maxlen=method.resolver.window + 1)
    for step in opened.steps(method):
        if isinstance(step, Damage):
            yield step
            continue
        truths.append(truth := step.utterance.truth or Truth())
        outcome, faults = judge(step, opened.log.header), list[tuple[Cause, str | None, str | None, str | None]]()
        if missed := outcome.true not in (None, outcome.selected):
            faults.append(("selection", None, outcome.true, outcome.selected))
        for slot, noun in truth.antecedents.items():
            if not same_noun(got := filler_of(step, slot), noun):
                faults.append(("selection" if missed else _cause(step, slot, noun, truths), slot, noun, got))
        if outcome.spurious and not missed:
            faults += [
                ("frame", slot, None, got) for slot, got in step.antecedents.items() if slot not in truth.antecedents
            ]
        for fault in faults:
            yield Error(opened.log.name, step.utterance.id, *fault, truth.text, step.understood)


def _cause(step: Step, slot: str, noun: str, truths: Sequence[Truth]) -> Cause:
    if slot not in step.antecedents:
        return "frame"
    nouns = (one for turn in (*step.earlier, step.turn) for one in turn.nouns)
    if any(same_noun(one.text, noun) and (one.confidence >= _HEARD or not one.overheard) for one in nouns):
        return "ranking"
    # A noun that nobody said within the window was not misheard: it lies too far back.
    said = any(truth.text is None or spelling(noun) in spelling(truth.text) for truth in truths)
    return "mishearing" if said else "ranking"
