"""Many seeded dialogues, across cores, and their figures."""

import multiprocessing
import signal
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cache, partial
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

from simulator.customers.episode import Outcome, converse
from simulator.customers.profile import Profile
from simulator.dialogue.wording.conditions import ConditionWords
from simulator.language import LANGUAGES, Language
from simulator.listings.database import Listings, open_listings
from simulator.understanding.models.loading import load_model

_HOMES_CHECKED = 20


@dataclass(frozen=True)
class Agent:
    """What a process needs in order to make the agent for itself."""

    model: str = "neural"
    listings: Path | None = None
    inference: bool = True


class Appointment(NamedTuple):
    profile: Profile
    language: Language
    seed: int


@dataclass(frozen=True)
class Figures:
    dialogues: int
    success: float
    mean_turns: float
    turned_down: int
    unserved: int
    inferences_right: int
    inferences_wrong: int
    #: Of all the inferences; None where there were none.
    wrong_share: float | None
    loops: int
    empty_turns: int

    @classmethod
    def of(cls, outcomes: Sequence[Outcome]) -> "Figures":
        right, wrong = sum(o.inferences_right for o in outcomes), sum(o.inferences_wrong for o in outcomes)
        return cls(
            dialogues=len(outcomes),
            success=round(sum(not outcome.failure for outcome in outcomes) / len(outcomes), 4),
            mean_turns=round(sum(outcome.turns for outcome in outcomes) / len(outcomes), 2),
            turned_down=sum(outcome.turned_down for outcome in outcomes),
            unserved=sum(outcome.unserved for outcome in outcomes),
            inferences_right=right,
            inferences_wrong=wrong,
            wrong_share=round(wrong / (right + wrong), 4) if right + wrong else None,
            loops=sum(outcome.loops for outcome in outcomes),
            empty_turns=sum(outcome.empty_turns for outcome in outcomes),
        )

    def turns_saved(self, baseline: "Figures") -> float:
        """As a share of the baseline's turns. It is negative where these took longer."""
        return round(1 - self.mean_turns / baseline.mean_turns, 4)


def obstacle(profile: Profile, listings: Listings) -> str | None:
    """Why no agent could satisfy this customer from these listings."""
    words = ConditionWords(listings.market, "en")
    if unknown := [need for need in profile.needs if not listings.can_search(need)]:
        return f"the listings cannot be searched by: {words.describe_all(unknown)}"
    # The homes with the fewest unknowns come first.
    homes = listings.search(profile.needs, limit=_HOMES_CHECKED).homes
    if not any(all(listings.meets(home, need) for need in profile.needs) for home in homes):
        return "no home meets all of its needs"
    return None


def schedule(profiles: Sequence[Profile], language: Language | None, dialogues: int, seed: int) -> list[Appointment]:
    """The profiles take turns, in each of their languages. A longer run begins with the dialogues of a shorter."""
    # The language alternates from one profile to the next, so that even a short run has its share of each.
    pairs = [
        (profile, spoken)
        for lap in range(1 if language else len(LANGUAGES))
        for index, profile in enumerate(profiles)
        if (spoken := language or LANGUAGES[(index + lap) % len(LANGUAGES)]) in (language, *profile.languages)
    ]
    turns = enumerate(islice(cycle(pairs), dialogues))
    return [Appointment(*pair, seed * 1_000_000 + index // len(pairs)) for index, pair in turns]


def run(appointments: Sequence[Appointment], agent: Agent, jobs: int = 1) -> Iterator[Outcome]:
    """The outcomes in order, which are the same for any number of jobs."""
    keep = partial(_keep, agent)
    if min(jobs, len(appointments)) <= 1:
        yield from map(keep, appointments)
        return
    context = multiprocessing.get_context("spawn")
    pool = ProcessPoolExecutor(min(jobs, len(appointments)), context, initializer=_leave_interrupts_to_parent)
    try:
        yield from pool.map(keep, appointments)
    finally:
        pool.shutdown(cancel_futures=True)


def save_transcript(outcome: Outcome, folder: Path) -> Path:
    folder.mkdir(exist_ok=True)
    path = folder / f"{outcome.profile}.{outcome.language}.{outcome.seed}.txt"
    verdict = f"Failed: {outcome.failure}" if outcome.failure else "Succeeded"
    flaws = f"Unserved: {outcome.unserved}. Loops: {outcome.loops}. Empty turns: {outcome.empty_turns}."
    head = f"{verdict}. Turns: {outcome.turns}. Wrong inferences: {outcome.inferences_wrong}. {flaws}\n"
    lines = [
        f"{speaker:<10}" + line.replace("\n", "\n" + " " * 10)
        for speaker, line in zip(cycle(["Agent", "Customer"]), outcome.lines)
    ]
    path.write_text("\n".join([head, *lines, ""]), encoding="utf-8")
    return path


def _keep(agent: Agent, appointment: Appointment) -> Outcome:
    return converse(*appointment, load_model(agent.model), _listings(agent.listings), inference=agent.inference)


_listings = cache(open_listings)


def _leave_interrupts_to_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
