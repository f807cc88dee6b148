"""The `sasshi` command: finds the subcommand, and turns a user's mistake into one line and exit status 2."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from simulator import __version__
from simulator.errors import UserError
from simulator.language.text import printable

COMMANDS = {
    "demo": "play the guided tour",
    "serve": "show the app in a browser, on loopback",
    "chat": "hold the dialogue in line mode, for pipes and screen readers",
    "interpret": "find the conditions, evidence and clarification in single utterances",
    "simulate": "run many profile-driven dialogues and report on them",
    "replay": "replay recognizer logs through selection and anaphora resolution",
    "convert": "turn other recognizers' logs into the native format",
    "record": "run real recognizers on audio or a script, and write a log",
    "grammars": "check a folder of grammars, and what they cover of a script",
    "listings": "import and search your own homes",
    "check": "play scenarios, and show which of them fail",
    "train": "train a model on a corpus",
    "evaluate": "print the paper's measures for the models",
    "export": "write a saved conversation as Markdown, HTML, corpus lines or a handover note",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UserError(f"{message}. See `{self.prog} --help`.")


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    _speak_utf8()
    try:
        status = _dispatch(words)
        sys.stdout.flush()
    except BrokenPipeError:
        # Python flushes again at exit, and would complain then.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except UserError as error:
        return _refuse(str(error))
    except OSError as error:
        return _refuse(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except KeyboardInterrupt:
        return 130
    return status


def _dispatch(words: list[str]) -> int:
    if words and words[0] in COMMANDS:
        name = words.pop(0)
        parser = _Parser(prog=f"sasshi {name}", description=f"{COMMANDS[name][0].upper()}{COMMANDS[name][1:]}.")
    else:
        name = "app"
        parser = _Parser(
            prog="sasshi",
            usage="sasshi [options] | sasshi COMMAND [options]",
            description="A real-estate agent that takes the hint. With no command, it opens the app.",
            epilog="commands:\n" + "\n".join(f"  {command:<11}{does}" for command, does in COMMANDS.items()),
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        parser.add_argument("--version", action="version", version=f"sasshi {__version__}")
    command = import_module(f"simulator.cli.{name}")
    command.add_arguments(parser)
    status: int = command.run(parser.parse_args(words))
    return status


def _speak_utf8() -> None:
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8-sig" if stream is sys.stdin else "utf-8", errors="replace")


def _refuse(message: str) -> int:
    print(f"sasshi: {printable(message)}", file=sys.stderr)
    return 2
