"""Resuming an interrupted training run at its last finished stage: an epoch, or a part of one."""

import hashlib
from typing import Any, Protocol

import torch

from simulator.training.job import Job
from simulator.understanding.corpus import format_line


class Stateful(Protocol):
    def state_dict(self) -> dict[str, Any]: ...

    def load_state_dict(self, state: Any, /) -> Any: ...


class Checkpoint:
    """Saves and restores the given parts. One made for another corpus, seed or length is ignored."""

    def __init__(self, job: Job, *parts: Stateful, stages_an_epoch: int = 1) -> None:
        self._path = job.folder / "checkpoint.pt"
        self._parts = parts
        plan = job.seed, job.epochs, job.vectors, job.encoder, stages_an_epoch
        settings = [str(plan), *map(format_line, job.examples)]
        self._run = hashlib.sha256("\n".join(settings).encode(errors="replace")).hexdigest()

    def resume(self) -> int:
        """Restores the parts, and says how many stages they have had."""
        saved = torch.load(self._path, weights_only=True) if self._path.exists() else {}
        if saved.get("run") != self._run:
            return 0
        for part, state in zip(self._parts, saved["states"], strict=True):
            part.load_state_dict(state)
        return int(saved["stages"])

    def save(self, stages: int) -> None:
        draft = self._path.with_suffix(".draft")
        torch.save({"run": self._run, "stages": stages, "states": [part.state_dict() for part in self._parts]}, draft)
        draft.replace(self._path)

    def discard(self) -> None:
        self._path.unlink(missing_ok=True)
