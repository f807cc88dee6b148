"""The agent's turn while it is being made."""

from simulator.anaphora.resolver import Candidate
from simulator.dialogue.acts import Act, Ask
from simulator.dialogue.events import Asked, Began, Change, Event, Question
from simulator.dialogue.matches import Matches
from simulator.dialogue.state import State
from simulator.language import Language


class Ledger:
    """The tracker's side of a turn. It records events, and `state` follows them as they come."""

    def __init__(self, state: State, language: Language, utterance: str, matches: Matches) -> None:
        self.before = self.state = state
        self.utterance, self.matches, self.listings = utterance, matches, matches.listings
        self.events: list[Event] = []
        #: What the tracker found that the customer should hear of, such as a place that the listings lack.
        self.notices: list[Act] = []
        #: Loosenings that were hinted at and not plainly asked for.
        self.offers: list[Change] = []
        #: Topics that must be asked before something that was said can be used.
        self.follow_ups: list[str] = []
        #: The homes that the last reference might have meant.
        self.candidates: list[Candidate] = []
        self.record(Began(language))

    def record(self, *events: Event) -> None:
        self.events += events
        self.state = self.state.after(events)

    @property
    def search_changed(self) -> bool:
        return self.state.search != self.before.search


class Draft:
    """The policy's side of a turn: the acts so far, and the question that it will end with."""

    def __init__(self, ledger: Ledger) -> None:
        self.ledger, self.listings, self.before = ledger, ledger.listings, ledger.before
        self.acts: list[Act] = []
        self.question: Ask | None = None
        #: Whether homes are to be presented, and whether the turn is to end with no question of the agent's own.
        self.should_present = self.should_rest = False
        #: Whether the customer is stopping, and whether they are still asking things, which makes no choice plain.
        self.should_sum_up = self.has_doubts = False
        #: Whether they must ask someone before they can name a day.
        self.is_undecided = False

    @property
    def state(self) -> State:
        return self.ledger.state

    def record(self, *events: Event) -> None:
        self.ledger.record(*events)

    def do(self, *acts: Act) -> None:
        self.acts += [act for act in acts if act not in self.acts]

    def ask(self, question: Question | Ask) -> bool:
        """A turn has one question, the first that is offered, and none is asked a third time."""
        act = question if isinstance(question, Ask) else Ask(question)
        if self.question or not self.state.may_ask(act.question):
            return False
        self.question = act
        return True

    def finish(self, *, counts: bool = True) -> tuple[Act, ...]:
        self.record(Asked(self.question.question if self.question else None, counts))
        return (*self.acts, *filter(None, [self.question]))
