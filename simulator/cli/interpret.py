"""`sasshi interpret`: conditions, evidence and clarification for single chunks."""

import argparse
import io
import sys
from pathlib import Path

import msgspec

from simulator.cli.options import add_engine_options, lines_of
from simulator.cli.output import console, write_json
from simulator.dialogue.interpretation import Interpretation
from simulator.errors import UserError
from simulator.language.text import printable, read_text
from simulator.understanding.tagging import Chunk


class _Request(msgspec.Struct):
    customer: str
    agent: str | None = None


def add_arguments(parser: argparse.ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("text", nargs="?", metavar="TEXT", help="what the customer said")
    source.add_argument(
        "--input", metavar="FILE", help='JSON Lines of {"agent": …, "customer": …}; - is standard input'
    )
    parser.add_argument("--agent", default="", metavar="TEXT", help="what the agent said just before")
    add_engine_options(parser)
    parser.add_argument("--json", action="store_true", help="write one JSON line for each chunk")


def run(arguments: argparse.Namespace) -> int:
    from simulator.listings.database import read_market
    from simulator.understanding.interpreter import Interpreter
    from simulator.understanding.models.loading import load_model

    interpreter = Interpreter(load_model(arguments.model or "neural"), read_market(arguments.listings))

    def answer(chunk: Chunk) -> None:
        found = Interpretation(chunk, interpreter.read(chunk, arguments.language), interpreter.market)
        write_json(found.as_json()) if arguments.json else _show(found)

    if arguments.input is None:
        answer(Chunk(arguments.agent, arguments.text))
        return 0
    stream = sys.stdin if arguments.input == "-" else io.StringIO(read_text(Path(arguments.input)), newline=None)
    status = 0
    for number, line in enumerate(lines_of(stream), 1):
        try:
            answer(_chunk(line, arguments.agent))
        except UserError as error:
            status, message = 2, f"{'stdin' if stream is sys.stdin else arguments.input}:{number}: {error}"
            write_json({"error": message}) if arguments.json else console(stderr=True).print(printable(message))
    return status


def _chunk(line: str, usual_agent: str) -> Chunk:
    try:
        request = msgspec.json.decode(line, type=_Request)
    except msgspec.DecodeError as error:
        problem = error if line.strip() else "The line is blank"
        raise UserError(f'{problem}. Give one JSON object a line, such as {{"customer": "I live alone."}}.') from error
    return Chunk(usual_agent if request.agent is None else request.agent, request.customer)


def _show(found: Interpretation) -> None:
    from rich.table import Table
    from rich.text import Text

    from simulator.domain.highlight import colour_of, stretches

    reading, out = found.reading, console()
    for speaker in ("agent", "customer"):
        if text := printable(found.chunk.text(speaker)):
            pieces = stretches(text, reading.conditions, speaker)
            marked = [(words, f"underline {colour_of(field, dark=True)}" if field else "") for words, field in pieces]
            out.print(Text.assemble((f"{speaker:<10}", "dim"), *marked))
    table = Table("field", "condition", "kind", "score", "evidence", box=None, header_style="dim", padding=(0, 2, 0, 0))
    for condition in reading.conditions:
        table.add_row(
            Text(printable(condition.field), colour_of(condition.field, dark=True)),
            found.words.describe(condition),
            "implicit" if condition.implicit else "explicit",
            f"{condition.score:.2f}",
            printable(" … ".join(span.text for span in condition.evidence)),
        )
    nearest = ", ".join(f"{field} {score:.2f}" for field, score in reading.nearest)
    out.print(table if reading.conditions else Text(printable(f"No condition. Nearest: {nearest}"), "dim"))
    notes = found.as_json()
    for key in ("answer", "act", "released", "clarification"):
        if note := notes[key]:
            out.print(Text.assemble((f"{key} ", "dim"), printable(note if isinstance(note, str) else ", ".join(note))))
    out.print()
