"""`sasshi train`: models from a corpus."""

import argparse
import shlex
import sys
import time
from dataclasses import replace
from pathlib import Path
from typing import get_args

from simulator.cli import train_speech
from simulator.cli.output import console, progress, write_json
from simulator.domain.fields import fields
from simulator.errors import UserError
from simulator.paths import data_folder
from simulator.speech.method import METHODS
from simulator.training.corpus.loading import Split, condition_fields, load_split
from simulator.training.job import EncoderSize, Job
from simulator.training.run import check_destination, find_trainer, train_model
from simulator.understanding.models.loading import ModelKind

_QUICKEST_FIRST: tuple[ModelKind, ...] = ("svm", "rcnn", "neural")


def add_corpus_arguments(parser: argparse.ArgumentParser) -> None:
    """The options that `train` and `evaluate` share."""
    parser.add_argument(
        "--corpus",
        nargs="+",
        action="extend",
        type=Path,
        default=[],
        metavar="PATH",
        help=".tsv or .jsonl files, or folders of them; `bundled` (the default) is sasshi's own corpus",
    )
    parser.add_argument(
        "--protocol",
        choices=("default", "paper"),
        default="default",
        help="paper: implicit chunks only, with the threshold and both λ tuned on 200 of them",
    )
    parser.add_argument("--json", action="store_true", help="print JSON Lines")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--model",
        choices=(*_QUICKEST_FIRST, "all", *METHODS),
        default="all",
        help="which (default: all, the first three); refined and paper learn from recognizer logs",
    )
    add_corpus_arguments(parser)
    parser.add_argument("--into", type=Path, metavar="DIR", help="the model's folder; for `all`, their parent")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="seeds training and the split (default: 0)")
    parser.add_argument("--epochs", type=int, metavar="N", help="passes over the corpus, for neural and rcnn")
    parser.add_argument(
        "--encoder",
        choices=get_args(EncoderSize),
        default="large",
        help="for neural; small trains in a third of the time",
    )
    parser.add_argument("--vectors", type=Path, metavar="FILE", help="word vectors for rcnn, as word2vec text")
    train_speech.add_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    if arguments.model in METHODS:
        return train_speech.run(arguments)
    if arguments.logs:
        raise UserError(f"{arguments.logs[0]}: put --corpus before a corpus, or add --model refined for a log.")
    folders = _folders(arguments.model, arguments.into)
    _check_options(arguments)
    for kind, folder in folders.items():
        check_destination(kind, folder)
    split = load_split(arguments.corpus, arguments.seed, arguments.protocol)
    for kind in folders:
        find_trainer(kind)
    if own := sorted(
        {field for example in split.train if example.covers is None for field in condition_fields(example)}
        - fields().keys()
    ):
        console(stderr=True).print(f"Learning fields that the agent cannot search by: {', '.join(map(repr, own))}")
    for kind, folder in folders.items():
        began = time.monotonic()
        try:
            with progress(f"Training {kind} on {len(split.train):,} chunks") as report:
                tune = arguments.protocol == "paper"
                job = Job(split.train, folder, arguments.seed, arguments.epochs, arguments.vectors, report, tune)
                train_model(kind, replace(job, encoder=arguments.encoder))
        except KeyboardInterrupt:
            print("sasshi: stopped. The same command goes on from the last checkpoint.", file=sys.stderr)
            raise
        _announce(kind, folder, split, time.monotonic() - began, arguments)
    return 0


def _folders(model: ModelKind | str, into: Path | None) -> dict[ModelKind, Path]:
    # Absolute, because `--model svm` would mean the bundled model and not a folder of that name.
    parent = (into or data_folder() / "models").expanduser().absolute()
    kinds = [kind for kind in _QUICKEST_FIRST if model in (kind, "all")]
    return {kind: parent if into and model != "all" else parent / kind for kind in kinds}


def _check_options(arguments: argparse.Namespace) -> None:
    if not 0 <= arguments.seed < 2**31:
        raise UserError(f"--seed {arguments.seed}: give a number from 0 to {2**31 - 1}.")
    if arguments.epochs is not None and arguments.epochs < 1:
        raise UserError(f"--epochs {arguments.epochs}: give 1 or more.")
    if arguments.vectors and arguments.model not in ("rcnn", "all"):
        raise UserError("--vectors is for the RCNN alone. Add --model rcnn.")
    if arguments.vectors and not arguments.vectors.is_file():
        raise UserError(f"{arguments.vectors}: there is no such file. Give --vectors a word2vec text file.")


def _announce(kind: ModelKind, folder: Path, split: Split, seconds: float, arguments: argparse.Namespace) -> None:
    trained, held_out = len(split.train), len(split.test)
    if arguments.json:
        counts = {"chunks": trained, "held_out": held_out, "seed": arguments.seed, "seconds": round(seconds, 1)}
        write_json({"model": kind, "folder": str(folder), **counts})
        return
    model = ["--model", str(folder)]
    corpus = ["--corpus", *map(str, arguments.corpus)] if arguments.corpus else []
    protocol = ["--protocol", "paper"] if arguments.protocol == "paper" else []
    print(f"Trained {kind} on {trained:,} chunks in {seconds:,.0f} s, holding out {held_out:,}.")
    print(f"  Talk to it:  sasshi {shlex.join(model)}")
    print(f"  Measure it:  sasshi evaluate {shlex.join(model + corpus + protocol)}", flush=True)
