"""The map: all homes in grey, the matches in colour, and on them the workplaces and the numbered homes."""

from itertools import groupby

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from textual.color import Color
from textual.content import Content
from textual.geometry import Region, Size
from textual.strip import Strip

from simulator.tui.dialogue.chart import DEEPEST, Chart, chart, workplaces
from simulator.tui.dialogue.scene import Scene
from simulator.tui.widgets.panel import BORDER, SidePanel
from simulator.tui.widgets.sheets import Overlay
from simulator.tui.widgets.styles import MUTED


class MapPanel(SidePanel):
    def __init__(self) -> None:
        super().__init__()
        self._scene: Scene | None = None
        self.chart: Chart | None = None
        #: All that the strips depend on, since most turns change none of it.
        self._drawn_for: tuple[object, ...] = ()
        self._strips: list[Strip] = []

    def show(self, scene: Scene) -> None:
        self._scene = scene

    def need(self, width: int) -> int:
        return round(0.4 * width) if self._scene and self._scene.listings.density.extent() else 0

    def place(self, region: Region) -> None:
        super().place(region)
        self._draw(Size(region.width - BORDER, region.height - BORDER))

    def on_resize(self) -> None:
        if self.has_class("sheet"):
            self._draw(self.size)

    def on_click(self) -> None:
        if not self.has_class("sheet"):
            self.call_next(self.run_action, "app.do('map')")

    def render_line(self, y: int) -> Strip:
        return self._strips[y] if y < len(self._strips) else Strip.blank(self.size.width, self.rich_style)

    def _draw(self, size: Size) -> None:
        if self._scene is None or min(size) < 1:
            return
        scene, state = self._scene, self._scene.state
        works = workplaces(scene)
        depends = (size, scene.painter, state.conditions, state.rejected, state.presented, works)
        if depends != self._drawn_for and (drawn := chart(scene, *size)):
            self._drawn_for, self.chart, self._strips = depends, drawn, self._paint(drawn)
            legend = [("■", "$primary", "map_matches"), *[("◆", "$text-success", "map_work")] * bool(works)]
            keys = [Content.assemble((mark, style), (f" {scene.say(key)}", MUTED)) for mark, style, key in legend]
            title = Content("  ").join([Content(scene.say("map")), *(key.stylize("not bold") for key in keys)])
            self.border_title = title + f"  {drawn.scale}" if self.has_class("sheet") else title
            if not self.has_class("sheet"):
                self.border_subtitle = drawn.scale
            self.refresh()

    def _paint(self, drawn: Chart) -> list[Strip]:
        theme = self.app.current_theme
        paper, ink, match, pick, work = (
            Color.parse(str(colour))
            for colour in (theme.background, theme.foreground, theme.primary, theme.accent, theme.success)
        )
        depths = [0.4 + 0.6 * step / (DEEPEST - 2) for step in range(DEEPEST - 1)]
        shades = [c.rich_color for c in (paper, paper.blend(ink, 0.1), *(paper.blend(match, d) for d in depths))]
        inks = {
            "pick": Style(color=paper.rich_color, bgcolor=pick.rich_color, bold=True),
            "work": Style(color=paper.rich_color, bgcolor=work.rich_color, bold=True),
            "place": Style(color=ink.rich_color, bgcolor=shades[1]),
        }
        halves = {
            (a, b): Style(color=top, bgcolor=bottom) for a, top in enumerate(shades) for b, bottom in enumerate(shades)
        }

        def ground(y: int, start: int, end: int) -> list[Segment]:
            pairs = ((drawn.shades.get((x, 2 * y), 0), drawn.shades.get((x, 2 * y + 1), 0)) for x in range(start, end))
            return [Segment((" " if a == b else "▀") * len([*run]), halves[a, b]) for (a, b), run in groupby(pairs)]

        strips = []
        for y in range(drawn.lines):
            segments, x = [], 0
            for label in sorted(label for label in drawn.labels if label.y == y):
                segments += [*ground(y, x, label.x), Segment(label.text, inks[label.kind])]
                x = label.x + cell_len(label.text)
            strips.append(Strip([*segments, *ground(y, x, drawn.columns)], drawn.columns))
        return strips


def map_sheet(scene: Scene) -> Overlay:
    panel = MapPanel()
    panel.show(scene)
    return Overlay(panel, scene.say("map"), scene.say("close"), "-full")
