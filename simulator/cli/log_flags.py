"""The flags that `replay`, `convert` and `train` share."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from simulator.cli.output import console
from simulator.language import LANGUAGES
from simulator.language.text import printable

if TYPE_CHECKING:
    from simulator.speech.logs.opening import Options


def add_log_arguments(parser: argparse._ActionsContainer, *, optional: bool = False) -> None:
    add = parser.add_argument
    add(
        "logs",
        nargs="*" if optional else "+",
        type=Path,
        metavar="LOG",
        help="sasshi logs, Julius output, CTM, Whisper or Vosk JSON, folders of them, text scripts, or a bundled log such"
        " as care.en; NAME=LOG names a recognizer",
    )
    add(
        "--grammars", metavar="DIR", help="a folder of Julian grammars and frames.toml, or care, workshop or realestate"
    )
    add("--generalist", metavar="NAME", help="the large-vocabulary recognizer, if the log does not show it")
    add("--medium", metavar="NAME", help="the recognizer with all the specialists' words")
    add("--labels", type=Path, metavar="FILE", help="a table of speakers and truth; `convert --template` starts one")
    add("--language", choices=LANGUAGES, help="of a log that does not say (default: told from its words)")


def log_options(arguments: argparse.Namespace) -> "Options":
    from simulator.speech.logs.opening import Options

    return Options(
        **{name: getattr(arguments, name) for name in ("grammars", "generalist", "medium", "labels", "language")}
    )


def warn(message: str) -> None:
    console(stderr=True).print(f"sasshi: {printable(message)}", soft_wrap=True)
