"""The settings of resolution: one at a time, each takes the value on its grid that serves the true antecedents best."""

from collections.abc import Callable, Mapping, Sequence
from math import log

from simulator.speech.logs.opening import OpenLog
from simulator.speech.method import Method
from simulator.speech.replay.scoring import same_noun
from simulator.speech.replay.steps import Step
from simulator.speech.resolution.history import Resolution, resolve_anaphor

Grids = Mapping[str, Sequence[float]]
_PENALTIES = (0.02, 0.05, 0.1, 0.2, 0.35, 0.5, 0.7, 1.0)
#: The grids are narrower than the tuning part alone would ask. Logs from elsewhere have weaker generalists, which need
#: the medium recognizer, and cases that it lacks: so α is at least 0.5, a move always counts, and no penalty is 0.
REFINED_GRIDS: Grids = {
    "alpha": (0.5, 0.75, 1.0, 1.4),
    "speaker_change": _PENALTIES[2:],
    "location_change": _PENALTIES[2:-1],
    "carried": (0.1, 0.2, 0.35, 0.5, 0.75, 1.0),
    "confidence_power": (0.0, 0.25, 0.5, 1.0),
    "belief_power": (0.5, 0.75, 1.0, 1.25, 1.5),
    **dict.fromkeys(("unknown", "disagrees", "oblique", "landmark", "later"), _PENALTIES),
    **dict.fromkeys(("unfit", "other_role"), (0.005, 0.01, *_PENALTIES)),
    "decay": (0.5, 0.75, 1.0, 1.25, 1.5, 1.75, 2.0, 2.5),
    "repeats": (0.0, 0.25, 0.5, 1.0),
}
#: What the paper leaves unstated or illegible. β is 1.5, as only its ratio to α matters, and α is small beside it.
PAPER_GRIDS: Grids = {
    "medium_gate": (0.26, 0.4, 0.5, 0.6, 0.7, 0.8, 1.01),
    "alpha": (0.1, 0.2, 0.3, 0.4, 0.5),
    "carried": (0.1, 0.2, 0.35, 0.5, 0.75),
}
_ROUNDS = 8
#: The winner takes all, so scores are sharpened before they are read as shares.
_SHARPNESS = 1.5
_FLOOR = 0.02


def fit_refined(logs: Sequence[OpenLog], method: Method) -> Method:
    """By the true antecedent's share of the scores, which is smoother than accuracy and so fits less noise."""
    steps = _steps(logs, method)

    def merit(trial: Method) -> float:
        return sum(_log_share(*pair) for pair in _resolve(steps, trial))

    # A quick decay with few repeats and a slow one with many are separate peaks, so the climb starts near each.
    starts = (
        method.turned("decay", decay).turned("repeats", repeats) for decay in (1.0, 2.0) for repeats in (0.0, 1.0)
    )
    return max((_climb(start, REFINED_GRIDS, merit) for start in starts), key=merit)


def fit_paper(logs: Sequence[OpenLog], method: Method) -> Method:
    """By accuracy itself, to give the paper's method its best showing."""

    def hits(trial: Method) -> float:
        return sum(same_noun(found.antecedent, true) for found, true in _resolve(_steps(logs, trial), trial))

    return _climb(method, PAPER_GRIDS, hits)


def _steps(logs: Sequence[OpenLog], method: Method) -> list[Step]:
    return [step for opened in logs for step in opened.steps(method) if isinstance(step, Step) and step.resolutions]


def _resolve(steps: Sequence[Step], method: Method) -> list[tuple[Resolution, str]]:
    """Resolves the steps again, keeping their selection and nouns. Each resolution comes with its truth."""
    judged = []
    for step in steps:
        truth = step.utterance.truth.antecedents if step.utterance.truth else {}
        step.turn.resolved.clear()
        step.turn.method = method
        for anaphor, _ in step.resolutions:
            resolution = resolve_anaphor(anaphor, step.turn, step.earlier, method)
            if resolution.antecedent:
                step.turn.carry(anaphor.slot, resolution.antecedent)
            if anaphor.slot in truth:
                judged.append((resolution, truth[anaphor.slot]))
    return judged


def _log_share(resolution: Resolution, true: str) -> float:
    shares = [(candidate.score**_SHARPNESS, same_noun(candidate.word, true)) for candidate in resolution.candidates]
    return log(_FLOOR + sum(share for share, right in shares if right) / (sum(share for share, _ in shares) or 1))


def _climb(method: Method, grids: Grids, merit: Callable[[Method], float]) -> Method:
    for _ in range(_ROUNDS):
        before = method
        # In the grids' order, which leaves the shape of the decay until the rest has settled.
        for name, grid in grids.items():
            method = max((method.turned(name, value) for value in grid), key=merit)
        if method == before:
            break
    return method
