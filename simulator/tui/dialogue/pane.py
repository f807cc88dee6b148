"""The Dialogue tab: it passes text to the conversation, and shows what comes back.

It is painted before the engine has loaded, so whatever imports the engine is imported where it is used.
"""

from __future__ import annotations

import errno
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from textual import on
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.message import Message
from textual.widgets import Input, OptionList

from simulator.errors import UserError
from simulator.language import Language
from simulator.tui.dialogue.composer import Composer
from simulator.tui.dialogue.customer_bar import CustomerBar
from simulator.tui.dialogue.findings import Findings
from simulator.tui.dialogue.transcript import Transcript
from simulator.tui.labels import Labels
from simulator.tui.widgets.sheets import Overlay
from simulator.tui.widgets.styles import Painter
from simulator.understanding.tagging import LONGEST_TURN

if TYPE_CHECKING:
    from simulator.customers.profile import Profile
    from simulator.dialogue.conversation import Conversation
    from simulator.dialogue.turn import Turn
    from simulator.saving.saved_conversation import SavedConversation
    from simulator.tui.dialogue.panels.about import AboutPanel
    from simulator.tui.dialogue.panels.homes import HomeOpened
    from simulator.tui.dialogue.scene import Scene

_PREVIEW_DELAY = 0.12
_SAVE_ERRORS = {errno.ENOSPC: "disk_full", errno.EACCES: "not_allowed", errno.EROFS: "not_allowed"}


class DialoguePane(Horizontal):
    class Shown(Message):
        """The conversation has moved on, and may have changed its language."""

    def __init__(self, language: Language) -> None:
        super().__init__(id="dialogue")
        self.language = language
        self.sitting: SavedConversation | None = None
        self.transcript, self.composer, self.customer_bar = Transcript(), Composer(self._send), CustomerBar()
        self.findings, self._examples = Findings(), OptionList(id="examples")
        self.saving = True
        #: How many turns came before the user's own: the greeting, or a scripted opening.
        self.opening = 1
        #: What was entered before the model had loaded.
        self._early: list[str] = []
        self._is_due = False
        self._label()

    def compose(self) -> ComposeResult:
        yield Vertical(self.customer_bar, self.transcript, self._examples, self.composer, id="talk")
        yield self.findings

    @property
    def conversation(self) -> Conversation:
        assert self.sitting
        return self.sitting.conversation

    @property
    def labels(self) -> Labels:
        return Labels("dialogue", self.language)

    @property
    def painter(self) -> Painter:
        from simulator.dialogue.wording.conditions import ConditionWords

        return Painter(ConditionWords(self.conversation.listings.market, self.language), self.app.current_theme.dark)

    @property
    def scene(self) -> Scene:
        """The conversation as it stood after the selected turn."""
        from simulator.tui.dialogue.scene import Scene

        return Scene(self.conversation, self.transcript.selected, self.painter)

    @property
    def own_turns(self) -> list[Turn]:
        """What is saved and exported. A scripted opening counts as one greeting, which sets the scene."""
        from simulator.dialogue.turn import Turn

        turns = self.conversation.turns
        if self.opening == 1:
            return turns
        last, events = turns[self.opening - 1], tuple(event for turn in turns[: self.opening] for event in turn.events)
        return [Turn(last.reply, events, last.matches, prompt=last.prompt, acts=last.acts), *turns[self.opening :]]

    def begin(self, sitting: SavedConversation) -> None:
        if sitting.notice:
            self.notify(sitting.notice, severity="warning", markup=False)
        self.sitting, self.opening = sitting, 1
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
            self.notify(self._refusal(text, error), severity="warning", markup=False)
            return None

    def take_turn(self, step: Callable[[Conversation], Turn]) -> Turn:
        turn = step(self.conversation)
        if trouble := self.save():
            self.notify(trouble, severity="error", markup=False)
        self.show()
        return turn

    def save(self) -> str | None:
        """Says why, if it fails. The turns stay in memory for the next try."""
        try:
            if self.saving and self.sitting:
                self.sitting.journal.save(self.own_turns)
        except OSError as error:
            reason = _SAVE_ERRORS.get(error.errno or 0)
            return self.labels("not_saved", reason=self.labels(reason) if reason else error.strerror)
        return None

    def seat(self, profile: Profile, seed: int | None = None) -> None:
        self.customer_bar.seat(profile, self.conversation, seed)
        self.show()

    def let_customer_speak(self) -> bool:
        """Whether there was a simulated customer with more to say."""
        text = self.customer_bar.next_words(self.conversation) if self.sitting else None
        return bool(text and self.say(text))

    def ask(self, overlay: Overlay, then: Callable[[int], object]) -> None:
        """Opens it, and acts on what is picked."""
        self.app.push_screen(overlay, lambda index: None if index is None else self.attempt(partial(then, index)))

    def attempt(self, action: Callable[[], object]) -> None:
        """Shows a mistake of the user's as a message, where the command line would exit."""
        try:
            action()
        except (UserError, OSError) as error:
            self.notify(str(error), severity="error", markup=False)

    def open_home(self, home: int) -> None:
        """The agent hears of it, so that "this one" then means it."""
        from simulator.tui.dialogue.home_sheets import home_requests, home_sheet

        if self.conversation.state.focus != (home,):
            self.take_turn(lambda conversation: conversation.open_home(home))
        self.show()
        listing, scene = self.conversation.listings.home(home), self.scene
        acts = list(home_requests(listing, scene))
        self.screen.set_focus(self.composer)
        self.ask(home_sheet(listing, scene), lambda index: self.take_turn(lambda c: c.request(acts[index], home)))

    def open_side_by_side(self) -> None:
        from simulator.tui.dialogue.home_sheets import side_by_side

        homes = self.scene.rivals
        if len(homes) < 2:
            raise UserError(self.labels("too_few_homes"))
        self.ask(side_by_side(homes, self.scene), lambda index: self.open_home(homes[index].id))

    def show(self) -> None:
        if self.sitting is None:
            return
        if self.language != self.conversation.state.language:
            self.language = self.conversation.state.language
            self._label()
        turns = self.conversation.turns
        self.transcript.show(turns, self.painter)
        self._examples.display = not self.customer_bar.display and not any(turn.customer for turn in turns)
        self._inspect()
        self.post_message(self.Shown())

    @on(Transcript.Selected)
    def _inspect(self) -> None:
        """The reply is painted first, and the panels follow, once for however many turns came in a burst."""

        def fill_panels() -> None:
            self._is_due, scene = False, self.scene
            self.findings.show(scene)
            self.customer_bar.show(scene)

        if not self._is_due:
            self._is_due = self.call_after_refresh(self.attempt, fill_panels)

    def _label(self) -> None:
        self.composer.placeholder = self.labels("placeholder")
        self._examples.border_title = self.labels("try")
        self._examples.set_options(map(Content, self.labels("examples").split("\n")))

    def _refusal(self, text: str, error: UserError) -> str:
        return self.labels("too_long", count=LONGEST_TURN) if len(text) > LONGEST_TURN else str(error)

    def _send(self, text: str) -> bool:
        if not text.strip():
            if not self.let_customer_speak():
                self.notify(self.labels("empty"))
            return False
        if self.sitting is None:
            self._early.append(text)
            return True
        self.customer_bar.pause()
        self.customer_bar.overhear(self.conversation, text)
        return self.say(text) is not None

    @on(Input.Changed)
    def _typed(self, event: Input.Changed) -> None:
        if not event.value.strip():
            self.composer.end_preview()
        elif self.sitting and event.value == self.composer.value:
            self.customer_bar.pause()
            self.set_timer(_PREVIEW_DELAY, partial(self._preview, event.value))

    def _preview(self, text: str) -> None:
        if text == self.composer.value:
            try:
                self.composer.preview(self.conversation.read(text).own_conditions, self.painter)
            except UserError as error:
                self.composer.border_subtitle = Content.styled(self._refusal(text, error), "$text-warning")

    @on(OptionList.OptionSelected, "#examples")
    async def _try_example(self, event: OptionList.OptionSelected) -> None:
        if self._examples.display:
            self.composer.focus().value = str(event.option.prompt)
            await self.composer.action_submit()

    @on(CustomerBar.Due)
    def _take_customers_turn(self) -> None:
        self.let_customer_speak()

    def on_home_opened(self, event: HomeOpened) -> None:
        if self.screen is self.app.screen:
            self.attempt(partial(self.open_home, event.home))

    def on_about_panel_removed(self, event: AboutPanel.Removed) -> None:
        if (entry := self.conversation.state.entry(event.condition)) and entry.status != "rejected":
            self.take_turn(lambda conversation: conversation.remove(entry.condition))
        self.composer.focus()
