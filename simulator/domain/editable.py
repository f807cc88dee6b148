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
    return cast(_Contents, _load(name, own if own.exists() else None, cast(Any, shape)))


def load_bundled(name: str, shape: type[_Contents]) -> _Contents:
    return cast(_Contents, _load(name, None, cast(Any, shape)))


@cache
def _load(name: str, own: Path | None, shape: Any) -> object:
    try:
        return msgspec.toml.decode(read_text(own) if own else bundled(name).read_bytes(), type=shape)
    except (msgspec.DecodeError, re.error) as error:
        raise UserError(f"{own or name}: {error}. Mend it, or delete the file to use the bundled one.") from error
