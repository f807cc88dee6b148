"""`sasshi replay`: the Replay tab on a terminal, and the same steps as text or JSON anywhere else."""

from __future__ import annotations

import argparse
import sys
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from simulator.cli.log_flags import add_log_arguments, log_options, warn
from simulator.cli.output import progress, write_json
from simulator.errors import UserError
from simulator.speech.method import DIALS, METHODS, read_method

if TYPE_CHECKING:
    from simulator.speech.logs.opening import OpenLog, Options

_DIAL_HELP = {
    "threshold": "select a specialist under this utterance distance (paper) or this doubt (refined)",
    "word_threshold": "the paper's second rule: select a specialist under this word distance",
    "alpha": "the weight of log 1, the medium recognizer's nouns",
    "beta": "the weight of log 2, the selected output's nouns",
    "window": "how many utterances back an antecedent may lie",
    "decay": "the power of the distance that divides a score",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_log_arguments(parser)
    add = parser.add_argument
    add(
        "--method", default="refined", metavar="refined|paper|FILE", help="ours (default), the paper's, or your own fit"
    )
    add("--score", action="store_true", help="print the paper's results for labelled logs, beside refined's")
    add("--errors", action="store_true", help="list each error of the chosen method, with its cause")
    add("--text", action="store_true", help="print each step as text, even on a terminal")
    add("--json", action="store_true", help="print each step as a line of JSON")
    dials = parser.add_argument_group("settings of the chosen method")
    for name, does in _DIAL_HELP.items():
        dials.add_argument(f"--{name.replace('_', '-')}", type=_dial_value(name), metavar="N", help=does)


def _dial_value(name: str) -> Callable[[str], float]:
    least, greatest, step = DIALS[name]

    def number(text: str) -> float:
        value: float = type(step)(text)
        if not least <= value <= greatest:
            raise argparse.ArgumentTypeError(f"must lie between {least:g} and {greatest:g}")
        return value

    return number


def run(arguments: argparse.Namespace) -> int:
    from simulator.speech.logs.opening import open_logs

    dials = {name: value for name in DIALS if (value := getattr(arguments, name)) is not None}
    fitted = None if arguments.method in METHODS else Path(arguments.method)
    method = read_method(fitted).name if fitted else arguments.method
    if "word_threshold" in dials and method != "paper":
        raise UserError("--word-threshold belongs to the paper's rules. Add --method paper.")
    options = replace(log_options(arguments), method=method, dials=dials, fitted=fitted)
    # Opened here even for the app, so that a wrong path is one line and not a screen.
    logs = open_logs(arguments.logs, options)
    if (
        sys.stdin.isatty()
        and sys.stdout.isatty()
        and not (arguments.json or arguments.text or arguments.score or arguments.errors)
    ):
        from simulator.tui.launch import launch

        return launch(replay=(arguments.logs, options), language=arguments.language)
    for notice in [notice for opened in logs for notice in opened.notices]:
        warn(notice)
    whole = True
    if arguments.errors:
        whole = _print_errors(logs, options, as_json=arguments.json)
    elif arguments.json or not arguments.score:
        whole = _print_steps(logs, options, as_json=arguments.json)
    if arguments.score:
        whole = _print_results(logs, options, as_json=arguments.json, warned=arguments.errors or arguments.json)
    return 0 if whole else 2


def _print_steps(logs: Sequence[OpenLog], options: Options, *, as_json: bool) -> bool:
    """False if some of a log could not be read."""
    from simulator.cli.replay_text import describe_step
    from simulator.speech.logs.readers.common import Damage

    whole = True
    for opened in logs:
        for step in opened.steps(options.settings(options.method)):
            if isinstance(step, Damage):
                whole = _report(step.message, as_json=as_json)
            elif as_json:
                write_json(step.as_json())
            else:
                print(describe_step(step, opened.log.header), flush=True)
    return whole


def _print_errors(logs: Sequence[OpenLog], options: Options, *, as_json: bool) -> bool:
    from simulator.cli.replay_text import describe_error
    from simulator.speech.logs.readers.common import Damage
    from simulator.speech.replay.errors import find_errors

    truths = (entry.truth for opened in logs for entry in opened.log.entries if not isinstance(entry, Damage))
    if not any(truth and (truth.recognizer or truth.antecedents) for truth in truths):
        raise _no_truth(logs)
    whole, causes = True, Counter[str]()
    for error in (error for opened in logs for error in find_errors(opened, options.settings(options.method))):
        if isinstance(error, Damage):
            whole = _report(error.message, as_json=as_json)
        elif as_json:
            write_json(error._asdict())
        else:
            causes[error.cause] += 1
            print(describe_error(error))
    if not as_json:
        print(f"Errors: {', '.join(f'{count} {cause}' for cause, count in causes.most_common()) or 'none'}.")
    return whole


def _print_results(logs: Sequence[OpenLog], options: Options, *, as_json: bool, warned: bool) -> bool:
    from simulator.cli.replay_text import print_results
    from simulator.speech.replay.paper_tables import gather_results

    with progress("Scoring") as report:
        results = gather_results(logs, options, report)
    for message in () if warned else results.damage:
        warn(message)
    if as_json:
        write_json({**results.runs[options.method].as_json(), "method": options.method, **results.as_json()})
    elif results.runs["paper"].selection_f is None and not results.runs["paper"].anaphors:
        raise _no_truth(logs)
    else:
        print_results(results, options)
    return not results.damage


def _report(damage: str, *, as_json: bool) -> bool:
    """Always False: the log is not whole."""
    warn(damage)
    if as_json:
        write_json({"error": damage})
    return False


def _no_truth(logs: Sequence[OpenLog]) -> UserError:
    return UserError(f"{logs[0].log.name}: no truth to score against. Add --labels; see docs/logs.md.")
