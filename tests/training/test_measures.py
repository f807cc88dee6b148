from math import sqrt

import msgspec
import pytest

from simulator.training.evaluation.measures import Overlap, bleu, rouge, word_f
from simulator.training.evaluation.report import Evaluation
from simulator.understanding.corpus import parse_line
from simulator.understanding.tagging import Tagging


@pytest.mark.parametrize(
    ("true", "found", "f", "precision", "recall"),
    [
        ({1, 2, 3}, {2, 3, 4, 7}, 4 / 7, sqrt(2 / 4 * 2 / 3), sqrt(2 / 3 * 2 / 3)),
        ({1, 2, 3}, {2}, 2 / 4, 1, sqrt(1 / 3 * 1 / 3)),
        ({1, 2}, {5}, 0, 0, 0),
        ({1, 2}, set(), 0, 1, 0),
    ],
)
def test_evidence_measures(true, found, f, precision, recall):
    overlap = Overlap(frozenset(true), frozenset(found))
    assert (word_f([overlap]), bleu(overlap), rouge(overlap)) == pytest.approx((f, precision, recall))


#: Each chunk as the corpus has it, and as a model reads it.
CASES = [
    ("\tI [[bake bread daily|~kitchen]] now", "\tI bake [[bread|~kitchen]] daily [[now|~kitchen]]"),
    ("\tWe [[cook|~kitchen]] often\tstorage", "\t[[We|~kitchen]] cook [[often|~storage]]"),
    ("\tI [[grill fish|~kitchen]]", "\tI grill fish\t\tact=thanks"),
    ("\tI [[drive|~parking]]", "\tI [[drive|~parking]]"),
    ("Pets?\tI hate ovens\t\tanswer=no", "Pets?\tI hate [[ovens|~kitchen]]\t\tanswer=yes"),
    ("Ready?\tIs there a [[hob|?kitchen]]\t\tanswer=yes act=ask", "Ready?\tIs there a [[hob|?kitchen]]\t\tact=ask"),
]


class Scripted:
    def tag(self, chunk):
        read = next(read for _, line in CASES if (read := parse_line(f"-\t{line}")).chunk == chunk)
        return Tagging(read.marks, read.answer, read.clauses)


@pytest.fixture
def evaluation():
    return Evaluation(Scripted(), [parse_line(f"-\t{line}") for line, _ in CASES])


def test_the_papers_tables_for_one_field(evaluation):
    assert msgspec.structs.asdict(evaluation.figures("kitchen")) == pytest.approx(
        {"chunks": 3, "precision": 2 / 3, "recall": 2 / 3, "f": 2 / 3}
        | {"word_f": 2 / 7, "bleu": sqrt(1 / 2) / 2, "rouge": 1 / 6}
        | {"overlap_tp": 1, "overlap_fn": 0, "no_overlap_tp": 1, "no_overlap_fn": 1}
        | {"words": 1.5, "spans": 1.5, "true_words": 2, "true_spans": 1}
        | {"word_tp": 1, "word_fp": 2, "word_fn": 3, "word_tn": 2}
    )


def test_fields_are_pooled_and_arguable_ones_count_neither_way(evaluation):
    assert (evaluation.figures().f, evaluation.figures().word_f) == pytest.approx((3 / 4, 4 / 9))
    assert evaluation.figures("storage").f is None


def test_answers_acts_and_false_alarms(evaluation):
    assert msgspec.structs.astuple(evaluation.turn_figures()) == (2, 0, 0.5, 1, 1, 5, 0.2, 2, 0.5)


def test_errors_are_listed(evaluation):
    assert [(mistake.kind, mistake.label, mistake.detail) for mistake in evaluation.mistakes()] == [
        ("evidence", "kitchen", "cook"),
        ("missed", "kitchen", "grill fish"),
        ("spurious", "kitchen", "ovens"),
        ("act", None, "thanks"),
        ("answer", "no", "yes"),
        ("answer", "yes", None),
    ]
