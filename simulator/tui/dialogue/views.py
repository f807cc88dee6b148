"""The sheets of the Dialogue tab: a home, the query, the models side by side, and help."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import zip_longest
from typing import TYPE_CHECKING

from textual.content import Content

from simulator.domain.fields import fields
from simulator.language.text import printable
from simulator.tui.labels import Labels
from simulator.tui.widgets.sheets import Overlay, sheet
from simulator.tui.widgets.styles import MUTED, Painter
from simulator.tui.widgets.wrapping import wrap
from simulator.understanding.reading import Reading
from simulator.understanding.tagging import Chunk

if TYPE_CHECKING:
    from simulator.dialogue.wording.homes import HomeWords
    from simulator.listings.database import Results
    from simulator.listings.homes import Home

_NAME_WIDTH = 22


def _named_rows(rows: list[tuple[Content, Content]], width: int, name_width: int = _NAME_WIDTH) -> list[Content]:
    return [
        (name if number == 0 else Content()).truncate(name_width, pad=True) + line
        for name, text in rows
        for number, line in enumerate(wrap(text, width - name_width))
    ]


def home_sheet(home: Home, words: HomeWords, painter: Painter) -> Overlay:
    say, language = painter.labels, painter.words.language
    routes = [
        say("route", station=station.name(language), line=line.name(language) if line else "")
        + ("" if walk is None else say("route_walk", minutes=walk))
        for station, line, walk in home.access
    ]
    values = {field: ", ".join(words.features(home, field)) for field in fields()} | {
        "area": home.area.name(language) if home.area else "",
        "nearest_station": "\n".join(routes),
        "building_age": words.age(home),
    }
    heading = [Content.styled(words.summary(home), "bold")]
    heading += [Content.assemble(("✓ ", "$text-success"), reason) for reason in words.reasons(home)]
    heading += [Content.assemble(("? ", "$text-warning"), unknown) for unknown in words.unknowns(home)]
    rows = [
        (
            Content.styled(painter.words.field(field), painter.colour(field)),
            Content("\n".join(map(printable, text.split("\n")))),
        )
        for field, text in values.items()
        if text
    ]
    title = printable(home.name or words.name(home)) + f" · {say('fictional_one')}" * words.listings.market.fictional
    return sheet(
        title,
        say("close"),
        lambda width: [*wrap(Content("\n").join(heading), width), Content(), *_named_rows(rows, width)],
    )


def query_sheet(results: Results, painter: Painter) -> Overlay:
    say = painter.labels
    sql = Content(results.sql).highlight_regex(r"\b[A-Z]{2,}\b", style="bold $text-primary")
    sql = sql.highlight_regex(r"\$\d+", style="$text-accent")
    values = [
        Content.assemble((f"${n} ", "$text-accent"), printable(repr(v))) for n, v in enumerate(results.parameters, 1)
    ]
    text = Content("\n").join([sql, Content(), *values])
    return sheet(say("query_title", count=results.count), say("close"), lambda width: wrap(text, width), wide=True)


def comparison_sheet(chunk: Chunk, readings: Mapping[str, Reading], current: str, painter: Painter) -> Overlay:
    say = painter.labels

    def sections(name: str, reading: Reading, width: int) -> list[list[Content]]:
        heading = Content.assemble(
            (printable(name), "bold $text-primary"), (f"  {say('in_use')}" * (name == current), "$text-success")
        )
        about = Content.styled(say(f"model_{name}") if f"model_{name}" in say else "", MUTED)
        return [
            [heading, *wrap(about, width)],
            wrap(painter.evidence(chunk.customer, reading.conditions), width),
            painter.reading(reading, width, quotes=False),
        ]

    def draw(width: int) -> list[Content]:
        each, rule, lines = (width + 3) // len(readings) - 3, Content.styled(" │ ", MUTED), []
        for cells in zip(*(sections(name, reading, each) for name, reading in readings.items()), strict=True):
            for row in [*zip_longest(*cells, fillvalue=Content()), [Content()] * len(cells)]:
                lines.append(rule.join(cell.truncate(each, ellipsis=True, pad=True) for cell in row))
        return lines[:-1]

    return sheet(say("comparison_title"), say("close"), draw, wide=True)


def help_sheet(say: Labels) -> Overlay:
    keys = [line.split("\t") for line in say("help_keys").split("\n")]
    rows = [(Content.styled(key, "bold $text-accent"), Content(does)) for key, does in keys]
    return sheet(
        say("help"),
        say("close"),
        lambda width: [*wrap(Content(say("help_text")), width), Content(), *_named_rows(rows, width, 16)],
    )
