"""One exchange, as it is shown and saved."""

import msgspec

from simulator.anaphora.resolver import Candidate
from simulator.dialogue.acts import Act, Present, homes_in
from simulator.dialogue.events import Event
from simulator.understanding.reading import Reading


class Turn(msgspec.Struct, frozen=True, omit_defaults=True):
    """The greeting, and a change made by mouse or key, have no customer's text."""

    reply: str
    events: tuple[Event, ...]
    #: How many homes matched afterwards.
    matches: int
    customer: str | None = None
    #: The agent's words that the customer's text was read against, and those that the next will be.
    agent: str = ""
    prompt: str = ""
    reading: Reading | None = None
    acts: tuple[Act, ...] = ()
    #: The homes that a reference might have meant, best first.
    candidates: tuple[Candidate, ...] = ()

    @property
    def homes(self) -> list[int]:
        """Those that the reply lists, in order, and then those that it speaks of."""
        listed_first = sorted(self.acts, key=lambda act: not isinstance(act, Present))
        return list(dict.fromkeys(home for act in listed_first for home in homes_in(act)))
