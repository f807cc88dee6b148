"""Finding and loading a model by its name or its folder."""

from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Literal, get_args

import msgspec

from simulator.errors import UserError
from simulator.paths import bundled
from simulator.understanding.tagging import Model

ModelKind = Literal["neural", "svm", "rcnn"]
MODEL_KINDS: tuple[ModelKind, ...] = get_args(ModelKind)
FORMAT_VERSION = 2
_CLASSES = {"neural": "NeuralModel", "svm": "SvmModel", "rcnn": "RcnnModel"}


class Manifest(msgspec.Struct, frozen=True):
    """`model.json`, which makes a folder of weights a model."""

    kind: ModelKind
    seed: int
    #: The batches that it learnt from, so that it is never tested on them.
    batches: list[str]
    format: Literal["sasshi-model"] = "sasshi-model"
    version: int = FORMAT_VERSION

    def save(self, folder: Path) -> None:
        (folder / "model.json").write_bytes(msgspec.json.format(msgspec.json.encode(self)))


def model_folder(name: str) -> Path:
    return bundled("models", name) if name in MODEL_KINDS else Path(name)


def read_manifest(name: str) -> Manifest:
    path = model_folder(name) / "model.json"
    try:
        manifest = msgspec.json.decode(path.read_bytes(), type=Manifest)
    except (OSError, msgspec.DecodeError) as error:
        raise UserError(f"{name}: not a model. Give neural, svm, rcnn or a folder made by `sasshi train`.") from error
    if manifest.version > FORMAT_VERSION:
        raise UserError(f"{path}: made by a newer sasshi (format {manifest.version}). Upgrade sasshi.")
    return manifest


@cache
def load_model(name: str) -> Model:
    kind = read_manifest(name).kind
    model_class = getattr(import_module(f"simulator.understanding.models.{kind}"), _CLASSES[kind])
    try:
        model: Model = model_class(model_folder(name))
    except Exception as error:  # onnxruntime and tokenizers raise bare Exceptions
        raise UserError(f"{model_folder(name)}: the model is damaged ({error}). Train or install it again.") from error
    return model
