"""Training the paper's SVM."""

from collections.abc import Sequence

import msgspec

from simulator.training.corpus.loading import development_split
from simulator.training.evaluation.measures import Overlap, true_positions, word_f
from simulator.training.job import Job
from simulator.training.paper.linear import Case, field_truth, fit, marked_fields, train_conversational
from simulator.understanding.corpus import Example
from simulator.understanding.models.linear import Linear
from simulator.understanding.models.svm import BagClassifier, Settings
from simulator.understanding.models.words import Words, words_of


def train(job: Job) -> None:
    words = [words_of(example.chunk) for example in job.examples]
    job.report(1, 4)
    settings = _tuned(job) if job.tune else Settings()
    (job.folder / "settings.json").write_bytes(msgspec.json.encode(settings))
    job.report(2, 4)
    _fit_fields(job.examples, words, marked_fields(job.examples), job.seed).save(job.folder / "fields.npz")
    job.report(3, 4)
    train_conversational(job.examples, words, job.folder, job.seed)
    job.report(4, 4)


def _fit_fields(examples: Sequence[Example], words: Sequence[Words], fields: list[str], seed: int) -> Linear:
    return fit([Case(said.bag, field_truth(e, fields)) for e, said in zip(examples, words, strict=True)], seed)


def _tuned(job: Job) -> Settings:
    """The threshold with the best word F on the development set; of equals, the nearest to the paper's."""
    field, (rest, development) = development_split(job.examples, job.seed)
    classifier = BagClassifier(_fit_fields(rest, [words_of(e.chunk) for e in rest], [field], job.seed))
    cases = [(said := words_of(e.chunk), true_positions(e, said, field)) for e in development]
    cases = [(said, true) for said, true in cases if classifier.judge(said, None).margins[0] > 0]

    def merit(threshold: float) -> tuple[float, float]:
        overlaps = [Overlap(true, frozenset(classifier.judge(said, threshold).evidence(0))) for said, true in cases]
        return word_f(overlaps) or 0, -abs(threshold - Settings().threshold)

    return Settings(max((hundredths / 100 for hundredths in range(100)), key=merit))
