"""Data files that users may copy into their data folder and edit."""

import re
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import msgspec

from simulator.errors import UserError
from simulator.language.text import read_text
from simulator.paths import bundled, data_folder

_Contents = TypeVar("_Contents")


def load_editable(name: str, shape: type[_Contents]) -> _Contents:
    """The user's own copy if there is one, else the bundled one."""
    own = data_folder() / name
    return cast(_Contents, _load(own if own.exists() else bundled(name), cast(Any, shape)))


@cache
def _load(path: Path, shape: Any) -> object:
    try:
        return msgspec.toml.decode(read_text(path), type=shape)
    except (msgspec.DecodeError, re.error) as error:
        raise UserError(f"{path}: {error}. Mend it, or delete the file to use the bundled one.") from error
