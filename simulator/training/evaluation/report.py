"""Running a model on a test split, and summing up as the paper's Tables 2 to 6 do."""

from collections.abc import Callable, Iterator, Sequence
from typing import Literal, NamedTuple

import msgspec

from simulator.training.corpus.loading import batches_with_turn_labels, condition_fields
from simulator.training.evaluation import measures
from simulator.training.evaluation.measures import Overlap, mean, ratio
from simulator.understanding.corpus import Example
from simulator.understanding.models.loading import load_model, model_folder, read_manifest
from simulator.understanding.models.paper_base import ConversationalModel
from simulator.understanding.models.svm import SvmModel
from simulator.understanding.models.words import words_of
from simulator.understanding.tagging import Model, Tagging

Verdict = Literal["found", "missed", "spurious"]


class Decision(NamedTuple):
    """What a model made of one field in one chunk, where either it or the corpus names the field."""

    example: Example
    field: str
    verdict: Verdict
    overlap: Overlap
    words: int
    #: The evidence of the corpus or, for a spurious field, of the model.
    quote: str


class FieldFigures(msgspec.Struct, frozen=True):
    """Evidence is measured only where the field was found."""

    # Table 2
    chunks: int
    precision: float | None
    recall: float | None
    f: float | None
    # Table 3
    word_f: float | None
    bleu: float | None
    rouge: float | None
    # Table 4: whether the predicted evidence shares a word with the true
    overlap_tp: int
    overlap_fn: int
    no_overlap_tp: int
    no_overlap_fn: int
    # Table 5: means
    words: float | None
    spans: float | None
    true_words: float | None
    true_spans: float | None
    # Table 6
    word_tp: int
    word_fp: int
    word_fn: int
    word_tn: int


class TurnFigures(msgspec.Struct, frozen=True):
    """Each share, beside the number of chunks that it is a share of."""

    answers: int
    answer_accuracy: float | None
    opposite_answers: float | None
    acts: int
    act_accuracy: float | None
    without_act: int
    spurious_acts: float | None
    without_conditions: int
    false_alarms: float | None


class Mistake(msgspec.Struct, frozen=True):
    kind: Literal["missed", "spurious", "evidence", "answer", "act"]
    #: The field or, for an answer or an act, what it should have been.
    label: str | None
    #: The evidence or, for an answer or an act, what the model said.
    detail: str | None
    agent: str
    customer: str
    batch: str


def contestants(name: str) -> Iterator[tuple[str, Model]]:
    """The model of that name or folder and, before an SVM, its SVM1."""
    model = load_model(name)
    if isinstance(model, SvmModel):
        yield "svm1" if name == "svm" else f"{name} (svm1)", SvmModel(model_folder(name), top_word_only=True)
    yield name, model


def seen_batches(name: str, test: Sequence[Example]) -> list[str]:
    """The test batches that the model was trained on."""
    return sorted({example.batch for example in test}.intersection(read_manifest(name).batches))


class Evaluation:
    def __init__(self, model: Model, test: Sequence[Example], report: Callable[[int, int], None] | None = None) -> None:
        self._tagged: list[tuple[Example, Tagging]] = []
        self._decisions: list[Decision] = []
        for example in test:
            tagging = model.tag(example.chunk)
            self._tagged.append((example, tagging))
            self._decisions += _decisions(model, example, tagging)
            if report:
                report(len(self._tagged), len(test))
        labelled = batches_with_turn_labels(test)
        self._turns = [(example, tagging) for example, tagging in self._tagged if example.batch in labelled]

    def fields(self) -> set[str]:
        return {decision.field for decision in self._decisions}

    def figures(self, field: str | None = None) -> FieldFigures:
        """For one field, or pooled over all of them."""
        found, missed, spurious = (
            [
                decision
                for decision in self._decisions
                if decision.verdict == verdict and field in (None, decision.field)
            ]
            for verdict in ("found", "missed", "spurious")
        )
        counts = len(found), len(spurious), len(missed)
        chunks = len(found) + len(missed)
        precision, recall = ratio(len(found), len(found) + len(spurious)), ratio(len(found), chunks)
        found, missed = ([decision for decision in some if decision.overlap.true] for some in (found, missed))
        overlaps = [decision.overlap for decision in found]
        word_tp, word_fp, word_fn = measures.word_counts(overlaps)
        overlap_tp, overlap_fn = (sum(map(_shares_a_word, some)) for some in (found, missed))
        return FieldFigures(
            chunks=chunks,
            precision=precision,
            recall=recall,
            f=measures.f_measure(*counts),
            word_f=measures.word_f(overlaps),
            bleu=mean(map(measures.bleu, overlaps)),
            rouge=mean(map(measures.rouge, overlaps)),
            overlap_tp=overlap_tp,
            overlap_fn=overlap_fn,
            no_overlap_tp=len(found) - overlap_tp,
            no_overlap_fn=len(missed) - overlap_fn,
            words=mean(len(overlap.found) for overlap in overlaps),
            spans=mean(measures.span_count(overlap.found) for overlap in overlaps),
            true_words=mean(len(overlap.true) for overlap in overlaps),
            true_spans=mean(measures.span_count(overlap.true) for overlap in overlaps),
            word_tp=word_tp,
            word_fp=word_fp,
            word_fn=word_fn,
            word_tn=sum(decision.words for decision in found) - word_tp - word_fp - word_fn,
        )

    def turn_figures(self) -> TurnFigures:
        answers = [(example.answer, tagging.answer) for example, tagging in self._turns if example.answer]
        acts = [tagging.act == example.act for example, tagging in self._turns if example.act]
        actless = [tagging.act is not None for example, tagging in self._turns if not example.act]
        alarms = [bool(_found(example, tagging)) for example, tagging in self._tagged if not condition_fields(example)]
        return TurnFigures(
            answers=len(answers),
            answer_accuracy=mean(true == found for true, found in answers),
            opposite_answers=mean(found not in (true, None) for true, found in answers),
            acts=len(acts),
            act_accuracy=mean(acts),
            without_act=len(actless),
            spurious_acts=mean(actless),
            without_conditions=len(alarms),
            false_alarms=mean(alarms),
        )

    def mistakes(self) -> Iterator[Mistake]:
        """Fields missed or spurious, evidence that shares no word with the true, and wrong answers and acts."""
        for decision in self._decisions:
            if decision.verdict != "found":
                yield Mistake(decision.verdict, decision.field, decision.quote, *_place(decision.example))
            elif decision.overlap.true and not _shares_a_word(decision):
                yield Mistake("evidence", decision.field, decision.quote, *_place(decision.example))
        for example, tagging in self._turns:
            if tagging.answer != example.answer:
                yield Mistake("answer", example.answer, tagging.answer, *_place(example))
            if tagging.act != example.act:
                yield Mistake("act", example.act, tagging.act, *_place(example))


def _found(example: Example, tagging: Tagging) -> set[str]:
    arguable = example.may - condition_fields(example)
    return {mark.field for mark in tagging.marks if mark.is_condition} - arguable


def _decisions(model: Model, example: Example, tagging: Tagging) -> Iterator[Decision]:
    true, found, words = condition_fields(example), _found(example, tagging), words_of(example.chunk)
    for field in sorted(true | found):
        verdict: Verdict = "missed" if field not in found else "found" if field in true else "spurious"
        spans = [span for m in tagging.marks if m.field == field and m.is_condition for span in m.evidence]
        if verdict == "missed" and isinstance(model, ConversationalModel):
            spans = list(model.evidence(example.chunk, field))
        overlap = Overlap(measures.true_positions(example, words, field), words.positions(spans))
        quoted = words.spans(sorted(overlap.found if verdict == "spurious" else overlap.true))
        yield Decision(example, field, verdict, overlap, len(words.tokens), " … ".join(span.text for span in quoted))


def _shares_a_word(decision: Decision) -> bool:
    return not decision.overlap.true.isdisjoint(decision.overlap.found)


def _place(example: Example) -> tuple[str, str, str]:
    return example.chunk.agent, example.chunk.customer, example.batch
