"""A conversation's file: a header line, then one JSON line for each turn."""

import os
import secrets
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import Literal

import msgspec

from simulator.dialogue.events import Turn
from simulator.errors import UserError
from simulator.language.text import printable
from simulator.paths import data_folder, private_folder

FORMAT_VERSION = 1
_FOLDER = "conversations"


class Header(msgspec.Struct, frozen=True, kw_only=True):
    format: Literal["sasshi-conversation"] = "sasshi-conversation"
    version: int = FORMAT_VERSION
    model: str = "neural"
    #: The user's own database, if any, and when it was last changed.
    listings: str | None = None
    listings_changed: int | None = None


class _Line(msgspec.Struct, frozen=True):
    number: int
    turn: Turn


class _Version(msgspec.Struct, frozen=True):
    format: Literal["sasshi-conversation"]
    version: int


class Journal:
    """Appends only to a file that is as it left it, and otherwise moves to a new one.

    That one rule covers a torn last line, a deleted file, and two copies of sasshi that resumed the same file.
    """

    def __init__(self, header: Header, path: Path | None = None, turns: int = 0, size: int = 0) -> None:
        self.header, self.path = header, path
        self._turns, self._size = turns, size

    def save(self, turns: Sequence[Turn]) -> None:
        """Saves the turns that are not saved yet. After an OSError, such as a full disk, the next call tries again."""
        if len(turns) > max(self._turns, 1):
            if not self._append(_encode(turns, self._turns)):
                self._start_anew(msgspec.json.encode(self.header) + b"\n" + _encode(turns, 0))
            self._turns = len(turns)

    def _append(self, lines: bytes) -> bool:
        if self.path is None or not self.path.exists() or self.path.stat().st_size != self._size:
            return False
        with self.path.open("ab") as file:
            file.write(lines)
        self._size += len(lines)
        return self.path.stat().st_size == self._size

    def _start_anew(self, content: bytes) -> None:
        path = private_folder(_FOLDER) / f"{datetime.now():%Y-%m-%d-%H%M%S}-{secrets.token_hex(2)}.jsonl"
        draft = path.with_suffix(".draft")
        try:
            with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
                file.write(content)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
        self.path, self._size = path, len(content)


def _encode(turns: Sequence[Turn], start: int) -> bytes:
    return msgspec.json.Encoder().encode_lines([_Line(number, turns[number]) for number in range(start, len(turns))])


def saved_conversations() -> list[Path]:
    """The latest first."""
    return sorted((data_folder() / _FOLDER).glob("*.jsonl"), key=lambda path: path.stat().st_mtime_ns, reverse=True)


def find_conversation(name: str) -> Path:
    """By its path, by the start of its name, or `last`."""
    if Path(name).is_file():
        return Path(name)
    for path in saved_conversations():
        if name == "last" or path.name.startswith(name):
            return path
    if name == "last":
        raise UserError(f"No conversation is saved in {data_folder() / _FOLDER} yet. Hold one first.")
    raise UserError(f"{name}: no such conversation. `sasshi export --list` shows those that are saved.")


def read_journal(path: Path) -> tuple[Journal, list[Turn], str | None]:
    """The file's turns up to any damage, a journal that goes on from them, and a notice if there was damage."""
    first, *lines = path.read_bytes().splitlines(keepends=True) or [b""]
    header = _read_header(path, first.removeprefix(b"\xef\xbb\xbf"))
    turns: list[Turn] = []
    size, notice = len(first), None
    for place, line in enumerate(lines, 2):
        try:
            saved = msgspec.json.decode(line, type=_Line) if line.strip() else None
        except (msgspec.DecodeError, UnicodeDecodeError):
            notice = (
                f"{path}:{place}: this line is damaged, so the conversation is read up to it. The file is unchanged."
            )
            break
        # A repeated number is a turn of another copy, which has since moved to its own file.
        if saved and saved.number == len(turns):
            turns.append(saved.turn)
            size += len(line) * line.endswith(b"\n")
    return Journal(header, path, len(turns), size), turns, notice


def opening_words(path: Path) -> str:
    """Enough to tell one conversation from another."""
    try:
        said = [turn.customer for turn in read_journal(path)[1] if turn.customer]
    except UserError as error:
        return printable(str(error))
    return printable(" / ".join(said))[:70]


def _read_header(path: Path, line: bytes) -> Header:
    try:
        if (version := msgspec.json.decode(line, type=_Version).version) > FORMAT_VERSION:
            raise UserError(f"{path}: saved by a newer sasshi (format {version}). Upgrade sasshi.")
        return msgspec.json.decode(line, type=Header)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise UserError(f"{path}:1: not a saved conversation. `sasshi export --list` shows those that are.") from error
