"""A researcher's corpus: JSON Lines, a chunk a line, with evidence as offsets. The format is in docs/corpus.md."""

from typing import Annotated, Literal, NamedTuple

import msgspec

from simulator.conditions import Span, Speaker
from simulator.understanding.corpus import Example
from simulator.understanding.tagging import Answer, Chunk, Mark, Mode, TurnAct, over_the_turn

_Index = Annotated[int, msgspec.Meta(ge=0)]
_Name = Annotated[str, msgspec.Meta(pattern=r"^[^=]*[^=\s][^=]*$")]


class _Utterance(msgspec.Struct):
    speaker: Literal["agent", "system", "customer", "user"]
    text: str


class _Evidence(msgspec.Struct, forbid_unknown_fields=True):
    start: _Index
    end: _Index
    #: Without it, the speaker's last utterance is meant.
    utterance: _Index | None = None
    speaker: Speaker = "customer"
    #: If given, it is checked against the offsets.
    text: str | None = None


class _Label(msgspec.Struct):
    field: _Name
    evidence: list[_Evidence] = []
    mode: Mode = "implicit"
    value: str | int | float | None = None


class _Record(msgspec.Struct):
    # Required, so that a file which calls them something else is not read as implying nothing.
    labels: list[_Label]
    utterances: list[_Utterance] = []
    agent: str = ""
    customer: str = ""
    dialogue: str | int | None = None
    profile: str | int | None = None
    may: frozenset[str] = frozenset()
    answer: Answer | None = None
    act: TurnAct | None = None


class _Placed(NamedTuple):
    """An utterance, and where it starts among all that its speaker says in the chunk."""

    speaker: Speaker
    offset: int
    text: str


def parse_record(line: str, file_name: str, number: int) -> Example:
    """Raises ValueError, saying what is wrong with the line. With no dialogue named, a chunk is its own batch."""
    try:
        record = msgspec.json.decode(line, type=_Record, strict=False)
    except msgspec.DecodeError as error:
        raise ValueError(str(error)) from error
    said: dict[Speaker, str] = {"agent": "", "customer": ""}
    placed = []
    for utterance in record.utterances or [_Utterance("agent", record.agent), _Utterance("customer", record.customer)]:
        speaker: Speaker = "agent" if utterance.speaker in ("agent", "system") else "customer"
        said[speaker] += " " if said[speaker] else ""
        placed.append(_Placed(speaker, len(said[speaker]), utterance.text))
        said[speaker] += utterance.text
    if not said["customer"].strip():
        raise ValueError('the customer says nothing; give "utterances" or "customer"')
    marks = tuple(
        Mark(
            label.field,
            label.mode,
            tuple(_span(evidence, placed) for evidence in label.evidence),
            None if label.value is None else str(label.value),
        )
        for label in record.labels
    )
    batch = f"{file_name}#line{number}" if record.dialogue is None else f"dialogue {record.dialogue}"
    profile = "" if record.profile is None else str(record.profile)
    chunk = Chunk(**said)
    shifts, clauses = over_the_turn(chunk, record.act)
    return Example(chunk, marks + shifts, record.may, record.answer, clauses, batch=batch, profile=profile)


def _span(evidence: _Evidence, placed: list[_Placed]) -> Span:
    if evidence.utterance is None:
        meant = [utterance for utterance in placed if utterance.speaker == evidence.speaker][-1:]
    else:
        meant = placed[evidence.utterance :][:1]
    if not meant:
        raise ValueError(f"the evidence lies in no utterance; there are {len(placed)}, counted from 0")
    speaker, offset, text = meant[0]
    start, end = evidence.start, evidence.end
    if not start < end <= len(text):
        raise ValueError(f"evidence {start} to {end} does not fit an utterance of {len(text)} characters")
    if evidence.text not in (None, text[start:end]):
        raise ValueError(f"evidence {start} to {end} is {text[start:end]!r}, not {evidence.text!r}; count code points")
    return Span(speaker, offset + start, offset + end, text[start:end])
