"""The Replay tab: the player, and the keys that drive it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from textual.binding import BindingsMap
from textual.screen import Screen

from simulator.language import Language
from simulator.speech.logs.format import Utterance
from simulator.speech.logs.opening import OpenLog, Options
from simulator.speech.method import DIALS, METHODS, MethodName
from simulator.speech.replay.steps import Step
from simulator.tui.replay import choices, keys, sheets
from simulator.tui.replay.picture_panel import PicturePanel
from simulator.tui.replay.player import SPEEDS, Player, Source
from simulator.tui.replay.prompt import Choice, Prompt
from simulator.tui.replay.settings_panel import dials_of


class ReplayPane(Player):
    #: False for a remote visitor, who may open only the bundled logs and those that the pane was given.
    may_open_paths = True

    def __init__(self, logs: Sequence[Path] = (), options: Options | None = None, language: Language = "en") -> None:
        super().__init__(logs, options or Options(), language)
        self._name_keys()

    def set_language(self, language: Language) -> None:
        super().set_language(language)
        self._name_keys()

    def _name_keys(self) -> None:
        self._bindings = BindingsMap(keys.bindings(self._say, figures=self._board.figures))
        if self.is_mounted:
            self.refresh_bindings()

    def reset(self) -> None:
        """Puts the view, the method, its settings and the speed back as they were when the tab opened."""
        self.pause()
        self._methods = dict(self._first_methods)
        self._method, self._dial, self._speed = self._options.method, "threshold", SPEEDS[0]
        self._board.remove_class("-tuning", "-figures")
        self._name_keys()
        self._rescore()

    async def on_picture_panel_followed(self, event: PicturePanel.Followed) -> None:
        await self.run_action(event.action)

    def action_play(self) -> None:
        self.pause() if self.playing else self.play()

    def action_step(self) -> None:
        self.action_move(1)

    def action_move(self, by: int) -> None:
        self.pause()
        self.go_to(self.index + by)

    def action_go_to(self, index: int) -> None:
        self.go_to(len(self.cursor) - 1 if index < 0 and self.cursor else index)

    def action_speed(self) -> None:
        self._speed = SPEEDS[(SPEEDS.index(self._speed) + 1) % len(SPEEDS)]
        self.play() if self.playing else self._show_progress()

    def action_error(self, direction: int) -> None:
        if survey := self.survey:
            index = survey.error_after(self.index) if direction > 0 else survey.error_before(self.index)
            if index is not None:
                self.action_move(index - self.index)
            else:
                reason = "scoring" if not survey.done else "no_more_errors" if survey.curve else "no_truth"
                self.notify(self._say(reason), markup=False)

    def action_figures(self) -> None:
        self._board.toggle_class("-figures")
        self._name_keys()
        self._show()

    def action_method(self, name: MethodName | None = None) -> None:
        self._method = name or next(other for other in METHODS if other != self._method)
        self._dial = self._dial if self._dial in dials_of(self._methods[self._method]) else "threshold"
        self._rescore()

    def action_tune(self) -> None:
        self._board.toggle_class("-tuning")

    def action_hold(self, dial: str) -> None:
        self._dial = dial
        self._show_progress()

    def action_up_or_down(self, by: int) -> None:
        if self._board.tuning:
            dials = dials_of(self._methods[self._method])
            self.action_hold(dials[(dials.index(self._dial) + by) % len(dials)])
        else:
            self._board.slide(by)

    def action_turn(self, by: int) -> None:
        method, (least, greatest, notch) = self._methods[self._method], DIALS[self._dial]
        value = min(max(round(method.dial(self._dial) + by * notch, 4), least), greatest)
        self._methods[self._method] = method.turned(self._dial, value)
        self._board.add_class("-tuning")
        self._rescore()

    def action_reset(self) -> None:
        self._methods[self._method] = self._first_methods[self._method]
        self._rescore()

    def action_explain(self) -> None:
        self._open_sheet(sheets.explanation(self._say))

    def action_details(self) -> None:
        if self.cursor and isinstance(step := self.cursor.at(self.index), Step):
            self._open_sheet(sheets.details(step, self.cursor.opened, self._answer, self._say))

    def action_ask_place(self) -> None:
        if self.cursor:
            count = len(self.cursor)
            numbers = partial(choices.utterances, count=count, say=self._say)
            self._ask("utterance", numbers, lambda number: self.go_to(int(number) - 1), count=count)

    def action_open(self) -> None:
        def take(chosen: str) -> None:
            path = Path(chosen)
            self._read(self._given[path][1] if path in self._given else Source([path], Options()))

        given, paths = [opened for opened, _ in self._given.values()], self.may_open_paths
        self._ask(
            "log" if paths else "offered_log", partial(choices.logs, given=given, say=self._say, paths=paths), take
        )

    def action_complete(self) -> None:
        if self.cursor:
            self._complete(self.cursor.opened, ["grammars", "labels", "generalist"])

    def _log_opened(self, opened: OpenLog, source: Source) -> None:
        """Another recognizer's log has only words, so the rest is asked for when it is first opened."""
        is_raw = opened.no_frames in ("no_grammars", "grammars_not_found") and opened.log.header.named("specialist")
        if is_raw and source.shown is None and self.display:
            has_truth = any(isinstance(entry, Utterance) and entry.truth for entry in opened.log.entries)
            self._complete(opened, ["grammars", *["labels"] * (not has_truth), "generalist"])

    def _complete(self, opened: OpenLog, topics: list[str], options: Options | None = None) -> None:
        """Asks about each topic in turn, and then reads the log again with the answers. Esc ends the questions."""
        options, header, say = options or self._source.options, opened.log.header, self._say
        unasked = {"labels": not self.may_open_paths, "generalist": bool(header.named("generalist"))}
        topics = [topic for topic in topics if not unasked.get(topic)]

        def finish() -> None:
            if options != self._source.options:
                self._read(self._source._replace(options=options))

        if not topics:
            finish()
            return
        topic, *rest = topics

        def go_on(chosen: str) -> None:
            answers: dict[str, Any] = {topic: (Path(chosen) if topic == "labels" else chosen) if chosen else None}
            self._complete(opened, rest, replace(options, **answers))

        offers: dict[str, Callable[..., list[Choice]]] = {
            "grammars": partial(choices.grammars, paths=self.may_open_paths),
            "labels": choices.labels,
            "generalist": choices.generalists,
        }
        self._ask(topic, partial(offers[topic], opened=opened, say=say), go_on, finish)

    def _ask(
        self,
        topic: str,
        suggest: Callable[[str], Sequence[Choice]],
        take: Callable[[str], None],
        otherwise: Callable[[], None] = lambda: None,
        **values: object,
    ) -> None:
        self.pause()
        if self.screen.is_active:
            prompt = Prompt(self._say, topic, suggest, **values)
            self.app.push_screen(prompt, lambda choice: take(choice.value) if choice else otherwise())

    def _open_sheet(self, sheet: Screen[int | None]) -> None:
        # The second of two keys that came together finds the tab covered already.
        if self.screen.is_active:
            self.app.push_screen(sheet)
