"""A simulated customer above the transcript: who they are, their hidden needs, and the pace at which they talk."""

from __future__ import annotations

import random
from typing import TYPE_CHECKING

from textual.content import Content
from textual.timer import Timer

from simulator.tui.widgets.canvas import Drawing
from simulator.tui.widgets.styles import MUTED
from simulator.tui.widgets.wrapping import flow, wrap

if TYPE_CHECKING:
    from simulator.customers.customer import Customer
    from simulator.customers.profile import Profile
    from simulator.tui.dialogue.pane import DialoguePane

_SPEEDS = (1, 2, 4, 0.5)
_SECONDS_A_TURN = 3.0
_NEED_MARKS = {"held": "✓", "proposed": "?", "hidden": "○"}


class CustomerBar(Drawing):
    def __init__(self, pane: DialoguePane) -> None:
        super().__init__()
        self.display = False
        self._pane = pane
        self._customer: Customer | None = None
        self._timer: Timer | None = None
        self._speed = 0

    def seat(self, profile: Profile, seed: int | None = None) -> None:
        from simulator.customers.customer import Customer

        listings = self._pane.conversation.listings
        self._customer = Customer(
            profile, self._pane.language, listings, random.randrange(10**6) if seed is None else seed
        )
        self.display = True
        self._pane.show()

    def dismiss_customer(self) -> None:
        self.pause()
        self._customer, self.display = None, False

    def step(self) -> bool:
        """Lets the customer take one turn, if there is one and they have more to say."""
        conversation = self._pane.conversation if self._customer else None
        if self._customer and conversation and not conversation.state.ended:
            self._customer.language = self._pane.language
            if text := self._customer.reply(conversation.turns):
                self._pane.say(text)
                return True
        self.pause()
        return False

    def overhear(self, text: str) -> None:
        """The user has taken over the keyboard for a turn."""
        if self._customer:
            self._customer.overhear(self._pane.conversation.turns, text)

    def play(self) -> None:
        self.pause()
        self._timer = self.set_interval(_SECONDS_A_TURN / _SPEEDS[self._speed], self.step)
        self.step()

    def pause(self) -> None:
        if self._timer:
            self._timer.stop()
            self._timer = None
            self.show()

    def toggle(self) -> None:
        self.pause() if self._timer else self.play()

    def change_speed(self) -> None:
        self._speed = (self._speed + 1) % len(_SPEEDS)
        self.play() if self._timer else self.show()

    def show(self) -> None:
        if self._customer is None:
            return
        from simulator.customers.needs import need_status

        profile, painter, state = self._customer.profile, self._pane.painter, self._pane.conversation.state
        say = painter.labels
        self.border_title = Content(profile.title.name(self._pane.language))
        self.border_subtitle = Content.from_markup(
            "[@click=app.play]F6 $play[/]  [@click=app.step]F7 $step[/]  [@click=app.speed]F8 $speed[/]",
            play=say("pause" if self._timer else "play"),
            step=say("step"),
            speed=f"{_SPEEDS[self._speed]:g}×",
        )
        needs = []
        for need in profile.needs:
            status = need_status(need, state)
            text = f"{_NEED_MARKS[status]} {painter.words.describe(need)}"
            needs.append(Content.styled(text, MUTED if status == "hidden" else painter.colour(need.field)))
        story = Content.styled(profile.story.name(self._pane.language), "italic")
        listed = [Content.styled(say("hidden_needs"), "bold"), *needs]
        self.redraw(lambda width: [*wrap(story, width)[: 3 * (self.app.size.height >= 30)], *flow(listed, width)])
