"""The bars above and below the tabs."""

from pathlib import Path

from textual.content import Content
from textual.style import Style

from simulator.language.text import printable
from simulator.tui.labels import Labels
from simulator.tui.widgets.canvas import Drawing
from simulator.tui.widgets.styles import MUTED

#: A key, the label of what it does, and its action.
Hint = tuple[str, str, str]


def clickable(content: Content, action: str) -> Content:
    return content.stylize(Style.from_meta({"@click": action}))


class TabBar(Drawing):
    auto_links = False

    def show(self, say: Labels, active: str, model: str | None) -> None:
        def tab(name: str) -> Content:
            style = "bold reverse $text-primary" if name == active else MUTED
            return clickable(Content.styled(f" {say(name)} ", style), f"app.tab('{name}')")

        left = Content(" ").join(
            [Content.assemble((" sasshi", "bold"), (" 察し ", MUTED)), tab("dialogue"), tab("replay")]
        )
        using = (
            Content.assemble((f"{say('model')} ", MUTED), printable(Path(model).name))
            if model
            else Content.styled(say("loading"), MUTED)
        )
        other = Content.assemble(("^L ", MUTED), say("other_language"), " ")
        right = (
            clickable(using if active == "dialogue" else Content(), "app.do('model')")
            + "   "
            + clickable(other, "app.language")
        )
        self.redraw(lambda width: [left.truncate(max(width - right.cell_length, left.cell_length), pad=True) + right])


class KeyBar(Drawing):
    auto_links = False

    def show(self, hints: list[Hint], last: Hint | None) -> None:
        """As many hints as fit, and `last` at the right edge."""

        def draw(width: int) -> list[Content]:
            line, end = Content(), _hint(*last) if last else Content()
            for hint in hints:
                if line.cell_length + _hint(*hint).cell_length + end.cell_length <= width:
                    line += _hint(*hint)
            return [line.truncate(width - end.cell_length, pad=True) + end]

        self.redraw(draw)


def _hint(key: str, label: str, action: str) -> Content:
    return clickable(Content.assemble(" ", (key, "bold $text-accent"), f" {label} "), action)
