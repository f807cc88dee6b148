"""What to record: the lines of a script, to be spoken, or audio files."""

import csv
import io
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from simulator.errors import UserError
from simulator.language import Language
from simulator.language.text import JAPANESE, printable, read_text
from simulator.speech.logs.format import Truth, Utterance, Word

CHAT = "chat"
GENERALIST = "gen"
DEFAULT_GRAMMARS = "care"
AUDIO_SUFFIXES = frozenset({".wav", ".flac", ".ogg", ".mp3", ".aiff"})
COLUMNS = ("id", "dialogue", "speaker", "location", "transcript", "class", "antecedents")
MAX_LINE_LENGTH = 200


@dataclass(frozen=True)
class Take:
    """One utterance to record: from `audio` if it has one, else by speaking `truth.text`."""

    id: str
    #: The file, and the line of a script.
    where: str
    audio: Path | None = None
    truth: Truth | None = None
    dialogue: str | None = None
    speaker: str | None = None
    location: str | None = None

    @property
    def text(self) -> str:
        return (self.truth and self.truth.text) or ""

    def utterance(self, outputs: dict[str, tuple[Word, ...] | None], audio: str | None = None) -> Utterance:
        """As a log holds it, where the generalist's name stands for chat."""
        truth = self.truth
        return Utterance(
            id=self.id,
            dialogue=self.dialogue,
            speaker=self.speaker,
            location=self.location,
            audio=audio,
            outputs=outputs,
            truth=replace(truth, recognizer=GENERALIST) if truth and truth.recognizer == CHAT else truth,
        )


def read_takes(paths: Sequence[Path]) -> list[Take]:
    """The takes of scripts, audio files and folders of audio files, in order."""
    takes: dict[str, Take] = {}
    for path in paths:
        found = list(_takes_in(path))
        if not found:
            raise UserError(f"{path}: nothing to record or replay. Give a script with a sentence a line, or WAV files.")
        for take in found:
            if (first := takes.setdefault(take.id, take)) is not take:
                raise UserError(f"{take.where}: the id {take.id} is already that of {first.where}. Rename one.")
    return list(takes.values())


def language_of(takes: Sequence[Take]) -> Language:
    texts = [take.text for take in takes if take.text]
    if not texts:
        raise UserError(f"{takes[0].where}: which language is spoken? Add --language en or --language ja.")
    return "ja" if 2 * sum(bool(JAPANESE.search(text)) for text in texts) >= len(texts) else "en"


def check_classes(takes: Sequence[Take], specialists: Collection[str]) -> None:
    for take in takes:
        if take.truth and take.truth.recognizer not in (None, CHAT, *specialists):
            raise UserError(
                f"{take.where}: no grammar is named {take.truth.recognizer}."
                f" Use one of {', '.join([*specialists, CHAT])}, or choose other --grammars."
            )


def _takes_in(path: Path) -> Iterator[Take]:
    if not path.exists():
        raise UserError(f"{path}: no such file. Check the path.")
    if path.is_dir() or path.suffix.lower() in AUDIO_SUFFIXES:
        for file in sorted(path.iterdir()) if path.is_dir() else [path]:
            if file.suffix.lower() in AUDIO_SUFFIXES and not file.name.startswith("."):
                yield Take(file.stem, str(file), audio=file)
        return
    for count, (number, row) in enumerate(_rows(path), 1):
        yield _take(row, f"{path.name.partition('.')[0]}-{count:03}", f"{path}:{number}")


def _rows(path: Path) -> Iterator[tuple[int, Mapping[str, str]]]:
    """The rows of a table whose header names a `transcript` column; failing that, each line is a transcript."""
    lines = io.StringIO(read_text(path), newline=None).readlines()
    said = [(number, line) for number, line in enumerate(lines, 1) if line.strip(",; \t\n")[:1] not in ("", "#")]
    for position, (number, line) in enumerate(said):
        for delimiter in "\t,;":
            header = [cell.casefold() for cell in _cells(line, delimiter, f"{path}:{number}")]
            if "transcript" in header:
                return _table(header, said[position + 1 :], delimiter, path)
        if "\t" in line.strip():
            raise UserError(f"{path}:{number}: a table needs a header. Name its columns from {', '.join(COLUMNS)}.")
    return ((number, {"transcript": line.strip()}) for number, line in said)


def _table(
    header: Sequence[str], lines: Sequence[tuple[int, str]], delimiter: str, path: Path
) -> Iterator[tuple[int, Mapping[str, str]]]:
    for number, line in lines:
        cells = _cells(line, delimiter, f"{path}:{number}")
        if line.count('"') % 2:
            raise UserError(f"{path}:{number}: a quoted cell does not end on its line. Take out the line break.")
        if any(cells[len(header) :]):
            raise UserError(f"{path}:{number}: more cells than the header has. Put quotes around the transcript.")
        yield number, dict(zip(header, cells, strict=False))


def _cells(line: str, delimiter: str, where: str) -> list[str]:
    try:
        return [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter))]
    except csv.Error as error:
        raise UserError(f"{where}: {error}. Write one short sentence a line.") from error


def _take(row: Mapping[str, str], default_id: str, where: str) -> Take:
    text = printable(row.get("transcript", ""))
    if not any(map(str.isalnum, text)) or len(text) > MAX_LINE_LENGTH:
        raise UserError(f"{where}: a transcript needs words, in {MAX_LINE_LENGTH} characters at most. Mend the line.")
    antecedents = {}
    for pair in filter(str.strip, row.get("antecedents", "").split(";")):
        slot, _, noun = map(str.strip, pair.partition("="))
        if not slot or not noun:
            raise UserError(f"{where}: cannot read the antecedent {pair.strip()}. Write it as obj=juice; dest=lounge.")
        antecedents[slot] = noun
    return Take(
        row.get("id") or default_id,
        where,
        truth=Truth(text, row.get("class") or None, antecedents),
        dialogue=row.get("dialogue") or None,
        speaker=row.get("speaker") or None,
        location=row.get("location") or None,
    )
