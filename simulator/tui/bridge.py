"""Where the two tabs meet: speech that the Replay tab recognises becomes a customer's turn."""

from __future__ import annotations

import asyncio
from typing import TYPE_CHECKING, NamedTuple

from textual import on, work

from simulator.dialogue import pointing
from simulator.dialogue.conversation import Conversation
from simulator.dialogue.draft import Ledger
from simulator.dialogue.turn import Turn
from simulator.dialogue.wording.conditions import ConditionWords
from simulator.errors import UserError
from simulator.language import Language
from simulator.listings.database import Listings
from simulator.tui.labels import Labels
from simulator.tui.replay.customer_speech import Answer, Spoken
from simulator.tui.replay.marks import MARKED, MUTED, text
from simulator.tui.replay.pane import ReplayPane
from simulator.tui.widgets.styles import Painter
from simulator.understanding.tagging import Model
from simulator.understanding.values.references import read_pointers

if TYPE_CHECKING:
    from simulator.tui.app import SasshiApp

_SECONDS_BETWEEN_LOOKS = 0.05


class Exchange(NamedTuple):
    spoken: Spoken
    #: The conversation's length before it.
    position: int
    #: The name of the home that the agent was told that "it" means.
    home: str | None = None
    #: Why the agent could not take it.
    error: str | None = None


class RecordedConversation:
    """The agent's side of a recorded dialogue. It keeps its turns for as long as the speech before them is the same."""

    def __init__(self, model: Model, listings: Listings, language: Language) -> None:
        self.setting = model, listings, language
        self.conversation = Conversation(model, listings, language)
        self.exchanges: list[Exchange] = []

    def keep_only(self, turns: tuple[Spoken, ...]) -> None:
        """Goes back to before the first turn that is now heard differently."""
        for at, (exchange, spoken) in enumerate(zip(self.exchanges, turns, strict=False)):
            if exchange.spoken != spoken:
                self.conversation = Conversation(*self.setting, turns=self.conversation.turns[: exchange.position])
                del self.exchanges[at:]
                return

    def hear(self, spoken: Spoken) -> None:
        conversation, home = self.conversation, self._home(spoken)
        name = conversation.home_words.name(conversation.listings.home(home)) if home else None
        exchange = Exchange(spoken, len(conversation.turns), name)
        try:
            conversation.say(spoken.text, home=home, doubtful=spoken.doubtful)
        except UserError as error:
            exchange = exchange._replace(error=str(error))
        self.exchanges.append(exchange)

    def _home(self, spoken: Spoken) -> int | None:
        """ "The second one" is the second of the homes that were on show when those words were said."""
        if spoken.antecedent is None:
            return None
        conversation, language = self.conversation, self.setting[2]
        pointers = read_pointers(spoken.antecedent, conversation.listings.market.places, language)
        then = conversation.states[self.exchanges[-spoken.ago].position - 1] if spoken.ago else conversation.state
        for state in (then, conversation.state):
            if len(homes := pointing.meant(Ledger(state, language, "", conversation.matches), pointers)) == 1:
                return homes[0]
        return None


class BridgedReplay(ReplayPane):
    """Has a conversation of its own, so that a recording never writes into the user's."""

    app: SasshiApp
    _recorded: RecordedConversation | None = None

    def on_mount(self) -> None:
        self.app.theme_changed_signal.subscribe(self, lambda _: self._show_afresh())

    def on_show(self) -> None:
        # The model may have been changed on the other tab.
        self._show_afresh()

    @on(ReplayPane.Heard)
    def _take_as_turns(self, event: ReplayPane.Heard) -> None:
        self._answer_last(event.turns, event.language)

    @work(exclusive=True, group="agent")
    async def _answer_last(self, turns: tuple[Spoken, ...], language: Language) -> None:
        while (sitting := self.app.dialogue.sitting) is None:
            await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
        setting = sitting.conversation.model, sitting.conversation.listings, language
        if self._recorded is None or self._recorded.setting != setting:
            self._recorded = RecordedConversation(*setting)
        recorded = self._recorded
        recorded.keep_only(turns)
        for spoken in turns[len(recorded.exchanges) :]:
            recorded.hear(spoken)
            await asyncio.sleep(0)  # Keys are answered while the agent catches up after a jump.
        exchange = recorded.exchanges[len(turns) - 1]
        if exchange.error:
            self.show_agent(turns, text(exchange.error))
        else:
            painter = Painter(ConditionWords(setting[1].market, language), self.app.current_theme.dark)
            before, turn = recorded.conversation.turns[exchange.position - 1 :][:2]
            self.show_agent(turns, _answer(exchange, before, turn, painter, self._say))


def _answer(exchange: Exchange, before: Turn, turn: Turn, painter: Painter, say: Labels) -> Answer:
    spoken, found = exchange.spoken, turn.reading.own_conditions if turn.reading else ()
    if spoken.doubtful:
        note = text(say("too_unsure"), MARKED)
    elif exchange.home:
        note = text(say("about_home", home=exchange.home), MARKED)
    else:
        note = painter.chips(found)
    heard = text(say("it_hears"), MUTED) + painter.evidence(spoken.text, found)
    return Answer(text(say("it_said") + before.prompt), heard, note, text(say("it_replies"), MUTED) + turn.reply)
