"""`sasshi convert`: other recognizers' logs in the native format, or a table to label them in."""

import argparse
import sys
from pathlib import Path

from simulator.cli.log_flags import add_log_arguments, log_options, warn
from simulator.errors import UserError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_log_arguments(parser)
    parser.add_argument(
        "--template",
        nargs="?",
        const="-",
        metavar="FILE",
        help="write the table for --labels instead, to standard output or to a new .tsv or .csv file",
    )
    parser.add_argument("--json", action="store_true", help="changes nothing: a log is JSON Lines")


def run(arguments: argparse.Namespace) -> int:
    from simulator.speech.logs.format import Utterance, write_log
    from simulator.speech.logs.labels import write_template
    from simulator.speech.logs.opening import open_logs

    opened, *others = open_logs(arguments.logs, log_options(arguments))
    if others:
        raise UserError(f"{opened.log.path}: already a sasshi log, with a header of its own. Convert it alone.")
    log = opened.log
    if arguments.template is None:
        write_log(sys.stdout.buffer, [log.header])
        write_log(sys.stdout.buffer, (entry for entry in log.entries if isinstance(entry, Utterance)))
    elif arguments.template == "-":
        write_template(log, sys.stdout, "\t")
    else:
        path = Path(arguments.template)
        if path.exists():
            raise UserError(f"{path}: exists, and may hold labels. Name a new file for the template.")
        # Excel takes a file for UTF-8 only if it has a byte order mark.
        with path.open("x", encoding="utf-8-sig", newline="") as stream:
            write_template(log, stream, "," if path.suffix.lower() == ".csv" else "\t")
    damage = [entry.message for entry in log.entries if not isinstance(entry, Utterance)]
    for message in (*opened.remarks, *damage):
        warn(message)
    return 2 if damage else 0
