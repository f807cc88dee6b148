"""The tab's panels, and which of them a screen of this size has room for."""

from textual.app import ComposeResult
from textual.containers import Container, Vertical
from textual.content import Content
from textual.widget import Widget

from simulator.speech.logs.opening import OpenLog
from simulator.speech.logs.readers.common import Damage
from simulator.speech.replay.steps import Step
from simulator.tui.labels import Labels
from simulator.tui.replay.customer_speech import Answer
from simulator.tui.replay.frame_panel import FrameFigures
from simulator.tui.replay.history_panel import History
from simulator.tui.replay.marks import BAD, MUTED, Picture, paragraphs, text
from simulator.tui.replay.picture_panel import PicturePanel
from simulator.tui.replay.plain_meaning import PlainMeaning
from simulator.tui.replay.plain_selection import PlainSelection
from simulator.tui.replay.selection_panel import SelectionFigures

_ROOMY_WIDTH, _ROOMY_HEIGHT = 120, 30


class Board(Widget):
    def __init__(self) -> None:
        super().__init__()
        self.transport, self.settings = PicturePanel(id="transport"), PicturePanel(id="settings")
        self._heard, self._belief, self._meaning = (
            PicturePanel(id="heard"),
            PicturePanel(id="belief"),
            PicturePanel(id="meaning"),
        )
        self._history, self._agent = PicturePanel(id="history"), PicturePanel(id="agent")

    def compose(self) -> ComposeResult:
        yield self.transport
        with Container(id="panels"):
            yield Vertical(self._heard, self._belief, self._meaning, id="now")
            yield Vertical(self._history, self._agent, self.settings, id="beside")

    @property
    def roomy(self) -> bool:
        return self.size.width >= _ROOMY_WIDTH and self.size.height >= _ROOMY_HEIGHT

    @property
    def figures(self) -> bool:
        """Whether the panels show the method's figures rather than plain words."""
        return self.has_class("-figures")

    @property
    def tuning(self) -> bool:
        return self.has_class("-tuning")

    def slide(self, by: int) -> None:
        for panel in self.query(PicturePanel):
            panel.slide(by)

    def show_step(self, step: Step | Damage, opened: OpenLog, say: Labels) -> None:
        if isinstance(step, Damage):
            self.show_message(say, "damaged", text(step.message, BAD))
            return
        roomy, header = self.roomy, opened.log.header
        self.remove_class("-message").set_class(roomy, "-roomy").set_class(opened.is_real_estate, "-agent")
        self.set_class(not roomy and not self.figures, "-ruled")
        if self.figures:
            self._heard.show(SelectionFigures(step, header, say, roomy).picture, say)
            self._meaning.show(FrameFigures(step, opened, say, roomy).picture, say)
        else:
            selection = PlainSelection(step, header, say, roomy)
            self._heard.show(selection.heard, say)
            self._belief.show(selection.belief, say)
            self._meaning.show(PlainMeaning(step, opened, say, roomy).picture, say)
        self._history.show(History(step, say, roomy, self.figures).picture, say)

    def show_message(self, say: Labels, title: str, *parts: Content) -> None:
        """In place of all the panels."""
        self.add_class("-message")
        self._heard.show(paragraphs(text(say(title), "bold"), Content("\n\n").join(parts)), say)

    def show_agent(self, answer: Answer | Content, say: Labels) -> None:
        self._agent.show(agent_picture(answer, say, roomy=self.roomy), say)


def agent_picture(answer: Answer | Content, say: Labels, *, roomy: bool) -> Picture:
    """The agent's answer, or why there is none."""
    title = text(say("agent"), "bold")
    if isinstance(answer, Content):
        return paragraphs(title, answer.stylize_before(MUTED))
    if not roomy:
        return paragraphs(title, answer.heard + "  " + answer.note, answer.reply)
    heard = filter(None, (answer.heard, answer.note))
    return paragraphs(title, answer.before.stylize_before(MUTED), Content(), *heard, Content(), answer.reply)
