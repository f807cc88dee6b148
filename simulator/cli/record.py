"""`sasshi record`: run real recognizers on a script or on audio files, and write a log."""

import argparse
import os
import shlex
from pathlib import Path

from simulator.cli.output import console, progress, write_json
from simulator.language import LANGUAGES
from simulator.language.text import printable
from simulator.speech.recording.script import DEFAULT_GRAMMARS, language_of, read_takes
from simulator.speech.recording.session import DEFAULT_MODEL, DEFAULT_NOISE, DEFAULT_WINDOW, Settings, record


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("inputs", nargs="+", type=Path, metavar="SCRIPT|AUDIO", help="scripts to speak, WAV files, or folders of them")
    add("--into", type=Path, metavar="LOG", help="the log to write or resume (default: the first input's name, here)")
    add("--language", choices=LANGUAGES, help="needed for audio; a script's is seen from its text")
    add(
        "--grammars",
        default=DEFAULT_GRAMMARS,
        metavar="NAME|DIR",
        help="care (default), workshop, realestate or a folder",
    )
    add(
        "--model", metavar="NAME|DIR", help=f"a Whisper model on Hugging Face, or its folder (default: {DEFAULT_MODEL})"
    )
    add(
        "--noise",
        type=decibels,
        default=DEFAULT_NOISE,
        metavar="DB,…",
        help=f"signal-to-noise ratios to speak a script at (default: {','.join(f'{db:g}' for db in DEFAULT_NOISE)})",
    )
    add(
        "--window",
        type=int,
        choices=range(5, 31),
        default=DEFAULT_WINDOW,
        metavar="SECONDS",
        help="the least that Whisper encodes, from 5 to 30; less is faster (default: %(default)s)",
    )
    add("--threads", type=int, default=os.cpu_count() or 1, metavar="N", help="default: one for each core")
    add("--json", action="store_true", help="print the summary as JSON")


def decibels(text: str) -> tuple[float, ...]:
    levels = tuple(map(float, text.split(",")))
    if not all(-20 <= level <= 100 for level in levels):
        raise argparse.ArgumentTypeError("each level must lie between -20 and 100 dB")
    return levels


def run(arguments: argparse.Namespace) -> int:
    takes = read_takes(arguments.inputs)
    language = arguments.language or language_of(takes)
    name = arguments.inputs[0].resolve().stem.removesuffix(f".{language}")
    log = arguments.into or Path(f"{name}.{language}.jsonl")
    settings = Settings(
        language, arguments.grammars, arguments.model, arguments.noise, arguments.window, max(arguments.threads, 1)
    )
    try:
        with progress("Recording") as report:
            recorded = record(takes, log, settings, report)
    except KeyboardInterrupt:
        console(stderr=True).print("Stopped. The same command goes on from here.")
        raise
    if arguments.json:
        write_json({"log": str(log), "recorded": recorded, "kept": len(takes) - recorded})
    else:
        summary = f"Recorded {recorded} of {len(takes)}; {len(takes) - recorded} kept from before."
        console().print(printable(f"{summary} See them with: sasshi replay {shlex.quote(str(log))}"), soft_wrap=True)
    return 0
