"""The flags that `replay` and `convert` share."""

import argparse
from pathlib import Path

from simulator.cli.output import console
from simulator.language import LANGUAGES
from simulator.language.text import printable


def add_log_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "logs",
        nargs="+",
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


def warn(message: str) -> None:
    console(stderr=True).print(f"sasshi: {printable(message)}", soft_wrap=True)
