"""Running a trainer so that its folder holds a working model before, during and after."""

from collections.abc import Callable
from dataclasses import replace
from importlib import import_module
from pathlib import Path

import msgspec

from simulator.errors import UserError
from simulator.training.corpus.loading import condition_fields
from simulator.training.job import Job
from simulator.understanding.corpus import Example
from simulator.understanding.models.loading import Manifest, ModelKind, read_manifest
from simulator.understanding.tagging import NUMBER

#: Holds the checkpoint and the new weights, inside the model's folder, until training has ended well.
WORKSHOP = ".training"


_TRAINERS = {"neural": "neural.fit", "svm": "paper.svm", "rcnn": "paper.rcnn"}


def find_trainer(kind: ModelKind) -> Callable[[Job], None]:
    try:
        trainer: Callable[[Job], None] = import_module(f"simulator.training.{_TRAINERS[kind]}").train
    except ModuleNotFoundError as error:
        raise UserError(
            f"Training needs {error.name}, from the `train` extra. In a checkout of sasshi, run: pip install '.[train]'"
        ) from error
    return trainer


def check_destination(kind: ModelKind, folder: Path) -> None:
    """Only a new or empty folder, or an earlier model of the same kind, may be written to."""
    if folder.is_file():
        raise UserError(f"{folder}: this is a file. Give --into a folder.")
    if not folder.exists() or all(path.name.startswith(".") for path in folder.iterdir()):
        return
    try:
        present = read_manifest(str(folder.resolve())).kind
    except UserError as error:
        raise UserError(f"{folder}: this folder holds other things than a model. Give --into a new one.") from error
    if present != kind:
        raise UserError(f"{folder}: this folder holds the {present} model, not {kind}. Give --into another.")


def train_model(kind: ModelKind, job: Job) -> None:
    """Trains into `job.folder`. Run again after an interruption, it goes on from the last checkpoint."""
    trainer = find_trainer(kind)
    check_destination(kind, job.folder)
    if not any(map(condition_fields, job.examples)):
        raise UserError("No chunk of the training split is labelled with a field. Give --corpus more labelled chunks.")
    workshop = job.folder / WORKSHOP / kind
    workshop.mkdir(parents=True, exist_ok=True)
    examples = [_with_evidence(example) for example in job.examples]
    if kind != "neural":
        examples = [_as_in_the_paper(example) for example in examples if example.covers is None]
    trainer(replace(job, examples=examples, folder=workshop))
    Manifest(kind, job.seed, sorted({example.batch for example in examples})).save(workshop)
    outdated = {path.name for path in job.folder.glob("encoder*.data")} - {path.name for path in workshop.iterdir()}
    try:
        _move_up(workshop, job.folder)
    except KeyboardInterrupt:
        _move_up(workshop, job.folder)  # half old and half new would be no model at all
        raise
    for name in outdated:
        (job.folder / name).unlink()
    workshop.rmdir()
    if not any(workshop.parent.iterdir()):
        workshop.parent.rmdir()


def _move_up(workshop: Path, folder: Path) -> None:
    for path in list(workshop.iterdir()):
        path.replace(folder / path.name)


def _with_evidence(example: Example) -> Example:
    """A label without evidence rests on all that the customer said."""
    whole = (example.chunk.whole,)
    marks = tuple(msgspec.structs.replace(mark, evidence=mark.evidence or whole) for mark in example.marks)
    return msgspec.structs.replace(example, marks=marks)


def _as_in_the_paper(example: Example) -> Example:
    """The paper's models find fields. A denial implies none, and words that point at a home name none."""
    marks = tuple(mark for mark in example.marks if mark.mode not in ("withdrawn", "pointing") and mark.field != NUMBER)
    return msgspec.structs.replace(example, marks=marks)
