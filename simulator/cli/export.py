"""`sasshi export`: a saved conversation as Markdown, HTML, corpus lines or a handover note."""

import argparse
import sys
from pathlib import Path
from typing import Literal

from simulator.errors import UserError
from simulator.language.text import printable

_FORMAT_OF_SUFFIX: dict[str, Literal["markdown", "html", "corpus"]] = {
    ".html": "html",
    ".htm": "html",
    ".tsv": "corpus",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("conversation", nargs="?", default="last", help="its file, its name, or `last` (the default)")
    parser.add_argument(
        "--format", choices=("markdown", "html", "corpus", "handover"), help="by default, by --output's suffix"
    )
    parser.add_argument("--output", "-o", type=Path, metavar="FILE", help="a new file, instead of standard output")
    parser.add_argument("--list", action="store_true", help="list the saved conversations, the latest first")


def run(arguments: argparse.Namespace) -> int:
    from simulator.saving.export import export_conversation
    from simulator.saving.journal import opening_words, saved_conversations

    if arguments.list:
        for path in saved_conversations():
            print(path.stem, opening_words(path), sep="  ")
        return 0
    output: Path | None = arguments.output
    style = arguments.format or _FORMAT_OF_SUFFIX.get(output.suffix.lower() if output else "", "markdown")
    text, notice = export_conversation(arguments.conversation, style)
    if notice:
        print(printable(notice), file=sys.stderr)
    if output is None:
        sys.stdout.write(text)
    elif output.exists():
        raise UserError(f"{output} exists already. Name a new file, or delete that one.")
    else:
        output.write_text(text, encoding="utf-8")
    return 0
