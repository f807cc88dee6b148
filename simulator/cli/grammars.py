"""`sasshi grammars check`: mistakes in a folder of grammars, and the lines of scripts that they do not cover."""

import argparse
from pathlib import Path

from simulator.cli.output import write_json
from simulator.errors import UserError
from simulator.language import LANGUAGES
from simulator.language.text import printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    does = "find mistakes in the grammars and frames.toml; exits 1 if there are any"
    check = parser.add_subparsers(dest="action", required=True).add_parser("check", help=does, description=does)
    check.add_argument("grammars", metavar="DIR", help="a folder of grammars, or care, workshop or realestate")
    check.add_argument("scripts", nargs="*", type=Path, metavar="SCRIPT", help="list its lines that no grammar covers")
    check.add_argument("--json", action="store_true", help="print each finding as a line of JSON")


def run(arguments: argparse.Namespace) -> int:
    from simulator.speech.grammar.frames import FRAMES_FILE, read_frames
    from simulator.speech.grammar.julian import read_grammars
    from simulator.speech.grammar.mistakes import Mistake, find_mistakes
    from simulator.speech.recording.script import language_of, read_takes
    from simulator.speech.replay.coverage import uncovered_lines

    found, count = [], 0
    for folder in _folders(arguments.grammars):
        grammars = read_grammars(folder)
        count += len(grammars)
        frames = read_frames(folder, grammars)
        lack = Mistake(str(folder), f"no {FRAMES_FILE}, so orders get no frames. See docs/grammars.md.")
        found += find_mistakes(frames) if frames else [lack]
    for script in arguments.scripts:
        found += uncovered_lines(script, arguments.grammars, language_of(read_takes([script])))
    for mistake in found:
        if arguments.json:
            write_json(mistake._asdict())
        else:
            print(printable(f"{mistake.where}: {mistake.problem}"))
    if not arguments.json:
        print(f"Grammars checked: {count}. Findings: {len(found) or 'none'}.")
    return 1 if found else 0


def _folders(name: str) -> list[Path]:
    """The folder itself, or each of its languages' folders."""
    from simulator.speech.grammar.julian import find_grammars

    own = Path(name)
    if own.is_dir():
        return [own / language for language in LANGUAGES if (own / language).is_dir()] or [own]
    if bundled := [folder for language in LANGUAGES if (folder := find_grammars(name, language))]:
        return bundled
    raise UserError(f"{own}: no such folder of grammars. Name a folder of .grammar and .voca files, or care.")
