"""Fields and evidence as styled text. Everything from a user goes through `Content`, so it is never read as markup."""

from collections.abc import Sequence
from dataclasses import dataclass

from textual.content import Content

from simulator.conditions import Condition, Speaker
from simulator.dialogue.wording.conditions import ConditionWords
from simulator.domain.highlight import colour_of, stretches
from simulator.language.text import printable
from simulator.tui.labels import Labels
from simulator.understanding.moves import Request
from simulator.understanding.reading import Reading

MUTED = "$foreground 60%"
STATUS_MARKS = {"stated": "✓", "confirmed": "✓", "proposed": "?", "rejected": "✕"}
_BAR_CELLS = 5


@dataclass(frozen=True)
class Painter:
    words: ConditionWords
    dark: bool

    @property
    def labels(self) -> Labels:
        return Labels("dialogue", self.words.language)

    def colour(self, field: str) -> str:
        return colour_of(field, dark=self.dark)

    def evidence(self, text: str, conditions: Sequence[Condition], speaker: Speaker = "customer") -> Content:
        """The utterance, with its evidence underlined, so that it shows without colour too."""
        pieces = stretches(printable(text), conditions, speaker)
        return Content.assemble(
            *((words, f"bold underline {self.colour(field)}" if field else "") for words, field in pieces)
        )

    def chips(self, conditions: Sequence[Condition]) -> Content:
        fields = dict.fromkeys(condition.field for condition in conditions)
        return Content.styled(" · ", MUTED).join(
            Content.styled(self.words.field(field), self.colour(field)) for field in fields
        )

    def score(self, field: str, score: float, *, bar: bool) -> Content:
        filled = round(score * _BAR_CELLS)
        cells = [("━" * filled, self.colour(field)), ("─" * (_BAR_CELLS - filled) + " ", MUTED)] if bar else []
        return Content.assemble(*cells, (f"{score:.2f}", self.colour(field)))

    def field_row(self, field: str, score: float, width: int, *, style: str = "bold") -> Content:
        """The field's name for people, its name in the database, and its score at the right edge."""
        figure = self.score(field, score, bar=width >= 46)
        names = Content.assemble(
            (self.words.field(field), f"{style} {self.colour(field)}"), " ", (printable(field) * (width >= 30), MUTED)
        )
        return names.truncate(width - figure.cell_length - 1, ellipsis=True, pad=True) + " " + figure

    def reading(self, reading: Reading, width: int, *, quotes: bool = True) -> list[Content]:
        """All that a turn was taken to mean, a line at a time."""
        say, lines = self.labels, []
        for condition in reading.own_conditions:
            quoted = printable(" … ".join(span.text for span in condition.evidence))
            source = say("inferred_from" if condition.implicit else "said_as", words=quoted)
            lines.append(self.field_row(condition.field, condition.score, width))
            described = Content.assemble("  ", self.words.describe(condition))
            beside = Content.assemble(described, "  ", (source, MUTED))
            if quotes and beside.cell_length <= width:
                lines.append(beside)
            else:
                # Where room is short, the underline in the transcript has to do.
                lines += [described, *[Content.styled(f"  {source}", MUTED)] * (quotes and width >= 46)]
        notes = [("answer", say(reading.answer))] if reading.answer else []
        notes += [("act", say(f"act_{reading.act}"))] if f"act_{reading.act}" in say else []
        asked = [topic for move in reading.moves if isinstance(move, Request) for topic in move.topics]
        for key, topics in (("released", reading.released), ("asked", asked)):
            names = dict.fromkeys(self.words.feature(t.field, t.value) or self.words.field(t.field) for t in topics)
            notes += [(key, ", ".join(names))] if names else []
        lines += [Content.assemble((f"{say(key)}  ", MUTED), (note, "bold")) for key, note in notes]
        if not reading.own_conditions and not asked:
            lines.append(Content.styled(say("nothing_inferred"), f"italic {MUTED}"))
            lines += (
                [] if notes else [self.field_row(field, score, width, style="") for field, score in reading.nearest]
            )
        return lines
