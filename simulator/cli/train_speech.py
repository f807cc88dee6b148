"""`sasshi train --model refined|paper`: a speech method's settings from labelled logs."""

import argparse
import shlex
from importlib.util import find_spec
from pathlib import Path

from simulator.cli.log_flags import add_log_arguments, log_options, warn
from simulator.cli.output import progress, write_json
from simulator.errors import UserError
from simulator.language.text import printable
from simulator.paths import bundled, data_folder


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_log_arguments(parser.add_argument_group("for refined and paper"), optional=True)


def run(arguments: argparse.Namespace) -> int:
    if not find_spec("scipy"):
        raise UserError("Training needs more packages. In a checkout of sasshi, run: pip install '.[train]'")
    if arguments.corpus:
        raise UserError(f"--corpus is not for {arguments.model}. Name the logs themselves, with no flag.")
    from simulator.speech.logs.format import Utterance
    from simulator.speech.logs.opening import open_logs
    from simulator.training.speech.fitting import check_destination, fit, write_method

    into: Path = (arguments.into or data_folder() / "models").expanduser().absolute()
    path = into if into.suffix == ".toml" else into / f"{arguments.model}.toml"
    check_destination(path)
    written = sorted(bundled("asr_logs", "written").glob("*.tsv")) if arguments.model == "refined" else []
    logs = open_logs(arguments.logs or [bundled("asr_logs", "tune"), *written], log_options(arguments))
    entries = [entry for opened in logs for entry in opened.log.entries]
    damage = [entry.message for entry in entries if not isinstance(entry, Utterance)]
    for message in (*(notice for opened in logs for notice in opened.notices), *damage):
        warn(message)
    truths = [entry.truth for entry in entries if isinstance(entry, Utterance) and entry.truth]
    classes, anaphors = sum(bool(one.recognizer) for one in truths), sum(len(one.antecedents) for one in truths)
    if not classes and not anaphors:
        raise UserError(f"{logs[0].log.name}: no truth to learn from. Add --labels; see docs/logs.md.")
    if written and not arguments.logs and path.parent.resolve() == bundled("ogss").resolve():
        from simulator.training.speech.gist import write_gists

        write_gists()
    with progress(f"Fitting {arguments.model} on {len(truths):,} utterances") as report:
        write_method(fit(arguments.model, logs, report, afresh=not arguments.logs), path)
    if arguments.json:
        write_json({"model": arguments.model, "file": str(path), "utterances": classes, "anaphors": anaphors})
    else:
        print(f"Fitted {arguments.model} on {classes:,} utterances and {anaphors:,} anaphors.")
        print(printable(f"  Measure it on other logs:  sasshi replay LOG --score --method {shlex.quote(str(path))}"))
    return 2 if damage else 0
