"""The Dialogue tab: it passes text to the conversation, and shows what comes back."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from textual import on
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.message import Message
from textual.widgets import Input, OptionList

from simulator.dialogue.turn import Turn
from simulator.dialogue.wording.conditions import ConditionWords
from simulator.dialogue.wording.homes import home_words
from simulator.errors import UserError
from simulator.language import Language
from simulator.tui.dialogue import views
from simulator.tui.dialogue.composer import Composer
from simulator.tui.dialogue.customer_bar import CustomerBar
from simulator.tui.dialogue.panels import ConditionsPanel, HomesPanel, TurnPanel
from simulator.tui.dialogue.transcript import Transcript
from simulator.tui.labels import Labels
from simulator.tui.widgets.styles import Painter
from simulator.understanding.models.loading import MODEL_KINDS, load_model
from simulator.understanding.tagging import Chunk

if TYPE_CHECKING:
    from simulator.dialogue.conversation import Conversation
    from simulator.saving.saved_conversation import SavedConversation

_PREVIEW_DELAY = 0.12


class DialoguePane(Horizontal):
    class Shown(Message):
        """The conversation has moved on, and may have changed its language."""

    def __init__(self, language: Language) -> None:
        super().__init__(id="dialogue")
        self.language = language
        self.sitting: SavedConversation | None = None
        self.transcript, self.composer, self.customer_bar = Transcript(), Composer(), CustomerBar(self)
        self._turn, self._conditions, self._homes = TurnPanel(), ConditionsPanel(), HomesPanel()
        self._examples = OptionList(id="examples")
        self.saving = True
        #: What was entered before the model had loaded.
        self._early: list[str] = []
        self._label()

    def compose(self) -> ComposeResult:
        yield Vertical(self.customer_bar, self.transcript, self._examples, self.composer, id="talk")
        yield Vertical(self._turn, self._conditions, self._homes, id="findings")

    @property
    def conversation(self) -> Conversation:
        assert self.sitting
        return self.sitting.conversation

    @property
    def painter(self) -> Painter:
        words = ConditionWords(self.conversation.listings.market, self.language)
        return Painter(words, self.app.current_theme.dark)

    def begin(self, sitting: SavedConversation) -> None:
        self.sitting = sitting
        self.customer_bar.dismiss_customer()
        self.composer.remember(*(turn.customer for turn in self.conversation.turns if turn.customer))
        self.show()
        early, self._early = self._early, []
        for text in early:
            self.say(text)

    def say(self, text: str) -> Turn | None:
        """Takes the customer's turn, or says why it cannot be one."""
        try:
            return self.take_turn(lambda conversation: conversation.say(text))
        except UserError as error:
            self.notify(str(error), severity="warning", markup=False)
            return None

    def take_turn(self, step: Callable[[Conversation], Turn]) -> Turn | None:
        if self.sitting is None:
            return None
        turn = step(self.conversation)
        if self.saving and (trouble := self.sitting.save()):
            self.notify(trouble, severity="error", markup=False)
        self.show()
        return turn

    def show(self) -> None:
        if self.sitting is None:
            return
        if self.language != self.conversation.state.language:
            self.language = self.conversation.state.language
            self._label()
        self.transcript.show(self.conversation.turns, self.painter)
        self._inspect(len(self.conversation.turns) - 1)
        self.customer_bar.show()
        self._examples.display = not self.customer_bar.display and not any(t.customer for t in self.conversation.turns)
        self.post_message(self.Shown())

    def _label(self) -> None:
        say = Labels("dialogue", self.language)
        self.composer.placeholder = say("placeholder")
        self._examples.border_title = say("try")
        self._examples.set_options(map(Content, say("examples").split("\n")))
        self._turn.border_title, self._conditions.border_title = say("this_turn"), say("looking_for")

    def _inspect(self, index: int) -> None:
        """The panels show the conversation as it stood after this turn."""
        conversation, painter = self.conversation, self.painter
        turn, state = conversation.turns[index], conversation.states[index]
        self._turn.show(turn, index if index < len(conversation.turns) - 1 else None, painter)
        self._conditions.show(state.entries, painter)
        self._homes.show(
            turn.matches,
            conversation.matches.results(state).homes,
            home_words(conversation.listings, state, ()),
            painter,
        )

    @on(Input.Submitted)
    def _submit(self, event: Input.Submitted) -> None:
        if not event.value.strip():
            if not self.customer_bar.step():
                self.notify(Labels("dialogue", self.language)("empty"))
            return
        self.customer_bar.overhear(event.value)
        if self.sitting is None:
            self._early.append(event.value)
        elif self.say(event.value) is None:
            return
        self.composer.remember(event.value)
        self.composer.clear()
        # Now, rather than on the message that follows, so that one frame paints it all.
        self.composer.end_preview()

    @on(Input.Changed)
    def _typed(self, event: Input.Changed) -> None:
        if not event.value.strip():
            self.composer.end_preview()
        elif self.sitting:
            self.customer_bar.pause()
            self.set_timer(_PREVIEW_DELAY, partial(self._preview, event.value))

    def _preview(self, text: str) -> None:
        if text == self.composer.value:
            try:
                self.composer.preview(self.conversation.read(text).own_conditions, self.painter)
            except UserError as error:
                self.composer.border_subtitle = Content.styled(str(error), "$text-warning")

    @on(OptionList.OptionSelected, "#examples")
    async def _try_example(self, event: OptionList.OptionSelected) -> None:
        self.composer.focus().value = str(event.option.prompt)
        await self.composer.action_submit()

    @on(OptionList.OptionSelected, "HomesPanel")
    def _open_home(self, event: OptionList.OptionSelected) -> None:
        words = home_words(self.conversation.listings, self.conversation.states[self.transcript.selected], ())
        self.app.push_screen(views.home_sheet(self._homes.homes[event.option_index], words, self.painter))

    @on(Transcript.Selected)
    def _select(self, event: Transcript.Selected) -> None:
        self._inspect(event.index)

    @on(ConditionsPanel.Removed)
    def _remove(self, event: ConditionsPanel.Removed) -> None:
        if self.conversation.state.entry(event.condition):
            self.take_turn(lambda conversation: conversation.remove(event.condition))
        self.composer.focus()

    def open_query(self) -> None:
        results = self.conversation.matches.results(self.conversation.states[self.transcript.selected])
        self.app.push_screen(views.query_sheet(results, self.painter))

    def compare_models(self) -> None:
        """On what is being typed, or else on the selected turn."""
        from simulator.understanding.interpreter import Interpreter

        assert self.sitting
        turn, typed = self.conversation.turns[self.transcript.selected], self.composer.value
        chunk = self.conversation.chunk(typed) if typed.strip() else Chunk(turn.agent, turn.customer or "")
        if not chunk.customer:
            self.notify(self.painter.labels("nothing_to_compare"))
            return
        market, names = self.painter.words.market, (*MODEL_KINDS, self.sitting.model)
        readings = {name: Interpreter(load_model(name), market).read(chunk, self.language) for name in names}
        self.app.push_screen(views.comparison_sheet(chunk, readings, self.sitting.model, self.painter))
