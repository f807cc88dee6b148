"""Next steps: the home applied for, the viewings, the shortlist, and the questions that the staff will check."""

from collections.abc import Iterator
from functools import partial
from typing import ClassVar, NamedTuple

from textual.binding import Binding, BindingType
from textual.content import Content

from simulator.dialogue.state import State
from simulator.language import formats
from simulator.language.text import printable
from simulator.tui.dialogue.panels.homes import HomeOpened
from simulator.tui.dialogue.scene import Scene
from simulator.tui.widgets.bars import clickable
from simulator.tui.widgets.panel import Row, RowPanel
from simulator.tui.widgets.wrapping import hanging

_STYLES = {"chosen": "$text-success", "viewing": "$text-primary", "kept": "$text-accent", "check": "$text-warning"}


class _Plan(NamedTuple):
    kind: str
    home: int | None
    detail: str = ""


class PlansPanel(RowPanel):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "pick", show=False, priority=True)]

    def show(self, scene: Scene) -> None:
        self.border_title = scene.say("next_steps")
        link = clickable(Content.styled(scene.say("handover"), "underline $text-primary"), "app.do('handover')")
        self.fill(lambda width: list(_rows(scene, width)), link)


def _rows(scene: Scene, width: int) -> Iterator[Row]:
    plans, earlier = list(_plans(scene.state, scene)), list(_plans(scene.before, scene))
    labels = [Content.styled(f"{scene.say(f'plan_{plan.kind}')} ", f"bold {_STYLES[plan.kind]}") for plan in plans]
    for plan, label in zip(plans, labels, strict=True):
        name = formats.capitalised(scene.words.name(scene.listings.home(plan.home))) if plan.home else ""
        lead = label.truncate(max(other.cell_length for other in labels), pad=True)
        lines = hanging(lead, Content(scene.words.joined([name, plan.detail])), width)
        yield Row(lines, partial(HomeOpened, plan.home) if plan.home else None, fresh=plan not in earlier)


def _plans(state: State, scene: Scene) -> Iterator[_Plan]:
    say, viewed = scene.say, [viewing.home for viewing in state.viewings]
    if state.chosen:
        yield _Plan("chosen", state.chosen)
    for viewing in state.viewings:
        day = scene.words.words.when(viewing) or say("no_day")
        yield _Plan("viewing", viewing.home, scene.words.joined([day, say("remote") * viewing.remote]))
    yield from (_Plan("kept", home) for home in state.shortlist if home not in (state.chosen, *viewed))
    yield from (_Plan("check", check.home, say("quote", words=printable(check.question))) for check in state.to_check)
