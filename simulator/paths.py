"""Where the data that ships with sasshi lies, and where it keeps what it saves for the user."""

import os
from pathlib import Path

from platformdirs import user_data_path

_PACKAGE = Path(__file__).parent


def bundled(folder: str, *parts: str) -> Path:
    """A bundled file or folder. A checkout keeps profiles, grammars and logs at its top; a wheel, with the rest."""
    packaged = _PACKAGE / "data" / folder
    return (packaged if packaged.exists() else _PACKAGE.parent / folder).joinpath(*parts)


def data_folder() -> Path:
    """The user's data folder, which `SASSHI_HOME` moves. It may not exist yet."""
    return Path(os.environ.get("SASSHI_HOME") or user_data_path("sasshi", appauthor=False)).expanduser()


def private_folder(name: str) -> Path:
    """A folder under `data_folder()` that only the user can read, made if it is missing."""
    folder = data_folder() / name
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder
