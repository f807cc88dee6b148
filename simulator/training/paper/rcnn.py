"""Training the paper's RCNN: a generator and an encoder for each field, with no evidence labels."""

from collections.abc import Callable, Sequence
from itertools import product
from math import ceil
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from simulator.training.checkpoint import Checkpoint
from simulator.training.corpus.loading import development_split
from simulator.training.evaluation.measures import Overlap, true_positions, word_f
from simulator.training.job import Job
from simulator.training.paper.linear import marked_fields, train_conversational
from simulator.training.paper.rcnn_data import NEGATIVES, POSITIVES, Batch, Sampler
from simulator.training.paper.vectors import build_vectors
from simulator.understanding.corpus import Example
from simulator.understanding.models.linear import Floats, save_arrays
from simulator.understanding.models.rcnn import Pairs, Vectors
from simulator.understanding.models.rcnn_network import encode, generate, shapes
from simulator.understanding.models.words import words_of

EPOCHS = 15
_MOST_STEPS_AN_EPOCH = 200
_WIDTH, _RATE, _DROPOUT = 32, 4e-3, 0.3
#: The share of training over which the encoder is weaned from seeing every word, and the penalty comes in.
_WEANING = 0.4


class Penalty(NamedTuple):
    """λ1 and λ2. The defaults are the paper's."""

    length: float = 0.021
    breaks: float = 0.003


_PENALTIES_TO_TRY = [Penalty(), *(Penalty(*pair) for pair in product((0.003, 0.01, 0.04), (0.001, 0.003, 0.01)))]


class Network(nn.Module):
    """Independent pairs, each with its own penalty, that are run as one batch."""

    def __init__(self, pairs: int, dimensions: int) -> None:
        super().__init__()
        self.penalties: Tensor
        self.register_buffer("penalties", torch.tensor([Penalty()] * pairs))
        self.weights = nn.ParameterDict()
        for name, (rows, columns) in shapes(dimensions, _WIDTH).items():
            spread = 0 if name.endswith(("bias", "offset")) else 0.5 / rows**0.5
            self.weights[name] = nn.Parameter(spread * torch.randn(1, rows, columns).repeat(pairs, 1, 1))

    def start_from(self, other: "Network", pair: int) -> None:
        with torch.no_grad():
            for own, others in zip(self.state_dict().values(), other.state_dict().values(), strict=True):
                own.copy_(others[pair])

    def arrays(self) -> dict[str, Floats]:
        return {name: weight.detach().numpy() for name, weight in self.weights.items()}

    def cost(self, batch: Batch, weaned: float) -> Tensor:
        """The paper's equation 3, summed over the pairs, once `weaned` has risen from 0 to 1."""
        pairs, _, chunks, dimensions = batch.inputs.shape
        inputs = batch.inputs * functional.dropout(torch.ones(pairs, 1, chunks, dimensions), _DROPOUT)
        weights = dict(self.weights)
        chances = generate(torch, weights, inputs).sigmoid() * batch.selectable
        # A generator that selects nothing before its encoder can read would never hear that it should.
        drawn = torch.bernoulli(torch.lerp(batch.selectable, chances.detach(), weaned))
        # Straight-through: the encoder reads a hard selection, and the gradient goes to its probability.
        logits = encode(torch, weights, inputs, drawn + chances - chances.detach())
        entropy = functional.binary_cross_entropy_with_logits(logits, batch.truth, reduction="none")
        return (entropy + weaned * expected_penalty(chances[..., 0], self.penalties)).mean(1).sum()


def expected_penalty(chances: Tensor, penalties: Tensor) -> Tensor:
    """The paper's Ω as (pair, chunk), averaged over the selections that the chances (pair, word, chunk) give."""
    before = functional.pad(chances, (0, 0, 1, -1))
    breaks = chances * (1 - before) + before * (1 - chances)
    return penalties[:, :1] * chances.sum(1) + penalties[:, 1:] * breaks.sum(1)


class _Trainer:
    def __init__(self, network: Network, sampler: Sampler, steps: int, job: Job) -> None:
        self._network, self._sampler, self._steps, self._seed = network, sampler, steps, job.seed
        self.epochs = job.epochs or EPOCHS
        self.optimizer = torch.optim.AdamW(network.parameters(), betas=(0.9, 0.98), weight_decay=0.1, fused=True)

    def run(self, epoch: int, report: Callable[[float], None]) -> None:
        # Seeded by epoch, so that a resumed run ends where an unbroken one would.
        torch.manual_seed(self._seed * 1000 + epoch)
        for step, batch in enumerate(self._sampler.batches(self._steps)):
            done = (epoch + (step + 1) / self._steps) / self.epochs
            self.optimizer.param_groups[0]["lr"] = _RATE * min(1, 2 * (1 - done) + 0.02)
            self._network.cost(batch, min(1, done / _WEANING)).backward()  # type: ignore[no-untyped-call]
            self.optimizer.step()
            self.optimizer.zero_grad()
            report(done)


def train(job: Job) -> None:
    words = [words_of(example.chunk) for example in job.examples]
    fields, vectors = marked_fields(job.examples), build_vectors(words, job.vectors)
    steps = min(_MOST_STEPS_AN_EPOCH, ceil(len(job.examples) / (POSITIVES + NEGATIVES)))
    network = Network(len(fields), vectors.matrix([0]).shape[1])
    trainer = _Trainer(network, Sampler(job.examples, fields, vectors), steps, job)
    checkpoint = Checkpoint(job, network, trainer.optimizer)
    if not (finished := checkpoint.resume()):
        network.start_from(*_development_run(job, vectors, ceil(steps / 4)))
    for epoch in range(finished, trainer.epochs):
        trainer.run(epoch, lambda done: job.report(50 + round(done * 950), 1000))
        checkpoint.save(epoch + 1)
    facts = {"fields": fields, "penalties": [round(weight, 6) for weight in network.penalties[0].tolist()]}
    # Rounded, the weights compress to half the size.
    rounded = {name: (np.round(array * 512) / 512).astype(np.float16) for name, array in network.arrays().items()}
    save_arrays(job.folder / "network.npz", facts, **rounded)
    vectors.save(job.folder / "vectors.npz")
    train_conversational(job.examples, words, job.folder, job.seed)
    checkpoint.discard()


def _development_run(job: Job, vectors: Vectors, steps: int) -> tuple[Network, int]:
    """The paper trains on one field to choose λ1 and λ2, and starts every field from the pair that did best."""
    field, (rest, development) = development_split(job.examples, job.seed)
    penalties = _PENALTIES_TO_TRY if job.tune else [Penalty()]
    torch.manual_seed(job.seed)
    network = Network(len(penalties), vectors.matrix([0]).shape[1])
    network.penalties = torch.tensor(penalties)
    trainer = _Trainer(network, Sampler(rest, [field] * len(penalties), vectors), steps, job)
    for epoch in range(trainer.epochs):
        trainer.run(epoch, lambda done: job.report(round(done * 50), 1000))
    return network, _best_pair(network, vectors, field, development) if job.tune else 0


def _best_pair(network: Network, vectors: Vectors, field: str, development: Sequence[Example]) -> int:
    """By word F, with a missed field as no evidence: else a pair that seldom finds the field could win."""
    pairs = Pairs(network.arrays(), vectors)
    overlaps: list[list[Overlap]] = [[] for _ in network.penalties]
    for example in development:
        words = words_of(example.chunk)
        (margins, evidence), true = pairs.judge(words), true_positions(example, words, field)
        for pair, margin in enumerate(margins):
            overlaps[pair].append(Overlap(true, frozenset(evidence(pair) if margin > 0 else ())))
    return max(range(len(overlaps)), key=lambda pair: word_f(overlaps[pair]) or 0)
