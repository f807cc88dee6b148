"""A simulated customer above the transcript: who they are, their hidden needs, and the pace at which they talk."""

from __future__ import annotations

import random
from typing import TYPE_CHECKING

from textual.content import Content
from textual.message import Message
from textual.timer import Timer

from simulator.tui.widgets.bars import clickable
from simulator.tui.widgets.canvas import Drawing
from simulator.tui.widgets.styles import MUTED
from simulator.tui.widgets.wrapping import flow, wrap

if TYPE_CHECKING:
    from simulator.customers.customer import Customer
    from simulator.customers.profile import Profile
    from simulator.dialogue.conversation import Conversation
    from simulator.tui.dialogue.scene import Scene

_SPEEDS = (1, 2, 4, 0.5)
_SECONDS_A_TURN = 3.0
_NEED_MARKS = {"held": "✓", "proposed": "?", "hidden": "○"}


class CustomerBar(Drawing):
    auto_links = False
    shows_keys = True

    class Due(Message):
        """It is time for the customer's next turn."""

    def __init__(self) -> None:
        super().__init__()
        self.display = False
        self._customer: Customer | None = None
        self._scene: Scene | None = None
        self._timer: Timer | None = None
        self._speed = 0

    @property
    def playing(self) -> bool:
        return self._timer is not None

    def seat(self, profile: Profile, conversation: Conversation, seed: int | None = None) -> None:
        from simulator.customers.customer import Customer

        seed = random.randrange(10**6) if seed is None else seed
        self._customer, self.display = Customer(profile, conversation.state.language, conversation.listings, seed), True

    def dismiss_customer(self) -> None:
        self.pause()
        self._customer, self.display, self._speed = None, False, 0

    def next_words(self, conversation: Conversation) -> str | None:
        """None if there is no customer, or they have no more to say."""
        if self._customer and not conversation.state.ended:
            self._customer.language = conversation.state.language
            if text := self._customer.reply(conversation.turns):
                return text
        self.pause()
        return None

    def overhear(self, conversation: Conversation, text: str) -> None:
        """The user has taken over the keyboard for a turn."""
        if self._customer:
            self._customer.overhear(conversation.turns, text)

    def play(self) -> None:
        self.pause()
        if self._customer:
            self._timer = self.set_interval(_SECONDS_A_TURN / _SPEEDS[self._speed], self._tick)
            self._tick()
            self._draw_customer()

    def pause(self) -> None:
        if self._timer:
            self._timer.stop()
            self._timer = None
            self._draw_customer()

    def toggle(self) -> None:
        self.pause() if self.playing else self.play()

    def change_speed(self) -> None:
        self._speed = (self._speed + 1) % len(_SPEEDS)
        self.play() if self.playing else self._draw_customer()

    def show(self, scene: Scene) -> None:
        self._scene = scene
        self._draw_customer()

    def _tick(self) -> None:
        # They wait while a sheet hides the conversation.
        if self.screen is self.app.screen:
            self.post_message(self.Due())

    def _draw_customer(self) -> None:
        if self._customer is None or self._scene is None:
            return
        from simulator.customers.needs import need_status

        profile, painter, say = self._customer.profile, self._scene.painter, self._scene.say
        keys = {
            "play": f"F6 {say('pause' if self.playing else 'play')}",
            "do('step')": f"F7 {say('step')}",
            "do('speed')": f"F8 {_SPEEDS[self._speed]:g}×",
        }
        self.border_title = Content(profile.title.name(say.language))
        links = [clickable(Content(key), f"app.{does}") for does, key in keys.items()]
        self.border_subtitle = Content("  ").join(links * self.shows_keys)
        needs = [Content.styled(say("hidden_needs"), "bold")]
        for need in profile.needs:
            status = need_status(need, self._scene.state)
            text = f"{_NEED_MARKS[status]} {painter.words.describe(need)}"
            needs.append(Content.styled(text, MUTED if status == "hidden" else painter.colour(need.field)))
        story = Content.styled(profile.story.name(say.language), "italic")
        self.redraw(lambda width: [*wrap(story, width) * (self.app.size.height >= 30), *flow(needs, width)])
