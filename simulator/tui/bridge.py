"""Where the two tabs meet: speech that the Replay tab recognises becomes a customer's turn."""

from __future__ import annotations

from typing import TYPE_CHECKING

from textual import on
from textual.content import Content

from simulator.dialogue.wording.conditions import ConditionWords
from simulator.errors import UserError
from simulator.tui.replay.pane import ReplayPane
from simulator.tui.widgets.styles import MUTED, Painter

if TYPE_CHECKING:
    from simulator.dialogue.conversation import Conversation
    from simulator.tui.app import SasshiApp


class BridgedReplay(ReplayPane):
    """Has a conversation of its own, so that a recording never writes into the user's."""

    app: SasshiApp
    _conversation: Conversation | None = None

    @on(ReplayPane.Heard)
    def _take_as_turn(self, event: ReplayPane.Heard) -> None:
        if (sitting := self.app.dialogue.sitting) is None:
            return
        if event.opens_dialogue or self._conversation is None:
            self._conversation = sitting.anew(event.language).conversation
        try:
            turn = self._conversation.say(event.text)
        except UserError as error:
            self.show_agent(Content.styled(str(error), MUTED))
            return
        market = self._conversation.shortlist.listings.market
        painter = Painter(ConditionWords(market, event.language), self.app.current_theme.dark)
        found = turn.reading.own_conditions if turn.reading else ()
        said = Content.assemble(painter.evidence(event.text, found), "  ", painter.chips(found))
        self.show_agent(Content.assemble(said, "\n", turn.reply))
