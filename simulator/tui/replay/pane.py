"""The Replay tab: the player, and the keys that drive it."""

from collections.abc import Sequence
from pathlib import Path

from textual.binding import BindingsMap

from simulator.language import Language
from simulator.paths import bundled
from simulator.speech.logs.opening import Options
from simulator.speech.method import DIALS, METHODS, MethodName, load_method
from simulator.speech.replay.browsing import bundled_logs
from simulator.speech.replay.steps import Step
from simulator.tui.replay import keys
from simulator.tui.replay.marks import text
from simulator.tui.replay.player import SPEEDS, Player
from simulator.tui.replay.prompt import Asking, typed_path
from simulator.tui.replay.settings_panel import dials_of


class ReplayPane(Player):
    #: False for a remote visitor, who may open only the bundled logs and those that the pane was given.
    may_open_paths = True

    def __init__(self, logs: Sequence[Path] = (), options: Options | None = None, language: Language = "en") -> None:
        super().__init__(logs, options or Options(), language)
        self._bindings = BindingsMap(keys.bindings(self._say))

    def set_language(self, language: Language) -> None:
        super().set_language(language)
        self._bindings = BindingsMap(keys.bindings(self._say))
        self.refresh_bindings()

    def reset(self) -> None:
        """Puts the method, its settings and the speed back as they were when the tab opened."""
        self.pause()
        self._methods = {name: self._options.settings(name) for name in METHODS}
        self._method, self._dial, self._speed = self._options.method, "threshold", SPEEDS[0]
        self._board.remove_class("-tuning")
        self._rescore()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self._drives_agent if action == "tell_agent" else True

    def action_play(self) -> None:
        self.pause() if self.playing else self.play()

    def action_step(self) -> None:
        self.pause()
        self.step()

    def action_move(self, by: int) -> None:
        self.pause()
        self.go_to(self.index + by)

    def action_go_to(self, index: int) -> None:
        self.go_to(len(self.cursor) - 1 if index < 0 and self.cursor else index)

    def action_speed(self) -> None:
        self._speed = SPEEDS[(SPEEDS.index(self._speed) + 1) % len(SPEEDS)]
        self.play() if self.playing else self._show_figures()

    def action_error(self, direction: int) -> None:
        if survey := self.survey:
            index = survey.error_after(self.index) if direction > 0 else survey.error_before(self.index)
            if index is not None:
                self.action_move(index - self.index)
            else:
                reason = "scoring" if not survey.done else "no_more_errors" if survey.curve else "no_truth"
                self.notify(self._say(reason), markup=False)

    def action_method(self, name: MethodName | None = None) -> None:
        self._method = name or next(other for other in METHODS if other != self._method)
        self._dial = self._dial if self._dial in dials_of(self._methods[self._method]) else "threshold"
        self._rescore()

    def action_tune(self) -> None:
        self._board.toggle_class("-tuning")

    def action_hold(self, dial: str) -> None:
        self._dial = dial
        self._board.add_class("-tuning")
        self._show_figures()

    def action_hold_next(self, by: int) -> None:
        dials = dials_of(self._methods[self._method])
        self.action_hold(dials[(dials.index(self._dial) + by) % len(dials)])

    def action_turn(self, by: int) -> None:
        method, (least, greatest, notch) = self._methods[self._method], DIALS[self._dial]
        value = min(max(round(method.dial(self._dial) + by * notch, 4), least), greatest)
        self._methods[self._method] = method.turned(self._dial, value)
        self._board.add_class("-tuning")
        self._rescore()

    def action_reset(self) -> None:
        self._methods[self._method] = load_method(self._method)
        self._rescore()

    def action_tell_agent(self) -> None:
        self._tell_agent()

    def action_keys(self) -> None:
        self.app.push_screen(keys.keys_sheet(self._say))

    def action_details(self) -> None:
        if self.cursor and isinstance(step := self.cursor.at(self.index), Step):
            self.app.push_screen(keys.details_sheet(step, self.cursor.opened, self._say))

    def action_ask_place(self) -> None:
        def go(answer: str | int | None) -> None:
            number = str(answer).replace(",", "")
            if number.isdecimal() and len(number) < 16:
                self.go_to(int(number) - 1)
            elif answer is not None:
                self.notify(self._say("not_a_number"), severity="warning", markup=False)

        self.app.push_screen(Asking(self._say("help_go"), self._say("close"), self._say("number")), go)

    def action_open(self) -> None:
        given, shipped = list(self._given.values()), bundled_logs()
        options = [text(opened.log.name, "bold") for opened in given]
        options += [text(path.relative_to(bundled("asr_logs")).as_posix()) for path in shipped]

        def take(answer: str | int | None) -> None:
            if isinstance(answer, str):
                if self.may_open_paths:
                    self.open_log(typed_path(answer))
            elif answer is not None and answer >= len(given):
                self.open_log(shipped[answer - len(given)])
            elif answer is not None:
                self.index, self._error = 0, None
                self._start(given[answer])
                self._show()

        self.pause()
        self.app.push_screen(Asking(self._say("help_open"), self._say("open_keys"), self._say("path"), options), take)
