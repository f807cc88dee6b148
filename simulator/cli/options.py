"""Options and input that several commands share."""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TextIO

from simulator.language import LANGUAGES

# Far past any turn that is allowed, even with every character escaped.
_LONGEST_LINE = 200_000


def add_engine_options(
    parser: argparse.ArgumentParser, language: str = "the opening language; it then follows what is typed"
) -> None:
    parser.add_argument("--language", choices=LANGUAGES, help=language)
    parser.add_argument("--model", help="neural (the default), svm, rcnn, or a folder made by `sasshi train`")
    parser.add_argument("--listings", type=Path, metavar="DB", help="your own homes, from `sasshi listings import`")


def engine_options(arguments: argparse.Namespace) -> dict[str, Any]:
    return {name: getattr(arguments, name) for name in ("language", "model", "listings")}


def add_resume_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--resume",
        nargs="?",
        const="last",
        metavar="CONVERSATION",
        help="go on with the last conversation, or a named one",
    )


def lines_of(stream: TextIO) -> Iterator[str]:
    """Each line as it arrives. Of an endless one, only the start is held."""
    while line := stream.readline(_LONGEST_LINE):
        rest = line
        while len(rest) == _LONGEST_LINE and not rest.endswith("\n"):
            rest = stream.readline(_LONGEST_LINE)
        yield line.rstrip("\r\n")
