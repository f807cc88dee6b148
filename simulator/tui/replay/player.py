"""Playing a log: opening it, moving through it, and scoring it behind the screen. `pane` adds the keys."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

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
from simulator.speech.replay.browsing import Cursor, Survey, bundled_logs, opening_log
from simulator.tui.labels import Labels
from simulator.tui.replay.board import Board
from simulator.tui.replay.customer_speech import Answer, Spoken, spoken_up_to
from simulator.tui.replay.marks import BAD, MUTED, text
from simulator.tui.replay.settings_panel import Tuning
from simulator.tui.replay.transport import Transport

SPEEDS = (1.0, 2.0, 4.0, 8.0, 0.5)
SECONDS_A_STEP = 4.0


class Source(NamedTuple):
    """Files to read, how to read them, and which of their logs to show if not the first."""

    paths: Sequence[Path]
    options: Options
    shown: Path | None = None


class Player(Widget, can_focus=True):
    DEFAULT_CSS = Path(__file__).with_suffix(".tcss").read_text(encoding="utf-8")

    @dataclass
    class Heard(Message, namespace="replay_pane"):
        """A real-estate log's dialogue up to the utterance on show. The agent's answer goes to `show_agent`."""

        turns: tuple[Spoken, ...]
        language: Language

    @dataclass
    class Opened(Message, bubble=False):
        source: Source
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
        self._options, self._source = options, Source(logs or [opening_log(language)], options)
        self._is_default_log = not logs
        self._first_methods = {name: options.settings(name) for name in METHODS}
        self._methods = dict(self._first_methods)
        self._method, self._dial, self._speed = options.method, "threshold", SPEEDS[0]
        #: The user's own logs, which the picker offers again.
        self._given: dict[Path, tuple[OpenLog, Source]] = {}
        self._board = Board()
        self._timer: Timer | None = None
        self._error: str | None = None
        #: What the agent was last told, and its answer or why there is none.
        self._told: tuple[Spoken, ...] | None = None
        self._answer: Answer | Content = Content()

    def compose(self) -> ComposeResult:
        yield self._board

    def on_mount(self) -> None:
        self._replace_log(self._source)

    def on_resize(self) -> None:
        self.call_after_refresh(self._show)

    def set_language(self, language: Language) -> None:
        """The bundled scene follows the language; a log that the user chose stays."""
        self.language = language
        if self._is_default_log and [opening_log(language)] != self._source.paths:
            self._replace_log(Source([opening_log(language)], self._options))
        self._show_afresh()

    def open_log(self, path: Path) -> None:
        """Opens in the background. `go_to` and `play` may be called at once, and take effect when it is open."""
        self._is_default_log = False
        self._replace_log(Source([path], Options()))

    def go_to(self, index: int) -> None:
        self.index = min(max(index, 0), len(self.cursor) - 1) if self.cursor else max(index, 0)
        self._show()

    def step(self) -> None:
        self.go_to(self.index + 1)
        if self.cursor and self.index == len(self.cursor) - 1:
            self.pause()

    @property
    def playing(self) -> bool:
        return self._timer is not None

    def play(self) -> None:
        self.pause()
        self._timer = self.set_interval(SECONDS_A_STEP / self._speed, self._tick)
        self.go_to(0 if self.cursor and self.index == len(self.cursor) - 1 else self.index)

    def pause(self) -> None:
        if self._timer:
            self._timer.stop()
            self._timer = None
        self._show_progress()

    def show_agent(self, turns: tuple[Spoken, ...], answer: Answer | Content) -> None:
        """An answer that comes after the replay has moved on is dropped."""
        if turns == self._told:
            self._answer = answer
            self._board.show_agent(answer, self._say)

    @property
    def _say(self) -> Labels:
        return Labels("replay", self.language)

    def _tick(self) -> None:
        if self.cursor and self.screen.is_active:
            self.step()

    def _replace_log(self, source: Source) -> None:
        self.cursor, self.survey, self.index, self._error, self._source = None, None, 0, None, source
        self._show()
        self._read(source)

    @work(thread=True, exclusive=True, group="reading")
    def _read(self, source: Source) -> None:
        """The log on show stays until the new one has been read."""
        try:
            message = self.Opened(source, open_logs(source.paths, source.options))
        except (UserError, OSError) as error:
            message = self.Opened(source, [], str(error))
        if not get_current_worker().is_cancelled:
            self.post_message(message)

    @on(Opened)
    def _take_logs(self, message: Opened) -> None:
        source, logs = message.source, message.logs
        opened = next((one for one in logs if one.log.path == source.shown), logs[0] if logs else None)
        if opened is None or not opened.log.entries:
            self._fail(self._say("empty", name=opened.log.name) if opened else message.error or "")
            return
        shipped = bundled_logs()
        self._given |= {
            one.log.path: (one, source._replace(shown=one.log.path)) for one in logs if one.log.path not in shipped
        }
        for remark in opened.remarks:
            self.notify(printable(remark), severity="warning", markup=False)
        if self.cursor and self.cursor.opened.log.path != opened.log.path:
            self.index, self._is_default_log = 0, False
        self._source, self._error, self._told = source._replace(shown=opened.log.path), None, None
        self._start(opened)
        self._log_opened(opened, source)

    def _log_opened(self, opened: OpenLog, source: Source) -> None:
        """For `pane`, which asks for what the log lacks."""

    def _fail(self, error: str) -> None:
        if self.cursor:
            self.notify(printable(error), title=self._say("cannot_open"), severity="error", markup=False, timeout=12)
        else:
            self._error = error
            self._show()

    def _start(self, opened: OpenLog) -> None:
        """Shows the log under the present method, and scores all of it behind the screen."""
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

    def _rescore(self) -> None:
        if self.cursor:
            self._start(self.cursor.opened)

    def _show_afresh(self) -> None:
        """Asks for the agent's answer again too, as its language or its colours have changed."""
        self._told = None
        self._show()

    def _show(self) -> None:
        say = self._say
        if self.cursor:
            self._board.show_step(self.cursor.at(self.index), self.cursor.opened, say)
            self._tell_agent(self.cursor)
        elif self._error:
            self._board.show_message(say, "cannot_open", text(self._error, BAD), text(say("open_another"), MUTED))
        else:
            self._board.show_message(say, "opening")
        self._show_progress()

    def _tell_agent(self, cursor: Cursor) -> None:
        if not cursor.opened.is_real_estate:
            return
        if (turns := spoken_up_to(cursor, self.index)) != self._told:
            self._told, self._answer = turns, text(self._say("agent_listens" if turns else "rule_silence"))
            if turns:
                self.post_message(self.Heard(turns, cursor.opened.log.header.language))
        self._board.show_agent(self._answer, self._say)

    @on(_Scored)
    def _show_progress(self) -> None:
        board, say = self._board, self._say
        board.transport.visible = self.cursor is not None
        if self.cursor and self.survey:
            transport = Transport(self.cursor, self.survey, self.index, self.playing, self._speed, board.figures, say)
            tuning = Tuning(self.cursor.method, self._first_methods[self._method], self._dial, self.survey, say)
            board.transport.show(transport.picture, say)
            board.settings.show(tuning.picture, say)
