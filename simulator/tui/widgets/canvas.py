"""A widget for text that lays itself out."""

from collections.abc import Callable, Sequence

from textual.content import Content
from textual.widget import Widget


class Drawing(Widget):
    """Text that is laid out for whatever width it gets."""

    DEFAULT_CSS = "Drawing { height: auto; text-wrap: nowrap; text-overflow: ellipsis; }"

    def __init__(self, draw: Callable[[int], Sequence[Content]] = lambda width: (), *, id: str | None = None) -> None:
        super().__init__(id=id)
        self._draw = draw
        self._drawn: dict[int, Sequence[Content]] = {}

    def redraw(self, draw: Callable[[int], Sequence[Content]]) -> None:
        before = self._drawn.get(self.size.width)
        self._draw, self._drawn = draw, {}
        lines = self._lines(self.size.width)
        if before is None or len(before) != len(lines) or not all(map(Content.is_same, before, lines)):
            self.refresh(layout=len(lines) != self.size.height)

    def _lines(self, width: int) -> Sequence[Content]:
        if width not in self._drawn:
            self._drawn[width] = self._draw(max(width, 12))
        return self._drawn[width]

    def get_content_height(self, container: object, viewport: object, width: int) -> int:
        return len(self._lines(width))

    def render(self) -> Content:
        return Content("\n").join(self._lines(self.size.width))
