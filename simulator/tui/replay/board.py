"""The tab's panels, and which of them a screen of this size has room for."""

from textual.app import ComposeResult
from textual.containers import Container, Vertical
from textual.content import Content
from textual.widget import Widget

from simulator.speech.logs.opening import OpenLog
from simulator.speech.logs.readers.common import Damage
from simulator.speech.replay.steps import Step
from simulator.tui.labels import Labels
from simulator.tui.replay.frame_panel import Understanding
from simulator.tui.replay.history_panel import Earlier
from simulator.tui.replay.marks import BAD, MUTED, Panel, Picture, text
from simulator.tui.replay.selection_panel import Hearing
from simulator.tui.widgets.wrapping import wrap

_ROOMY_WIDTH, _ROOMY_HEIGHT = 120, 32


class Board(Widget):
    def __init__(self) -> None:
        super().__init__()
        self.transport, self.tuning = Panel(id="transport"), Panel(id="tuning")
        self._hearing, self._frame = Panel(id="hearing"), Panel(id="frame")
        self._earlier, self._agent = Panel(id="earlier"), Panel(id="agent")

    def compose(self) -> ComposeResult:
        yield self.transport
        with Container(id="panels"):
            yield Vertical(self._hearing, self._frame, self._agent, id="now")
            yield Vertical(self._earlier, self.tuning, id="beside")

    @property
    def roomy(self) -> bool:
        return self.size.width >= _ROOMY_WIDTH and self.size.height >= _ROOMY_HEIGHT

    def show_step(self, step: Step | Damage, opened: OpenLog, say: Labels) -> None:
        if isinstance(step, Damage):
            self.show_message(say("damaged"), text(step.message, BAD))
            return
        self.remove_class("-message").set_class(self.roomy, "-roomy")
        self._hearing.show(Hearing(step, opened.log.header, say, self.roomy).picture)
        self._frame.show(Understanding(step, opened, say, self.roomy).picture)
        self._earlier.show(Earlier(step, say, self.roomy).picture)

    def show_message(self, title: str, *paragraphs: Content) -> None:
        """In place of all the panels."""
        self.add_class("-message")
        self._hearing.show(_paragraphs(title, Content("\n\n").join(paragraphs)))

    def show_agent(self, say: Labels, content: Content | None, *, wanted: bool) -> None:
        self.set_class(wanted, "-agent")
        self._agent.show(_paragraphs(say("agent"), content or text(say("agent_waits"), MUTED)))


def _paragraphs(title: str, content: Content) -> Picture:
    return Picture(text(title, "bold"), lambda width, height: wrap(content, width))
