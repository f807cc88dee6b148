"""One dialogue between a simulated customer and the agent, and how it came out."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from simulator.customers.customer import Customer
from simulator.customers.goal import Mind
from simulator.customers.impression import Impression
from simulator.customers.profile import Profile
from simulator.dialogue.conversation import Conversation
from simulator.dialogue.state import State
from simulator.dialogue.turn import Turn
from simulator.dialogue.wording.conditions import ConditionWords
from simulator.errors import UserError
from simulator.language import Language
from simulator.listings.database import Listings
from simulator.understanding.tagging import Model

MOST_TURNS = 20
#: The same question this often, with the search just as it was, is a loop.
LOOP = 3


@dataclass(frozen=True)
class Outcome:
    profile: str
    language: Language
    seed: int
    #: Why it was no success.
    failure: str | None
    turns: int
    turned_down: int
    #: Requests about homes that the agent did not serve.
    unserved: int
    inferences_right: int
    inferences_wrong: int
    loops: int
    empty_turns: int
    #: The agent's lines and the customer's by turns, the agent's first.
    lines: tuple[str, ...]

    @property
    def is_flawless(self) -> bool:
        return not (self.failure or self.unserved or self.loops or self.empty_turns)


def converse(
    profile: Profile, language: Language, seed: int, model: Model, listings: Listings, *, inference: bool = True
) -> Outcome:
    conversation = Conversation(model, listings, language, inference=inference)
    customer = Customer(profile, language, listings, seed)
    lines, refusal = [conversation.turns[0].reply], None
    while len(conversation.turns) <= MOST_TURNS and not conversation.state.ended and not refusal:
        if (text := customer.reply(conversation.turns)) is None:
            break
        lines.append(text)
        try:
            lines.append(conversation.say(text).reply)
        except UserError as error:
            refusal = f"the agent refused a turn: {error}"
    right, wrong = _inferences(profile, conversation)
    return Outcome(
        profile=profile.key,
        language=language,
        seed=seed,
        failure=refusal or failure(profile, conversation.state, listings),
        turns=len(lines) // 2,
        turned_down=customer.turned_down,
        unserved=customer.unserved,
        inferences_right=right,
        inferences_wrong=wrong,
        loops=count_loops(conversation.turns, conversation.states),
        empty_turns=sum(not line.strip() for line in lines),
        lines=tuple(lines),
    )


def failure(profile: Profile, state: State, listings: Listings) -> str | None:
    """Success is a home that meets every need: the chosen one, or without a choice one that is to be viewed."""
    homes = [state.chosen] if state.chosen else [viewing.home for viewing in state.viewings]
    if not homes:
        return "it ended with no home or viewing" if state.ended else f"no home or viewing in {MOST_TURNS} turns"
    missed = min(([n for n in profile.needs if not listings.meets(listings.home(home), n)] for home in homes), key=len)
    which = "chosen home" if state.chosen else "home to view"
    return f"the {which} misses: {ConditionWords(listings.market, 'en').describe_all(missed)}" if missed else None


def count_loops(turns: Sequence[Turn], states: Sequence[State]) -> int:
    """Coming back to a question after answering one of the customer's is not going round in circles."""

    def standing(state: State) -> object:
        question = state.question and replace(state.question, raised=0, request=None).key
        return question, frozenset((e.condition.meaning, e.status) for e in state.entries), state.presented

    answered = [s for turn, s in zip(turns, states, strict=True) if not (turn.customer or "").endswith(("?", "？"))]
    return sum(times >= LOOP for times in Counter(standing(state) for state in answered if state.question).values())


def _inferences(profile: Profile, conversation: Conversation) -> tuple[int, int]:
    """How many of the inferences that the agent voiced were true of the customer, and how many were not."""
    mind = Mind(profile, conversation.listings)
    mind.for_now.clear()
    verdicts: dict[object, bool] = {}
    for turn in conversation.turns:
        proposed = Impression(turn.acts).inferred
        for condition in proposed:
            # One that comes back as a mere wish is no new inference.
            verdicts.setdefault(condition.but(strength="must").meaning, mind.judge(condition, proposed) == "right")
    right = sum(verdicts.values())
    return right, len(verdicts) - right
