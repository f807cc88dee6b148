"""What a turn was taken to mean, a move at a time."""

from collections.abc import Iterator

from textual.content import Content

from simulator.conditions import Condition
from simulator.language.text import printable
from simulator.tui.widgets.styles import MUTED, Painter
from simulator.tui.widgets.wrapping import hanging
from simulator.understanding.moves import Drop, Move, Point, Reply, Request, Shift, Tell, Want, Withdraw
from simulator.understanding.reading import Reading

_INDENT = Content("  ")


def reading_lines(reading: Reading, painter: Painter, width: int, *, answers: bool = True) -> list[Content]:
    """Without `answers`, a yes or no is left out: the models give one even where nothing was asked."""
    lines: list[Content] = []
    for move in reading.moves:
        if isinstance(move, Tell | Want):
            conditions = move.implied if isinstance(move, Tell) else move.conditions
            own = [condition for condition in conditions if condition in reading.own_conditions]
            lines += [line for condition in own for line in _condition(condition, painter, width)]
        elif answers or not isinstance(move, Reply):
            lines += _move(move, painter, width)
    if not lines:
        lines.append(Content.styled(painter.labels("nothing_inferred"), f"italic {MUTED}"))
        lines += [_field(field, score, painter, width, "") for field, score in reading.nearest]
    return lines


def _field(field: str, score: float, painter: Painter, width: int, style: str) -> Content:
    """Its name for people, and its name in the database."""
    name = (painter.words.field(field), f"{style} {painter.colour(field)}")
    return painter.scored(Content.assemble(name, (f" {printable(field)}" * (width >= 30), MUTED)), field, score, width)


def _condition(condition: Condition, painter: Painter, width: int) -> list[Content]:
    how = painter.labels("implicit" if condition.implicit else "explicit")
    described = Content.assemble(painter.words.describe(condition), (f"  {how}", MUTED))
    return [_field(condition.field, condition.score, painter, width, "bold"), *hanging(_INDENT, described, width)]


def _move(move: Move, painter: Painter, width: int) -> list[Content]:
    heading = painter.scored(Content.styled(painter.labels(_label(move)), "bold"), None, move.score, width)
    about = Content.styled(" · ", MUTED).join(_objects(move, painter))
    return [heading, *(hanging(_INDENT, about, width) if about else [])]


def _label(move: Move) -> str:
    match move:
        case Request():
            return f"act_{move.act}"
        case Reply():
            return "move_yes" if move.yes else "move_no"
        case Shift():
            return "move_more" if move.direction > 0 else "move_less"
    return f"move_{type(move).__name__.lower()}"


def _objects(move: Move, painter: Painter) -> Iterator[Content]:
    """The words that point at homes, and the fields that the move is about."""

    def named(field: str, value: str | None = None) -> Content:
        return Content.styled(painter.words.feature(field, value) or painter.words.field(field), painter.colour(field))

    def quoted(words: str) -> Content:
        return Content(painter.labels("quote", words=printable(words)))

    if isinstance(move, Request | Point | Shift):
        yield from (quoted(pointer.surface) for pointer in move.pointers if pointer.surface)
    match move:
        case Request():
            yield from (quoted(t.words) if t.field == "other" else named(t.field, t.value) for t in move.topics)
        case Drop() | Withdraw():
            yield named(move.field, move.value)
        case Shift():
            yield named(move.field)
        case Reply() | Point():
            pass
        case _:
            yield quoted(move.span.text)
