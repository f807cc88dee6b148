"""How far a figure can be trusted, and whether two methods really differ. Utterances count as independent."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import comb, sqrt

import numpy as np

from simulator.speech.replay.scoring import macro_f

Interval = tuple[float, float]
#: For intervals of 95%.
_Z, _PERCENTILES = 1.96, (2.5, 97.5)
_RESAMPLES = 1000


def share_interval(hits: int, count: int) -> Interval | None:
    """Wilson's, which holds for few cases and for shares near 1."""
    if not count:
        return None
    centre, spread = hits + _Z**2 / 2, _Z * sqrt(hits * (count - hits) / count + _Z**2 / 4)
    return max((centre - spread) / (count + _Z**2), 0.0), min((centre + spread) / (count + _Z**2), 1.0)


def f_interval(confusions: Mapping[tuple[str, str], int]) -> Interval | None:
    """By the bootstrap, with a fixed seed."""
    cells = sorted(confusions)
    if not (total := sum(confusions.values())):
        return None
    draws = np.random.default_rng(0).multinomial(total, [confusions[cell] / total for cell in cells], _RESAMPLES)
    scores = [macro_f(dict(zip(cells, draw, strict=True))) or 0.0 for draw in draws.tolist()]
    low, high = np.percentile(scores, _PERCENTILES)
    return float(low), float(high)


@dataclass
class Disagreements:
    """The cases that only one of the methods gets right."""

    only_paper: int = 0
    only_refined: int = 0

    def add(self, *, paper: bool, refined: bool) -> None:
        self.only_paper += paper and not refined
        self.only_refined += refined and not paper

    @property
    def p(self) -> float:
        """McNemar's exact test, two-sided: the chance of so uneven a split if the methods were as good."""
        count, fewer = self.only_paper + self.only_refined, min(self.only_paper, self.only_refined)
        return min(2 * sum(comb(count, some) for some in range(fewer + 1)) / (1 << count), 1.0)

    def as_json(self) -> dict[str, float]:
        return {"only_paper": self.only_paper, "only_refined": self.only_refined, "p": self.p}
