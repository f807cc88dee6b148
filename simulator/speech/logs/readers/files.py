"""From the paths that a user gives to logs: each file's format is told from its content."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import msgspec

from simulator.errors import UserError
from simulator.language import Language
from simulator.language.text import encoding_of
from simulator.paths import bundled
from simulator.speech.grammar.julian import JULIUS_ENCODINGS
from simulator.speech.logs.format import Role
from simulator.speech.logs.readers import ctm, julius_module, julius_text, native, script, vosk, whisper
from simulator.speech.logs.readers.common import Damage, FileContents, Log
from simulator.speech.logs.readers.merging import assign_roles, merge

#: Other recognizers' logs are read whole. A native log may be of any size.
MAX_FOREIGN_BYTES = 250_000_000
LOG_SUFFIXES = frozenset({".jsonl", ".json", ".log", ".out", ".xml", ".ctm"})
_FORMATS = (whisper, vosk, julius_module, julius_text, ctm)
_HEAD_BYTES = 256_000


def read_logs(paths: Sequence[Path], roles: Mapping[Role, str] = {}, language: Language | None = None) -> list[Log]:
    """Each native file or script as a log, and all other files as one log. `NAME=PATH` names a recognizer."""
    logs, others, unread = [], [], []
    files = [file for path in paths for file in _files(path)]
    for path, name in files:
        encoding, head = _peek(path)
        if native.recognises(head):
            log = native.read(path, encoding)
            recognizers = assign_roles(log.header.recognizers, roles, str(path))
            logs.append(replace(log, header=msgspec.structs.replace(log.header, recognizers=recognizers)))
        elif path.suffix.lower() in script.SUFFIXES and not any(reader.recognises(head) for reader in _FORMATS):
            logs.append(script.read(path, language))
        elif (reading := _read_other(path, encoding, head)).records:
            others.append((reading, name))
        else:
            unread.append(reading.damage[0])
    if others:
        logs.append(merge(others, roles, language))
    if unread and not others:
        raise UserError(unread[0].message)
    if unread:
        logs[-1] = replace(logs[-1], entries=[*logs[-1].entries, *unread])
    return logs


def _files(path: Path) -> Iterator[tuple[Path, str | None]]:
    name = None
    if not path.exists() and (named := re.fullmatch(r"([\w-]+)=(.+)", str(path))):
        name, path = named[1], Path(named[2])
    if not path.exists():
        path = _bundled_log(path)
    if not path.is_dir():
        yield path, name
        return
    inside = [file for file in (*path.glob("*"), *path.glob("*/*")) if file.suffix.lower() in LOG_SUFFIXES]
    if not (inside := [file for file in inside if file.is_file() and not file.name.startswith(".")]):
        raise UserError(f"{path}: no logs in this folder. Name files that end in {', '.join(sorted(LOG_SUFFIXES))}.")
    yield from ((file, name) for file in sorted(inside, key=_in_counting_order))


def _bundled_log(path: Path) -> Path:
    """`care.en`, `test`, or either as a checkout has it: `asr_logs/care.en.jsonl`."""
    inside = bundled("asr_logs", *path.parts[path.parts[0] == "asr_logs" :])
    if found := next((one for one in (inside, Path(f"{inside}.jsonl")) if one.exists()), None):
        return found
    raise UserError(f"{path}: no such file. Check the path, or name a bundled log such as care.en.")


def _in_counting_order(path: Path) -> str:
    """u2 before u10: the order of files is the order of a dialogue."""
    return re.sub(r"\d+", lambda number: number[0].zfill(12), str(path))


def _peek(path: Path) -> tuple[str, str]:
    """A file's encoding and its first lines. A log may be cut in the middle of a character, so the last is not asked."""
    if not path.is_file():
        raise UserError(f"{path}: not a regular file. Save the log to a file first.")
    with path.open("rb") as stream:
        head = stream.read(_HEAD_BYTES)
    # whisper.cpp writes each token's bytes as they are, and a token may be part of a character.
    if b'"transcription"' in head and b'"systeminfo"' in head:
        return "utf_8_sig", head.decode("utf_8_sig", "replace")
    encoding = encoding_of(head.rpartition(b"\n")[0] or head, JULIUS_ENCODINGS) or "utf_8_sig"
    return encoding, head.decode(encoding, "replace").removeprefix("\ufeff")


def _read_other(path: Path, encoding: str, head: str) -> FileContents:
    reader = next((reader for reader in _FORMATS if reader.recognises(head)), None)
    if reader is None:
        problem = "not a log that sasshi knows" if head.strip() else "empty"
        cure = "Give a sasshi log, Julius output, CTM, Whisper or Vosk JSON, or a .txt or .tsv script"
        return FileContents(path, damage=[Damage(f"{path}:1: {problem}. {cure}.")])
    if path.stat().st_size > MAX_FOREIGN_BYTES:
        raise UserError(f"{path}: larger than {MAX_FOREIGN_BYTES // 1_000_000} MB. Split it, and convert each part.")
    # Where there are line feeds, only they end a line: Julius redraws its progress with carriage returns.
    newline = "\n" if "\n" in head else None
    with path.open(encoding=encoding, errors="replace", newline=newline) as lines:
        reading: FileContents = reader.read(path, lines)
    if not reading.records and not reading.damage:
        reading.note(1, "no recognition result in this file. Check that the recognizer heard some audio")
    return reading
