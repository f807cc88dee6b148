"""Examples as tensors for the RCNN: a batch of its own for each pair of networks."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from sklearn.preprocessing import MultiLabelBinarizer
from torch import Tensor

from simulator.training.paper.linear import field_truth
from simulator.understanding.corpus import Example
from simulator.understanding.models.rcnn import PADDING, TURN, Vectors
from simulator.understanding.models.words import words_of

POSITIVES, NEGATIVES = 4, 12
#: Of a longer chunk, the last words are learnt from.
_LONGEST = 128
_STEPS_SORTED_TOGETHER = 10


class Batch(NamedTuple):
    #: (pair, word, chunk, dimension)
    inputs: Tensor
    #: (pair, word, chunk, 1): 1 for a word, 0 for padding and the change of turn.
    selectable: Tensor
    #: (pair, chunk)
    truth: Tensor


class Sampler:
    """Most fields are rare, so each pair gets its positives often, and those negatives that resemble them."""

    def __init__(self, examples: Sequence[Example], fields: Sequence[str], vectors: Vectors) -> None:
        sequences = [vectors.rows(words_of(example.chunk))[-_LONGEST:] for example in examples]
        self._lengths = torch.tensor([len(rows) for rows in sequences])
        self._rows = torch.tensor([[PADDING] * (_LONGEST - len(rows)) + rows for rows in sequences])
        self._vectors = torch.from_numpy(vectors.matrix())
        truths = [field_truth(example, fields) for example in examples]
        self._positive = torch.tensor([[truth.get(field) is True for truth in truths] for field in fields]).float()
        negative = torch.tensor([[truth.get(field) is False for truth in truths] for field in fields])
        appeal = negative * _resemblance(sequences, self._positive)
        # A field that every chunk has is left with positives alone.
        self._negative = torch.where(negative.any(1, keepdim=True), appeal, self._positive)

    def batches(self, steps: int) -> Iterator[Batch]:
        """Drawn by torch's generator. Each holds chunks of like length, so that little of it is padding."""
        for first in range(0, steps, _STEPS_SORTED_TOGETHER):
            count = min(_STEPS_SORTED_TOGETHER, steps - first)
            drawn = [self._draw(self._positive, count, POSITIVES), self._draw(self._negative, count, NEGATIVES)]
            pool = torch.cat(drawn, dim=2)
            for step in torch.randperm(count):
                yield self.batch(pool[:, step])

    def batch(self, chunks: Tensor) -> Batch:
        """Given which chunks each pair gets, as (pair, chunk)."""
        # One very long chunk would slow the whole batch, so it loses its beginning.
        length = int(self._lengths[chunks].float().quantile(0.95, interpolation="higher"))
        rows = self._rows[:, -length:][chunks].transpose(1, 2)
        selectable = ((rows != PADDING) & (rows != TURN)).float().unsqueeze(-1)
        return Batch(torch.embedding(self._vectors, rows), selectable, self._positive.gather(1, chunks))

    def _draw(self, weights: Tensor, steps: int, size: int) -> Tensor:
        drawn = torch.multinomial(weights, steps * size, replacement=True)
        return drawn.gather(1, self._lengths[drawn].argsort(dim=1, stable=True)).view(len(weights), steps, size)


def _resemblance(sequences: list[list[int]], positive: Tensor) -> Tensor:
    """For each field and chunk: how often the chunk's most telling word goes with the field, plus the mean of that."""
    has_word = MultiLabelBinarizer(sparse_output=True).fit_transform(sequences).astype(np.float32)
    shares = (has_word.T @ positive.numpy().T) / (np.asarray(has_word.sum(axis=0)).T + 3)
    telling = np.maximum.reduceat(shares[has_word.indices], has_word.indptr[:-1]).T
    return torch.from_numpy(telling + 0.5 * telling.mean(axis=1, keepdims=True))
