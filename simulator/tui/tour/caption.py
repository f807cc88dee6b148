"""The chapters and the caption, above the tabs."""

from textual.content import Content

from simulator.language import Language
from simulator.tui.tour.script import chapters
from simulator.tui.widgets.bars import clickable
from simulator.tui.widgets.canvas import Drawing
from simulator.tui.widgets.styles import MUTED
from simulator.tui.widgets.wrapping import wrap


class Caption(Drawing):
    auto_links = False

    def show(self, chapter: int, words: str, language: Language) -> None:
        def draw(width: int) -> list[Content]:
            # As tall as the longest caption, so that nothing below it moves.
            captions = (step.caption for each in chapters() for step in each.steps if step.caption)
            height = max(len(wrap(Content(caption.name(language)), width)) for caption in captions)
            lines = wrap(Content(words), width)
            return [_titles(chapter, language, width), *lines, *[Content()] * (height - len(lines))]

        self.redraw(draw)


def _titles(current: int, language: Language, width: int) -> Content:
    names = [f"{number} {chapter.title.name(language)}" for number, chapter in enumerate(chapters(), 1)]
    if Content("   ".join(names)).cell_length > width:
        names = [name if index == current else name[0] for index, name in enumerate(names)]
    return Content("   ").join(
        clickable(
            Content.styled(name, "bold $text-accent" if index == current else MUTED), f"app.tour_chapter({index})"
        )
        for index, name in enumerate(names)
    )
