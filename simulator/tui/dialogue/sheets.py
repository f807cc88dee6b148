"""The other sheets of the Dialogue tab: the query, the models side by side, the handover note, and help."""

import re
from collections.abc import Iterator, Mapping

from textual.content import Content

from simulator.language.text import printable
from simulator.listings.database import Results
from simulator.tui.dialogue.reading import reading_lines
from simulator.tui.labels import Labels
from simulator.tui.widgets.sheets import Overlay, sheet
from simulator.tui.widgets.styles import MUTED, Painter
from simulator.tui.widgets.wrapping import beside, hanging, named_rows, wrap
from simulator.understanding.reading import Reading
from simulator.understanding.tagging import Chunk


def query_sheet(results: Results, say: Labels) -> Overlay:
    sql = Content(results.sql).highlight_regex(r"\b[A-Z]{2,}\b", style="bold $text-primary")
    sql = sql.highlight_regex(r"\$\d+", style="$text-accent")
    values = [
        Content.assemble((f"${n} ", "$text-accent"), printable(repr(v))) for n, v in enumerate(results.parameters, 1)
    ]
    text = Content("\n").join([sql, Content(), *values])
    return sheet(say("query_title", count=results.count), say("close"), lambda width: wrap(text, width), wide=True)


def models_sheet(chunk: Chunk, readings: Mapping[str, Reading], current: str, painter: Painter) -> Overlay:
    say = painter.labels

    def sections(name: str, reading: Reading, width: int) -> list[list[Content]]:
        heading = Content.assemble(
            (printable(name), "bold $text-primary"), (f"  {say('in_use')}" * (name == current), "$text-success")
        )
        about = Content.styled(say(f"model_{name}") if f"model_{name}" in say else "", MUTED)
        return [
            [heading, *wrap(about, width), Content()],
            [*wrap(painter.evidence(chunk.customer, reading.conditions), width), Content()],
            reading_lines(reading, painter, width),
        ]

    def draw(width: int) -> list[Content]:
        each, rule = (width + 3) // len(readings) - 3, Content.styled(" │ ", MUTED)
        columns = [sections(name, reading, each) for name, reading in readings.items()]
        return [line for cells in zip(*columns, strict=True) for line in beside(cells, each, rule)]

    return sheet(say("comparison_title"), say("close"), draw, wide=True)


def handover_sheet(note: str, say: Labels) -> Overlay:
    """Shows the Markdown that its button exports, which has only headings, items and plain lines."""
    title, *lines = (re.sub(r"\\(.)", r"\1", line) for line in note.splitlines())

    def draw(width: int) -> Iterator[Content]:
        for line in filter(None, lines):
            if line.startswith("## "):
                yield Content.styled(line.removeprefix("## "), "bold $text-primary")
            elif line.startswith("- "):
                yield from hanging(Content.styled(" • ", MUTED), Content(line.removeprefix("- ")), width)
            else:
                yield from hanging(Content("   "), Content.styled(line, MUTED), width)

    buttons = [say("button_export")]
    return sheet(title.removeprefix("# "), say("close"), lambda width: [*draw(width)], wide=True, buttons=buttons)


def help_sheet(say: Labels) -> Overlay:
    keys = [line.split("\t") for line in say("help_keys").split("\n")]
    rows = [(Content.styled(key, "bold $text-accent"), Content(does)) for key, does in keys]
    return sheet(
        say("help"),
        say("close"),
        lambda width: [*wrap(Content(say("help_text")), width), Content(), *named_rows(rows, width)],
    )
