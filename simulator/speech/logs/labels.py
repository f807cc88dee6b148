"""The table that adds speakers and truth to a log that has none: reading it, and writing its template."""

import csv
import io
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, TextIO

import msgspec

from simulator.errors import UserError
from simulator.language.text import ENCODINGS, fold, printable, read_text
from simulator.speech.grammar.julian import JULIUS_ENCODINGS
from simulator.speech.logs.format import Header, Truth, Utterance
from simulator.speech.logs.readers.common import Damage, Log, audio_record
from simulator.speech.recording.script import CHAT, COLUMNS
from simulator.speech.selection.sounds import join_words

_NAMED_IDS = 8
_SETTING = ("dialogue", "speaker", "location")
_FORMULA_SIGNS = ("=", "+", "-", "@")


class _Row(NamedTuple):
    where: str
    cells: Mapping[str, str]


def apply_labels(logs: Sequence[Log], path: Path) -> tuple[list[Log], list[str]]:
    """The logs with the table's filled cells laid over them, and a notice of the ids that met no partner."""
    # A few Shift_JIS names in an ASCII table would pass for cp1252.
    japanese = any(log.header.language == "ja" for log in logs)
    rows = _read_rows(path, read_text(path, JULIUS_ENCODINGS if japanese else ENCODINGS))
    used, unlabelled, labelled = set(), [], []
    for log in logs:
        entries: list[Utterance | Damage] = []
        for entry in log.entries:
            if isinstance(entry, Utterance):
                if key := next((key for key in _keys(entry) if key in rows), None):
                    used.add(key)
                    entry = _label(entry, rows[key], log.header)
                else:
                    unlabelled.append(entry.id)
            entries.append(entry)
        labelled.append(replace(log, entries=entries))
    strays = {"no utterance has the id": [key for key in rows if key not in used], "no row for": unlabelled}
    return labelled, [f"{path}: {problem} {_some(ids)}." for problem, ids in strays.items() if ids]


def write_template(log: Log, stream: TextIO, delimiter: str) -> None:
    """A row for each utterance, with what is known filled in. The last column is only there to be read."""
    writer = csv.writer(stream, delimiter=delimiter, lineterminator="\n")
    writer.writerow([*COLUMNS, "heard"])
    generalists = log.header.named("generalist")
    for entry in log.entries:
        if isinstance(entry, Utterance):
            truth = entry.truth or Truth()
            heard = next(filter(None, map(entry.outputs.get, [*generalists, *entry.outputs])), ())
            cells = [
                *(entry.id, entry.dialogue, entry.speaker, entry.location, truth.text),
                CHAT if truth.recognizer in generalists else truth.recognizer,
                "; ".join(f"{slot}={noun}" for slot, noun in truth.antecedents.items()),
                join_words([word.word for word in heard], log.header.language),
            ]
            # A spreadsheet would run a cell that starts like a formula.
            writer.writerow(
                "'" * cell.startswith(_FORMULA_SIGNS) + cell for cell in (printable(c or "") for c in cells)
            )


def _keys(utterance: Utterance) -> Iterator[str]:
    yield utterance.id
    yield utterance.audio or ""
    yield f"{utterance.id}.wav"
    if utterance.id.isdecimal():
        yield utterance.id.lstrip("0") or "0"  # as a spreadsheet saves 007


def _some(ids: Sequence[str]) -> str:
    return ", ".join(ids[:_NAMED_IDS]) + (f" and {len(ids) - _NAMED_IDS:,} more" if len(ids) > _NAMED_IDS else "")


def _read_rows(path: Path, text: str) -> dict[str, _Row]:
    for delimiter in "\t,;":
        reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter)
        try:
            header = next((names for row in reader if "id" in (names := [fold(cell).strip() for cell in row])), [])
            if len(set(header) & set(COLUMNS)) > 1:
                return _by_id([(f"{path}:{reader.line_num}", row) for row in reader], header)
        except csv.Error as error:
            raise UserError(f"{path}:{reader.line_num}: {error}. Check the quotes on this line.") from error
    raise UserError(f"{path}:1: no header of {', '.join(COLUMNS)}. Start from `sasshi convert LOG --template`.")


def _by_id(lines: Sequence[tuple[str, list[str]]], header: Sequence[str]) -> dict[str, _Row]:
    rows: dict[str, _Row] = {}
    spellings: dict[tuple[str, str], str] = {}
    for where, line in lines:
        values = [
            cell[1:] if cell[:1] == "'" and cell[1:].startswith(_FORMULA_SIGNS) else cell.strip() for cell in line
        ]
        if any(values[len(header) :]):
            raise UserError(f"{where}: more cells than the header has. Put quotes around the transcript.")
        cells = {name: value for name, value in zip(header, values, strict=False) if value}
        if "id" not in cells or fold(cells["id"]) == "id":
            continue
        for name in cells.keys() & _SETTING:
            # "Kimura" and "kimura." are one speaker, and so no change of situation.
            cells[name] = spellings.setdefault((name, fold(cells[name]).rstrip(".。")), cells[name])
        key = audio_record(cells["id"]).audio or "" if cells["id"].endswith(".wav") else cells["id"]
        if (first := rows.setdefault(key, _Row(where, cells))).cells != cells:
            raise UserError(f"{where}: the id {key} is already labelled at {first.where}. Keep one of the rows.")
    return rows


def _label(utterance: Utterance, row: _Row, header: Header) -> Utterance:
    before = utterance.truth or Truth()
    truth = Truth(
        row.cells.get("transcript", before.text),
        _recognizer(row, header) or before.recognizer,
        _antecedents(row) or before.antecedents,
    )
    setting = {name: row.cells[name] for name in _SETTING if name in row.cells}
    return msgspec.structs.replace(utterance, truth=None if truth == Truth() else truth, **setting)


def _recognizer(row: _Row, header: Header) -> str | None:
    classes = {fold(name): name for name, role in header.recognizers.items() if role != "medium"}
    classes.setdefault(CHAT, next(iter(header.named("generalist")), CHAT))
    if (given := row.cells.get("class")) and fold(given) not in classes:
        raise UserError(f"{row.where}: no class is named {given}. Use one of {', '.join(classes)}.")
    return classes[fold(given)] if given else None


def _antecedents(row: _Row) -> dict[str, str]:
    """`obj=juice; dest=lounge`. A noun alone is the object."""
    antecedents = {}
    text = row.cells.get("antecedents", "").translate(str.maketrans("；＝、,", ";=;;"))
    for pair in filter(str.strip, text.split(";")):
        slot, sign, noun = map(str.strip, pair.rpartition("="))
        if not noun or (sign and not slot):
            raise UserError(f"{row.where}: cannot read {pair.strip()}. Write antecedents as obj=juice; dest=lounge.")
        antecedents[fold(slot) or "obj"] = noun
    return antecedents
