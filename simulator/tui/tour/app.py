"""The app with the tour's captions and keys."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import TYPE_CHECKING, ClassVar

from textual import events, work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from simulator.paths import bundled
from simulator.tui.app import SasshiApp
from simulator.tui.labels import Labels
from simulator.tui.launch import Options
from simulator.tui.tour.caption import Caption
from simulator.tui.tour.script import Step, chapters, said_before
from simulator.tui.widgets.bars import Hint
from simulator.tui.widgets.sheets import Overlay

if TYPE_CHECKING:
    from simulator.customers.profile import Profile
    from simulator.saving.saved_conversation import SavedConversation

_SECONDS_TO_TYPE = 1.6
_TOUR_KEYS = {"space": "hold", "right": "hurry", "t,T": "take_over", "r,R": "reset"}


class TourApp(SasshiApp):
    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [
        *(Binding(keys, f"tour_{action}", show=False, priority=True) for keys, action in _TOUR_KEYS.items()),
        *(Binding(str(n + 1), f"tour_chapter({n})", show=False, priority=True) for n in range(len(chapters()))),
        Binding("f9", "reset", show=False, priority=True),
    ]

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self.chapter, self.held, self.finished = 0, False, False
        #: The step that has been acted out, while the audience reads it; and how often they have been left to read.
        self.on_show: Step | None = None
        self.pauses = 0
        self._caption, self._words = Caption(id="caption"), ""
        self._hurried = asyncio.Event()
        self._tour_language = self.language
        self._set_touring(True)

    def compose(self) -> ComposeResult:
        tabs, *rest = super().compose()
        yield from (tabs, self._caption, *rest)

    def on_mount(self) -> None:  # type: ignore[override]
        self.screen_change_signal.subscribe(self, lambda _: self._keep_caption_clear())

    def on_resize(self) -> None:
        self.call_after_refresh(self._keep_caption_clear)

    @property
    def touring(self) -> bool:
        return self.has_class("-touring")

    @property
    def takes_typing(self) -> bool:
        return not self.touring and super().takes_typing

    def _set_touring(self, touring: bool) -> None:
        self.set_class(touring, "-touring")
        # A scripted conversation must not become the one that --resume finds.
        self.dialogue.saving = not touring
        self.dialogue.composer.can_focus = self.dialogue.customer_bar.shows_keys = not touring

    def _keep_caption_clear(self) -> None:
        if self.touring and isinstance(self.screen, Overlay):
            # The tab bar and the caption's margins take one line and three cells.
            above = 1 + self._caption.get_content_height(None, None, self.size.width - 3)
            self.screen.body.styles.margin = (above, 0, 1, 0)

    def engine_loaded(self, sitting: SavedConversation, profile: Profile | None) -> None:
        self.dialogue.begin(sitting)
        if self.options.resume:
            # The page was reloaded after someone took over.
            self._set_touring(False)
            self.action_leave()
        else:
            self.action_reset()

    def _play(self, start: int) -> None:
        self._set_touring(True)
        self.finished, self.on_show = False, None
        self._play_chapters(start)

    @work(exclusive=True, group="tour")
    async def _play_chapters(self, start: int) -> None:
        for self.chapter in range(start, len(chapters())):
            if self.chapter == start or not chapters()[self.chapter].continues:
                await self._set_stage()
            for step in chapters()[self.chapter].steps:
                await self.close_sheets()
                self._words = step.caption.name(self._tour_language) if step.caption else self._words
                self.refresh_chrome()
                async for _ in self._perform(step):
                    self.on_show, self.pauses = step, self.pauses + 1
                    await self._wait(step.seconds)
                    self.on_show = None
        self.finished = True

    async def _set_stage(self) -> None:
        """As it was at launch, whatever was changed while someone had the keyboard."""
        await self.close_sheets()
        assert self.dialogue.sitting
        sitting = self.dialogue.sitting.anew(self._tour_language)
        if sitting.model != (model := self.options.model or "neural"):
            sitting.use_model(model)
        for words in said_before(self.chapter):
            sitting.conversation.say(words.name(self._tour_language))
        self.dialogue.composer.clear()
        self.dialogue.begin(sitting)
        await self.show_tab(chapters()[self.chapter].tab)
        if self.replay:
            self.replay.reset()

    async def show_tab(self, tab: str) -> None:
        await super().show_tab(tab)
        if self.touring:
            self.set_focus(None)

    async def _perform(self, step: Step) -> AsyncIterator[None]:
        """Acts the step out, and yields wherever the audience needs time to read."""
        if step.say:
            await self._type(step.say.name(self._tour_language))
        if step.open:
            self.action_do(step.open)
        if step.profile:
            from simulator.customers.profile import load_profile

            self.dialogue.seat(load_profile(step.profile), seed=0)
        if step.log and self.replay:
            self.replay.open_log(bundled("asr_logs", f"{step.log.name(self._tour_language)}.jsonl"))
        if step.at and self.replay:
            self.replay.go_to(step.at - 1)
        yield
        for _ in range(step.turns):
            if self.dialogue.conversation.state.chosen or not self.dialogue.let_customer_speak():
                break
            yield

    async def _type(self, text: str) -> None:
        composer = self.dialogue.composer
        for length in range(1, len(text) + 1):
            composer.value, composer.cursor_position = text[:length], length
            if not self._hurried.is_set():
                await asyncio.sleep(min(_SECONDS_TO_TYPE / len(text), 0.09))
        if not self._hurried.is_set():
            await asyncio.sleep(0.7)
        self.dialogue.say(text)
        composer.clear()

    async def _wait(self, seconds: float) -> None:
        """Until the time is up and the tour is not held, or until it is hurried on."""
        self._hurried.clear()
        while not self._hurried.is_set():
            with suppress(TimeoutError):
                await asyncio.wait_for(self._hurried.wait(), seconds)
            if not self.held:
                break
        self._hurried.clear()

    def key_hints(self) -> list[Hint]:
        say = Labels("tour", self.language)
        if not self.touring:
            return [("F9", say("back_to_tour"), "app.reset"), *super().key_hints()]
        return [
            (say("space"), say("play" if self.held else "pause"), "app.tour_hold"),
            ("→", say("step"), "app.tour_hurry"),
            (f"1-{len(chapters())}", say("chapter"), f"app.tour_chapter({(self.chapter + 1) % len(chapters())})"),
            ("T", say("take_over"), "app.tour_take_over"),
            ("R", say("reset"), "app.reset"),
        ]

    def refresh_chrome(self) -> None:
        super().refresh_chrome()
        self._caption.show(self.chapter, self._words, self._tour_language)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        is_loaded = self.dialogue.sitting is not None
        if action.startswith("tour_") or action == "reset":
            return is_loaded and (self.touring or action == "reset")
        if not self.touring or action == "quit":
            return super().check_action(action, parameters)
        # Anything else would change what the captions speak of.
        return is_loaded and (action in ("tab", "language") or (action == "leave" and len(self.screen_stack) == 1))

    async def on_event(self, event: events.Event) -> None:
        is_input = isinstance(event, events.InputEvent) and not event.is_forwarded
        if not (is_input and self.touring and self.dialogue.sitting):
            await super().on_event(event)
        elif isinstance(event, events.MouseUp):
            await self._take_click(*event.screen_offset)
        elif isinstance(event, events.Key) and (event.key == "enter" or self._is_stray(event)):
            self.clear_notifications()
            self.notify(Labels("tour", self.language)("how_to_type"))
        elif not isinstance(event, events.MouseDown):
            await super().on_event(event)

    def _is_stray(self, event: events.Key) -> bool:
        return event.is_printable and event.key not in self._bindings.key_to_bindings

    async def _take_click(self, x: int, y: int) -> None:
        """The bars and the chapters show around a sheet, but lie on the screen beneath it."""
        stage = self._body.region
        if not stage.contains(x, y):
            if action := self.screen_stack[0].get_style_at(x, y).meta.get("@click"):
                await self.run_action(action)
        elif isinstance(self.screen, Overlay) and y == stage.bottom - 1:
            await self.close_sheets()
        else:
            await self.action_tour_take_over()

    def action_tour_hold(self) -> None:
        self.held = not self.held
        if not self.held:
            self._hurried.set()
        self.refresh_chrome()

    def action_tour_hurry(self) -> None:
        self._hurried.set()

    def action_tour_chapter(self, index: int) -> None:
        self._play(index)

    def action_reset(self) -> None:
        self.held = False
        self._play(0)

    def action_tour_reset(self) -> None:
        self.action_reset()

    async def action_tour_take_over(self) -> None:
        self.workers.cancel_group(self, "tour")
        await self.close_sheets()
        self._set_touring(False)
        self.dialogue.opening = len(self.dialogue.conversation.turns)
        self.dialogue.composer.clear()
        self.dialogue.show()
        await self.show_tab("dialogue" if self.dialogue.display else "replay")

    async def action_tab(self, tab: str = "") -> None:
        if not self.touring:
            await super().action_tab(tab)
        elif tab != (current := chapters()[self.chapter].tab):
            self._play(next(index for index, chapter in enumerate(chapters()) if chapter.tab != current))

    def action_language(self) -> None:
        if self.touring:
            self._tour_language = "en" if self._tour_language == "ja" else "ja"
            self._play(self.chapter)
        else:
            super().action_language()

    def action_leave(self) -> None:
        self.call_next(self.action_tour_take_over) if self.touring else super().action_leave()
