"""A conversation's file: a header line, then one JSON line for each turn."""

import os
import secrets
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any, Literal

import msgspec
from msgspec.structs import replace

from simulator.dialogue.turn import Turn
from simulator.errors import UserError
from simulator.language.text import printable
from simulator.paths import data_folder, private_folder
from simulator.saving.migration import Migration

FORMAT_VERSION = 2
_FOLDER = "conversations"
# Python waits for it at exit.
_FLUSHER = ThreadPoolExecutor(1, "sasshi-flush")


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


class _OldLine(msgspec.Struct, frozen=True):
    number: int
    turn: dict[str, Any]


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
        self._flushed: Future[None] | None = None

    def save(self, turns: Sequence[Turn]) -> None:
        """Saves the turns that are not saved yet. After an OSError, such as a full disk, the next call tries again."""
        if len(turns) > max(self._turns, 1):
            if not self._append(_encode(turns, self._turns)):
                self._start_anew(msgspec.json.encode(self.header) + b"\n" + _encode(turns, 0))
            self._turns = len(turns)
            self._flush()

    def _flush(self) -> None:
        """Forces the file on to the disk without holding up the reply. A failure is raised by the next save."""
        assert self.path
        earlier, self._flushed = self._flushed, _FLUSHER.submit(_force_to_disk, self.path)
        if earlier and earlier.done():
            earlier.result()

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


def _force_to_disk(path: Path) -> None:
    # A new file's name is safe only once its folder is, which Windows neither needs nor allows.
    for target, flags in [(path, os.O_RDWR), (path.parent, os.O_RDONLY)][: 1 + (os.name == "posix")]:
        with suppress(FileNotFoundError):
            descriptor = os.open(target, flags)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)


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
    size, notice, migration = len(first), None, Migration() if header.version == 1 else None
    for place, line in enumerate(lines, 2):
        try:
            saved = _decode(line, migration, len(turns)) if line.strip() else None
        except (msgspec.DecodeError, ValueError):
            notice = (
                f"{path}:{place}: this line is damaged, so the conversation is read up to it. The file is unchanged."
            )
            break
        if saved:
            turns.append(saved)
            size += len(line) * line.endswith(b"\n")
    # A file of an earlier format is left as it is, and the conversation goes on in a new one.
    journal = (
        Journal(replace(header, version=FORMAT_VERSION), None, len(turns))
        if migration
        else Journal(header, path, len(turns), size)
    )
    return journal, turns, notice


def _decode(line: bytes, migration: Migration | None, expected: int) -> Turn | None:
    """None for a repeated number, which is a turn of another copy that has since moved to its own file."""
    if migration:
        old = msgspec.json.decode(line, type=_OldLine)
        return migration.turn(old.turn) if old.number == expected else None
    saved = msgspec.json.decode(line, type=_Line)
    return saved.turn if saved.number == expected else None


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
