"""Ranking what "it" may stand for. A score is the product of named factors, so that it can be shown."""

from collections.abc import Iterable
from functools import cache
from math import prod

import msgspec

from simulator.paths import bundled


class Mention(msgspec.Struct, frozen=True):
    """One hearing of a word in an earlier utterance."""

    word: str
    #: 1 is the previous utterance.
    distance: int
    confidence: float = 1.0
    #: The caller's own multipliers, such as {"position": 0.02}. A factor of 0 rules the mention out.
    factors: dict[str, float] = {}
    #: How often the speaker, and the location, have changed since.
    speaker_changes: int = 0
    location_changes: int = 0
    #: Whether the medium recognizer heard it (the paper's log 1), rather than the selected one (log 2).
    medium: bool = False


class Candidate(msgspec.Struct, frozen=True):
    word: str
    score: float
    #: Their product is the score.
    factors: dict[str, float]
    #: Of its best mention.
    distance: int = 1


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The defaults are the paper's: (α·log 1 + β·log 2) × 1/distance² × 0.1^changes, and the best mention wins."""

    alpha: float = 0.5
    beta: float = 1.5
    window: int = 10
    #: The power of the distance that divides a score.
    decay: float = 2.0
    speaker_change: float = 0.1
    location_change: float = 0.1
    #: The share that a word's other mentions add to its best one. At 1, mentions are summed.
    repeats: float = 0.0


class _Fitted(msgspec.Struct):
    resolver: Settings


@cache
def refined_settings() -> Settings:
    return msgspec.toml.decode(bundled("ogss", "refined.toml").read_bytes(), type=_Fitted).resolver


def resolve(mentions: Iterable[Mention], settings: Settings | None = None) -> list[Candidate]:
    """Each word in the window, the best first; ties keep the order given. The default settings are `refined`'s."""
    settings = settings or refined_settings()
    heard: dict[str, dict[int, list[Mention]]] = {}
    for mention in mentions:
        if mention.distance <= settings.window:
            heard.setdefault(mention.word, {}).setdefault(mention.distance, []).append(mention)
    candidates = []
    for utterances in heard.values():
        scored = [_score(together, settings) for together in utterances.values()]
        best = max(scored, key=lambda candidate: candidate.score)
        if best.score <= 0:
            continue
        if settings.repeats and len(scored) > 1:
            gain = 1 + settings.repeats * (sum(candidate.score for candidate in scored) / best.score - 1)
            best = Candidate(best.word, best.score * gain, {**best.factors, "repeats": gain}, best.distance)
        candidates.append(best)
    return sorted(candidates, key=lambda candidate: -candidate.score)


def _score(together: list[Mention], settings: Settings) -> Candidate:
    """A word in one utterance, where each log counts once. The named factors are those of the stronger hearing."""
    logs: dict[bool, tuple[float, float, Mention]] = {}
    for mention in together:
        weighted = (settings.alpha if mention.medium else settings.beta) * mention.confidence
        strength = weighted * prod(mention.factors.values())
        if mention.medium not in logs or strength > logs[mention.medium][0]:
            logs[mention.medium] = strength, weighted, mention
    mention = max(logs.values(), key=lambda log: log[0])[2]
    factors = {
        "confidence": sum(weighted for _, weighted, _ in logs.values()),
        "distance": max(mention.distance, 1) ** -settings.decay,
    }
    if mention.speaker_changes or mention.location_changes:
        factors["situation"] = (
            settings.speaker_change**mention.speaker_changes * settings.location_change**mention.location_changes
        )
    for name, factor in mention.factors.items():
        factors[name] = factors.get(name, 1.0) * factor
    return Candidate(mention.word, prod(factors.values()), factors, mention.distance)
