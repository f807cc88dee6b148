"""About you: each fact with its evidence, joined to the conditions that follow from it; then what was asked outright."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content
from textual.message import Message

from simulator.conditions import Condition
from simulator.dialogue.events import Noted
from simulator.dialogue.wording.facts import describe_fact
from simulator.dialogue.wording.proposals import quotable
from simulator.domain.facts import Fact
from simulator.language.text import printable
from simulator.tui.dialogue.scene import Scene
from simulator.tui.widgets.panel import Row, RowPanel
from simulator.tui.widgets.styles import MUTED
from simulator.tui.widgets.wrapping import hanging, wrap

_MARKS = {
    "stated": ("✓", "$text-success"),
    "confirmed": ("✓", "$text-success"),
    "proposed": ("?", "$text-warning"),
    "set_aside": ("~", MUTED),
    "rejected": ("✕", "$text-error"),
}


class AboutPanel(RowPanel):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("delete", "pick", show=False, priority=True)]

    @dataclass
    class Removed(Message):
        condition: Condition

    def show(self, scene: Scene) -> None:
        self.border_title = scene.say("about_you") if scene.is_latest else scene.say("earlier_turn", number=scene.index)
        self.fill(lambda width: list(_rows(scene, width)), button=f" {scene.say('remove')}")


def _rows(scene: Scene, width: int) -> Iterator[Row]:
    state = scene.state
    known = {fact.id for fact in state.facts}
    for fact in sorted(state.facts, key=lambda fact: fact.id):
        yield Row(_fact(fact, scene, width), fresh=fact not in scene.before.facts)
        yield from _branches([entry for entry in state.entries if fact.id in entry.facts], scene, width)
    asked = [entry for entry in state.entries if known.isdisjoint(entry.facts) and entry.status != "rejected"]
    if asked:
        yield Row([Content.styled(scene.say("asked_for"), "bold")])
        yield from _branches(asked, scene, width)
    elif not state.facts:
        yield Row(wrap(Content.styled(scene.say("about_hint"), MUTED), width))


def _fact(fact: Fact, scene: Scene, width: int) -> list[Content]:
    opening, closing = scene.say("quote", words="|").split("|")
    underlined = f"underline {scene.painter.colour(fact.about.partition('=')[0])}"
    quotes = [
        Content.assemble((opening, MUTED), (printable(words), style), (closing, MUTED))
        for words, style in [*((earlier, MUTED) for earlier in fact.earlier[-1:]), (quotable(fact), underlined)]
    ]
    name = Content.styled(describe_fact(fact, scene.painter.words), "bold")
    said = Content.styled(" → ", MUTED).join(quotes)
    if name.cell_length + 1 + said.cell_length <= width:
        return [name + " " + said]
    trunk = Content.styled("│ ", MUTED)
    return [name, *hanging(trunk, said, width, trunk)]


def _branches(entries: Sequence[Noted], scene: Scene, width: int) -> Iterator[Row]:
    for index, entry in enumerate(entries):
        condition, is_last = entry.condition, index == len(entries) - 1
        status = "set_aside" if entry.status == "proposed" and entry.set_aside else entry.status
        is_alternative = condition.group and any(other.condition.group == condition.group for other in entries[:index])
        style = {"proposed": "italic", "rejected": "strike dim"}.get(entry.status, "")
        text = Content.assemble(
            (scene.say("or") if is_alternative else "", MUTED),
            (scene.painter.words.describe(condition), f"{style} {scene.painter.colour(condition.field)}"),
        )
        note = Content.styled(f"  {scene.say(status)}" if status in scene.say else "", MUTED)
        lead = Content.assemble(("└─" if is_last else "├─", MUTED), _MARKS[status], " ")
        text += note if (lead + text + note).cell_length <= width else ""
        yield Row(
            hanging(lead, text, width, Content.styled("" if is_last else "│", MUTED)),
            None if status == "rejected" else partial(AboutPanel.Removed, condition),
            fresh=entry not in scene.before.entries,
        )
