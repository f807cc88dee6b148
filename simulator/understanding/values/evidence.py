"""A mark's evidence with the words around it, which often hold its operator or its unit."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from simulator.language.quantities import Quantity, Unit, quantities
from simulator.language.text import fold
from simulator.understanding.tagging import Chunk, Mark

_CLAUSE_END = re.compile(r"[,，.](?!\d)|[;!?。；！？]|、(?![\d０-９一二三四五六七八九])|\bbut\b")
_SCALE = re.compile(r"(?<=\d) ?(?:million|mil|thousand|grand|man|k|m)\b", re.IGNORECASE)
_NAME_BEFORE, _NAME_AFTER = re.compile(r"(?<=[a-z] )(?:[A-Z][a-z]+[ -])+$"), re.compile(r"(?:-[A-Za-z]+| [A-Z][a-z]+)+")
_NAME_HALF = re.compile(r"[A-Za-z]+$")
_NUMBER_CHARACTERS = "0123456789０１２３４５６７８９一二三四五六七八九十百千万億"


@dataclass(frozen=True)
class Evidence:
    mark: Mark
    chunk: Chunk
    #: All the chunk's marks, whose evidence bounds this one's clause.
    marks: Sequence[Mark]

    @property
    def words(self) -> str:
        return " ".join(span.text for span in self.mark.evidence)

    @property
    def names(self) -> str:
        """The evidence with the rest of any name that it cuts: "Phillip" in "Port Phillip"."""
        first, last = self.mark.evidence[0], self.mark.evidence[-1]
        before = (
            _NAME_BEFORE.search(self.chunk.text(first.speaker)[: first.start]) if first.text[:1].isupper() else None
        )
        before = _NAME_HALF.search(self.chunk.text(first.speaker)[: first.start]) if first.text[:1] == "-" else before
        words = self.words.removesuffix("-")
        after = _NAME_AFTER.match(self.chunk.text(last.speaker), last.end - (words != self.words))
        return (before[0] if before else "") + words + (after[0] if after else "")

    @cached_property
    def clause(self) -> str:
        """The evidence widened to the punctuation or the other evidence on each side of it, and folded."""
        span = self.mark.evidence[0]
        text = self.chunk.text(span.speaker)
        stops = [stop.span() for stop in _CLAUSE_END.finditer(text)]
        stops += [(o.start, o.end) for mark in self.marks for o in mark.evidence if o.speaker == span.speaker]
        start = max((end for _, end in stops if end <= span.start), default=0)
        return fold(text[start : min((start for start, _ in stops if start >= span.end), default=len(text))])

    def quantities(self, *units: Unit) -> list[Quantity]:
        """Those in the evidence, with what the rest of their clause says of them ("under", 以上, "a week")."""
        first, last = self.mark.evidence[0], self.mark.evidence[-1]
        text, last = self.chunk.text(first.speaker), last if last.speaker == first.speaker else first
        # The evidence may begin or end in the middle of a number.
        start = len(text[: first.start].rstrip(_NUMBER_CHARACTERS))
        end = len(text) - len(text[last.end :].lstrip(_NUMBER_CHARACTERS))
        end += len(scale[0]) if (scale := _SCALE.match(text, end)) else 0
        near = [found for found in quantities(self.clause) if found.unit in (*units, None)]
        inside = [
            next((found for found in near if _is_the_same(found, own)), own) for own in quantities(text[start:end])
        ]
        inside = [found for found in inside if found.unit in (*units, None)]
        return [found for found in inside if found.unit] or inside or [found for found in near if found.unit][:1]


def _is_the_same(near: Quantity, own: Quantity) -> bool:
    return bool({near.low, near.high} & {own.low, own.high}) and own.currency in (None, near.currency)
