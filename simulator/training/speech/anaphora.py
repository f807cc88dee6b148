"""The settings of resolution: one at a time, each takes the value on its grid that serves the true antecedents best."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from math import log

from simulator.speech.logs.opening import OpenLog
from simulator.speech.method import Method
from simulator.speech.replay.scoring import filler_of, same_noun
from simulator.speech.replay.steps import Step
from simulator.speech.resolution.history import Resolution, resolve_turn

Grids = Mapping[str, Sequence[float]]
_PENALTIES = (0.02, 0.05, 0.1, 0.2, 0.35, 0.5, 0.7, 1.0)
#: The grids are narrower than the tuning part alone would ask. Logs from elsewhere have weaker generalists, which need
#: the medium recognizer, and cases that it lacks: so α is at least 0.5, a move and a followed pronoun always count, and no penalty is 0.
REFINED_GRIDS: Grids = {
    "alpha": (0.5, 0.75, 1.0, 1.4),
    "speaker_change": _PENALTIES[2:],
    "location_change": _PENALTIES[2:-1],
    "carried": (0.1, 0.2, 0.35, 0.5, 0.75, 1.0),
    "confidence_power": (0.0, 0.25, 0.5, 1.0),
    "belief_power": (0.5, 0.75, 1.0, 1.25, 1.5),
    "same_utterance": (1.0, 1.5, 2.0, 3.0, 5.0, 8.0),
    "unknown": (0.005, 0.01, *_PENALTIES),
    **dict.fromkeys(("disagrees", "number", "oblique", "landmark", "later"), _PENALTIES),
    "followed": _PENALTIES[4:],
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
_PRICE_OF_A_MOVE = 1.0


def fit_refined(logs: Sequence[OpenLog], method: Method, *, loyal: bool) -> Method:
    """By the true antecedent's share of the scores, which is smoother than accuracy and so fits less noise.

    With `loyal`, a setting moves only for a clear gain.
    """
    steps = _steps(logs, method)

    def merit(trial: Method) -> float:
        moved = sum(trial.dial(name) != method.dial(name) for name in REFINED_GRIDS)
        return sum(_log_share(*pair) for pair in _resolve(steps, trial)) - loyal * _PRICE_OF_A_MOVE * moved

    return _climb(method, REFINED_GRIDS, merit)


def fit_paper(logs: Sequence[OpenLog], method: Method) -> Method:
    """By accuracy itself, to give the paper's method its best showing."""

    def hits(trial: Method) -> float:
        truths = ((step, step.utterance.truth) for step in _steps(logs, trial))
        return sum(
            same_noun(filler_of(step, slot), noun)
            for step, truth in truths
            if truth
            for slot, noun in truth.antecedents.items()
        )

    return _climb(method, PAPER_GRIDS, hits)


def _steps(logs: Sequence[OpenLog], method: Method) -> list[Step]:
    return [step for opened in logs for step in opened.steps(method) if isinstance(step, Step) and step.resolutions]


def _resolve(steps: Sequence[Step], method: Method) -> Iterator[tuple[Resolution, str]]:
    """Resolves the steps again, keeping their selection and nouns. Each resolution comes with its truth."""
    for step in steps:
        truth = dict(step.utterance.truth.antecedents) if step.utterance.truth else {}
        step.turn.method = method
        for resolution in resolve_turn(step.turn, step.earlier, method, is_order=True):
            if noun := truth.pop(resolution.anaphor.slot, None):
                yield resolution, noun


def _log_share(resolution: Resolution, true: str) -> float:
    shares = [(candidate.score**_SHARPNESS, same_noun(candidate.word, true)) for candidate in resolution.candidates]
    return log(_FLOOR + sum(share for share, right in shares if right) / (sum(share for share, _ in shares) or 1))


def _climb(method: Method, grids: Grids, merit: Callable[[Method], float]) -> Method:
    """Each setting steps along its grid for as long as that gains."""
    best = merit(method)
    for _ in range(_ROUNDS):
        before = method
        # In the grids' order, which leaves the shape of the decay until the rest has settled.
        for name, grid in grids.items():
            now = method.dial(name)
            for side in ([value for value in grid if value > now], [value for value in grid[::-1] if value < now]):
                for value in side:
                    if (gained := merit(trial := method.turned(name, value))) < best:
                        break
                    if gained > best:
                        method, best = trial, gained
        if method == before:
            break
    return method
