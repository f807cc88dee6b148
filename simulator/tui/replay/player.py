"""Playing a log: opening it, moving through it, and scoring it behind the screen. `pane` adds the keys."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from textual import on, work
from textual.app import ComposeResult
from textual.content import Content
from textual.message import Message
from textual.timer import Timer
from textual.widget import Widget
from textual.worker import get_current_worker

from simulator.errors import UserError
from simulator.language import Language
from simulator.language.text import printable
from simulator.speech.logs.opening import OpenLog, Options, open_logs
from simulator.speech.method import METHODS
from simulator.speech.replay.browsing import Cursor, Survey, bundled_logs, customer_turn, opening_log
from simulator.speech.replay.steps import Step
from simulator.tui.labels import Labels
from simulator.tui.replay.board import Board
from simulator.tui.replay.marks import BAD, MUTED, text
from simulator.tui.replay.settings_panel import Tuning
from simulator.tui.replay.transport import Transport

SPEEDS = (1.0, 2.0, 4.0, 8.0, 0.5)
SECONDS_A_STEP = 2.5
#: After a jump, the agent first hears at most this much of the dialogue so far.
_AGENT_CATCH_UP = 30


class Player(Widget, can_focus=True):
    DEFAULT_CSS = Path(__file__).with_suffix(".tcss").read_text(encoding="utf-8")

    @dataclass
    class Heard(Message, namespace="replay_pane"):
        """Recognised speech of a real-estate log, for the agent to take as the customer's turn."""

        text: str
        language: Language
        opens_dialogue: bool

    @dataclass
    class _Opened(Message, bubble=False):
        logs: list[OpenLog]
        error: str | None = None

    class _Scored(Message, bubble=False):
        pass

    def __init__(self, logs: Sequence[Path], options: Options, language: Language) -> None:
        super().__init__()
        self.language = language
        self.index = 0
        self.cursor: Cursor | None = None
        self.survey: Survey | None = None
        self._paths, self._options = list(logs), options
        self._methods = {name: self._options.settings(name) for name in METHODS}
        self._method, self._dial, self._speed = self._options.method, "threshold", SPEEDS[0]
        #: The user's own logs, which the picker offers again.
        self._given: dict[Path, OpenLog] = {}
        self._board = Board()
        self._timer: Timer | None = None
        self._error: str | None = None
        #: The utterance that the agent last heard, and its answer.
        self._told: int | None = None
        self._answer: Content | None = None

    def compose(self) -> ComposeResult:
        yield self._board

    def on_mount(self) -> None:
        self._load(self._paths or [opening_log(self.language)], self._options)

    def on_resize(self) -> None:
        self.call_after_refresh(self._show)

    def set_language(self, language: Language) -> None:
        """The bundled scene follows the language; a log that the user chose stays."""
        scene = self.cursor is not None and not self._paths and opening_log(language) != opening_log(self.language)
        self.language = language
        if scene:
            self._load([opening_log(language)], self._options)
        self._show()

    def open_log(self, path: Path) -> None:
        """Opens in the background. `go_to` and `play` may be called at once, and take effect when it is open."""
        self._paths = [path]
        self._load(self._paths, Options())

    def go_to(self, index: int) -> None:
        self.index = min(max(index, 0), len(self.cursor) - 1) if self.cursor else max(index, 0)
        self._show()

    def step(self) -> None:
        before = self.index
        self.go_to(self.index + 1)
        if self.index != before:
            self._tell_agent()
        if self.cursor and self.index == len(self.cursor) - 1:
            self.pause()

    @property
    def playing(self) -> bool:
        return self._timer is not None

    def play(self) -> None:
        self.pause()
        self._timer = self.set_interval(SECONDS_A_STEP / self._speed, self._tick)
        self.go_to(0 if self.cursor and self.index == len(self.cursor) - 1 else self.index)
        self._tell_agent()

    def pause(self) -> None:
        if self._timer:
            self._timer.stop()
            self._timer = None
        self._show_figures()

    def show_agent(self, content: Content) -> None:
        self._answer = content
        self._show_agent()

    @property
    def _say(self) -> Labels:
        return Labels("replay", self.language)

    @property
    def _drives_agent(self) -> bool:
        return self.cursor is not None and self.cursor.opened.is_real_estate

    def _tick(self) -> None:
        if self.cursor and self.screen.is_active:
            self.step()

    def _load(self, paths: Sequence[Path], options: Options) -> None:
        self.cursor, self.survey, self.index, self._error = None, None, 0, None
        self._show()
        self._read(paths, options)

    @work(thread=True, exclusive=True, group="reading")
    def _read(self, paths: Sequence[Path], options: Options) -> None:
        try:
            message = self._Opened(open_logs(paths, options))
        except (UserError, OSError) as error:
            message = self._Opened([], str(error))
        if not get_current_worker().is_cancelled:
            self.post_message(message)

    @on(_Opened)
    def _take_logs(self, message: _Opened) -> None:
        self._error = message.error
        shipped = bundled_logs()
        self._given |= {opened.log.path: opened for opened in message.logs if opened.log.path not in shipped}
        if message.logs:
            for remark in message.logs[0].remarks:
                self.notify(printable(remark), severity="warning", markup=False)
            self._start(message.logs[0])
        self._show()

    def _start(self, opened: OpenLog) -> None:
        """Shows the log under the present method, and scores all of it behind the screen."""
        if not opened.log.entries:
            self.cursor, self._error = None, self._say("empty", name=opened.log.name)
            return
        if self.cursor is None or opened is not self.cursor.opened:
            self._told = None
        self.cursor = Cursor(opened, self._methods[self._method])
        self.survey = Survey(opened, self.cursor.method)
        self.go_to(self.index)
        self.refresh_bindings()
        self.call_after_refresh(self._score, self.survey)

    @work(thread=True, exclusive=True, group="scoring")
    def _score(self, survey: Survey) -> None:
        worker = get_current_worker()
        for fresh in survey.run():
            if worker.is_cancelled or survey is not self.survey:
                return
            if fresh:
                self.post_message(self._Scored())

    def _show(self) -> None:
        say = self._say
        if self.cursor:
            self._board.show_step(self.cursor.at(self.index), self.cursor.opened, say)
        elif self._error:
            self._board.show_message(say("cannot_open"), text(self._error, BAD), text(say("open_another"), MUTED))
        else:
            self._board.show_message(say("opening"))
        self._show_agent()
        self._show_figures()

    def _show_agent(self) -> None:
        self._board.show_agent(self._say, self._answer if self._told == self.index else None, wanted=self._drives_agent)

    @on(_Scored)
    def _show_figures(self) -> None:
        self._board.transport.visible = self.cursor is not None
        if self.cursor and self.survey:
            transport = Transport(self.cursor, self.survey, self.index, self.playing, self._speed, self._say)
            self._board.transport.show(transport.picture)
            self._board.tuning.show(Tuning(self.cursor.method, self._dial, self.survey, self._say).picture)

    def _rescore(self) -> None:
        if self.cursor:
            self._start(self.cursor.opened)

    def _tell_agent(self) -> None:
        if self.cursor is None or not self._drives_agent or (self._told == self.index and self._answer):
            return
        start = self.cursor.dialogue_start(self.index, _AGENT_CATCH_UP)
        opens = self._told != self.index - 1 or start == self.index
        self._told, self._answer = self.index, None
        for index in range(start if opens else self.index, self.index + 1):
            if isinstance(step := self.cursor.at(index), Step) and (said := customer_turn(step)):
                self.post_message(self.Heard(printable(said), self.cursor.opened.log.header.language, opens))
                opens = False
