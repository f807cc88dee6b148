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
from simulator.understanding.models.words import words_of

# The paper gives neither. These had the best F on held-out chunks, in which each field is rare.
_COST, _POSITIVE_WEIGHT = 0.3, 3.0


def train(job: Job) -> None:
    words = [words_of(example.chunk) for example in job.examples]
    job.report(1, 4)
    # Our agent says back what it has been told, which in one bag would teach that "live alone" implies nothing.
    settings = _tuned(job) if job.tune else Settings(by_speaker=True)
    (job.folder / "settings.json").write_bytes(msgspec.json.encode(settings))
    job.report(2, 4)
    bags = [settings.bag(said) for said in words]
    _fit_fields(job.examples, bags, marked_fields(job.examples), job.seed).save(job.folder / "fields.npz")
    job.report(3, 4)
    train_conversational(job.examples, words, job.folder, job.seed)
    job.report(4, 4)


def _fit_fields(examples: Sequence[Example], bags: Sequence[list[str]], fields: list[str], seed: int) -> Linear:
    cases = [Case(bag, field_truth(example, fields)) for example, bag in zip(examples, bags, strict=True)]
    return fit(cases, seed, _COST, _POSITIVE_WEIGHT)


def _tuned(job: Job) -> Settings:
    """The threshold with the best word F on the development set; of equals, the nearest to the paper's."""
    field, (rest, development) = development_split(job.examples, job.seed)
    classifier = BagClassifier(_fit_fields(rest, [words_of(e.chunk).bag for e in rest], [field], job.seed))
    cases = [(said := words_of(e.chunk), true_positions(e, said, field)) for e in development]
    cases = [(said, true) for said, true in cases if classifier.judge(said.bag, None).margins[0] > 0]

    def merit(threshold: float) -> tuple[float, float]:
        overlaps = [Overlap(true, frozenset(classifier.judge(said.bag, threshold).evidence(0))) for said, true in cases]
        return word_f(overlaps) or 0, -abs(threshold - Settings().threshold)

    return Settings(max((hundredths / 100 for hundredths in range(100)), key=merit))
