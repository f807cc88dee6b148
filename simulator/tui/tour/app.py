"""The app with the tour's captions and keys."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import TYPE_CHECKING, ClassVar

from textual import events, on, work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content

from simulator.paths import bundled
from simulator.tui.app import SasshiApp
from simulator.tui.labels import Labels
from simulator.tui.launch import Options
from simulator.tui.tour.script import Step, chapters
from simulator.tui.widgets.bars import Hint, clickable
from simulator.tui.widgets.canvas import Drawing
from simulator.tui.widgets.styles import MUTED
from simulator.tui.widgets.wrapping import wrap

if TYPE_CHECKING:
    from simulator.customers.profile import Profile
    from simulator.saving.saved_conversation import SavedConversation

_SECONDS_TO_TYPE = 1.6
_TOUR_KEYS = {"space": "hold", "right": "hurry", "t,escape": "take_over", "r": "reset", "ctrl+l": "retell"}


class TourApp(SasshiApp):
    AUTO_FOCUS = ".sheet"
    BINDINGS: ClassVar[list[BindingType]] = [
        *(Binding(keys, f"tour_{action}", show=False, priority=True) for keys, action in _TOUR_KEYS.items()),
        *(Binding(str(n + 1), f"tour_chapter({n})", show=False, priority=True) for n in range(len(chapters()))),
        Binding("escape", "leave", show=False),
        Binding("ctrl+l", "language", show=False),
        Binding("f9", "reset", show=False, priority=True),
    ]

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self.chapter, self.held, self.finished = 0, False, False
        self._caption, self._words = Drawing(id="caption"), ""
        self._hurried = asyncio.Event()
        self._tour_language = self.language
        self._set_touring(True)

    def compose(self) -> ComposeResult:
        tabs, *rest = super().compose()
        yield from (tabs, self._caption, *rest)

    @property
    def touring(self) -> bool:
        return self.has_class("-touring")

    def _set_touring(self, touring: bool) -> None:
        self.set_class(touring, "-touring")
        # A scripted conversation must not become the one that --resume finds.
        self.dialogue.saving = not touring
        # With the focus, it would swallow the tour's keys.
        self.dialogue.composer.can_focus = not touring

    def engine_loaded(self, sitting: SavedConversation, profile: Profile | None) -> None:
        self.begin(sitting)
        self.action_reset()

    @work(exclusive=True, group="tour")
    async def _play(self, start: int) -> None:
        self._set_touring(True)
        self.finished = False
        for self.chapter in range(start, len(chapters())):
            await self._clear_stage()
            for step in chapters()[self.chapter].steps:
                self._words = step.caption.name(self._tour_language) if step.caption else self._words
                self.refresh_chrome()
                async for _ in self._perform(step):
                    await self._wait(step.seconds)
        self.finished = True

    async def _clear_stage(self) -> None:
        await self._close_sheets()
        assert self.dialogue.sitting
        self.dialogue.composer.clear()
        self.begin(self.dialogue.sitting.anew(self._tour_language))
        await self.show_tab("dialogue")
        self.set_focus(None)

    async def _close_sheets(self) -> None:
        while len(self.screen_stack) > 1:
            await self.pop_screen()

    async def _perform(self, step: Step) -> AsyncIterator[None]:
        """Acts the step out, and yields wherever the audience needs time to read."""
        await self._close_sheets()
        if step.say:
            await self._type(step.say.name(self._tour_language))
        if step.profile:
            from simulator.customers.profile import load_profile

            self.dialogue.customer_bar.seat(load_profile(step.profile), seed=0)
        if step.do in ("compare", "query"):
            await self.run_action(step.do)
        elif step.log:
            await self.show_tab("replay")
            assert self.replay
            self.replay.open_log(bundled("asr_logs", f"{step.log}.{self._tour_language}.jsonl"))
        elif step.do:
            for _ in range(step.times):
                if step.do == "replay" and self.replay:
                    self.replay.step()
                elif not self.dialogue.customer_bar.step():
                    break
                yield
            return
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

        def titles(width: int) -> Content:
            names = [
                f"{number} {chapter.title.name(self._tour_language)}" for number, chapter in enumerate(chapters(), 1)
            ]
            if Content("   ".join(names)).cell_length > width:
                names = [name if index == self.chapter else name[0] for index, name in enumerate(names)]
            return Content("   ").join(
                clickable(
                    Content.styled(name, "bold $text-accent" if index == self.chapter else MUTED),
                    f"app.tour_chapter({index})",
                )
                for index, name in enumerate(names)
            )

        self._caption.auto_links = False
        self._caption.redraw(lambda width: [titles(width), *wrap(Content(self._words), width)])

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action.startswith("tour_") or action == "reset":
            return (self.touring or action == "reset") and self.dialogue.sitting is not None
        return super().check_action(action, parameters)

    def action_tour_hold(self) -> None:
        self.held = not self.held
        if not self.held:
            self._hurried.set()
        self.refresh_chrome()

    def action_tour_hurry(self) -> None:
        self._hurried.set()

    def action_tour_chapter(self, index: int) -> None:
        self._play(index)

    def action_tour_retell(self) -> None:
        self._tour_language = "en" if self._tour_language == "ja" else "ja"
        self._play(self.chapter)

    def action_reset(self) -> None:
        self.held = False
        self._play(0)

    def action_tour_reset(self) -> None:
        self.action_reset()

    async def action_tour_take_over(self) -> None:
        self.workers.cancel_group(self, "tour")
        await self._close_sheets()
        self._set_touring(False)
        self.dialogue.composer.clear()
        await self.show_tab("dialogue" if self.dialogue.display else "replay")

    @on(events.MouseDown)
    async def _take_over_by_mouse(self, event: events.MouseDown) -> None:
        if self.touring and self.dialogue.sitting and event.widget is self.dialogue.composer:
            await self.action_tour_take_over()
