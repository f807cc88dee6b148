"""Wrapping that suits both languages. Textual breaks only at spaces, which strands a word above a line of Japanese."""

import re
from collections.abc import Sequence
from itertools import zip_longest

from rich.cells import cell_len
from textual.content import Content

# A line may break between Japanese characters, but never before closing punctuation or inside a number or a word.
_UNBREAKABLE = re.compile(r"[「（『]*(?:[!-~¡-ɏ]+|.)[、。，．！？」）』：ーぁぃぅぇぉっゃゅょァィゥェォッャュョ㎡]* *")
_LIST_ITEM = re.compile(r"\d\. ")


def wrap(content: Content, width: int) -> list[Content]:
    """The lines of the content. Those of a numbered item hang under its first word."""
    lines = []
    for paragraph in content.split("\n", allow_blank=True):
        indent = 3 if _LIST_ITEM.match(paragraph.plain) and width > 12 else 0
        first, *rest = paragraph.divide(_breaks(paragraph.plain, max(width, 2), indent))
        lines += [first.rstrip(), *(line.rstrip().pad_left(indent) for line in rest)]
    return lines


def _breaks(text: str, width: int, indent: int) -> list[int]:
    breaks, used = [], 0
    for unit in _UNBREAKABLE.finditer(text):
        fits_a_line = cell_len(unit[0].rstrip()) <= width - indent
        for start, piece in [(unit.start(), unit[0])] if fits_a_line else enumerate(unit[0], unit.start()):
            if used > indent and used + cell_len(piece.rstrip()) > width:
                breaks.append(start)
                used = indent
            used += cell_len(piece)
    return breaks


def hanging(lead: Content, content: Content, width: int, under: Content | None = None) -> list[Content]:
    """The content wrapped beside its lead. The later lines have `under` before them, or else blanks."""
    first, *rest = wrap(content, width - lead.cell_length)
    return [lead + first, *((under or Content()).truncate(lead.cell_length, pad=True) + line for line in rest)]


def flow(items: Sequence[Content], width: int) -> list[Content]:
    """Items side by side on as few lines as hold them, none of them broken."""
    lines: list[Content] = []
    for item in items:
        if lines and lines[-1].cell_length + 2 + item.cell_length <= width:
            lines[-1] += Content("  ") + item
        else:
            lines.append(item)
    return lines


def beside(columns: Sequence[Sequence[Content]], width: int, rule: Content) -> list[Content]:
    """Columns of lines, each of this width, with the rule between them."""
    rows = zip_longest(*columns, fillvalue=Content())
    return [rule.join(cell.truncate(width, ellipsis=True, pad=True) for cell in row) for row in rows]


def named_rows(rows: Sequence[tuple[Content, Content]], width: int) -> list[Content]:
    """Each text wrapped beside its name."""
    name_width = min(max((name.cell_length for name, _ in rows), default=0) + 2, width // 3)
    return [line for name, text in rows for line in hanging(name.truncate(name_width, pad=True), text, width)]
