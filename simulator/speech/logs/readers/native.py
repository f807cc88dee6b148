"""sasshi's own log. Only the lines' places are kept, so a log of any length opens at once."""

import io
import threading
import weakref
from array import array
from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO, overload

import msgspec

from simulator.errors import UserError
from simulator.speech.logs.format import FORMAT, VERSION, Header, Utterance
from simulator.speech.logs.readers.common import Damage, Log

MAX_LINE_BYTES = 1_000_000
_DECODER = msgspec.json.Decoder(Utterance, strict=False)


def recognises(head: str) -> bool:
    first = head.lstrip().partition("\n")[0]
    # Named further down, the format is ours but its first line is not, and the message should say so.
    return f'"{FORMAT}"' in head or (first.startswith("{") and ('"recognizers"' in first or '"outputs"' in first))


def read(path: Path, encoding: str) -> Log:
    stream: BinaryIO = (
        path.open("rb", buffering=1 << 16)
        if encoding == "utf_8_sig"
        else io.BytesIO(path.read_bytes().decode(encoding, "replace").encode())
    )
    lines = _Lines(path, stream)
    return Log(path.name, path, lines.header, lines)


class _Lines(Sequence[Utterance | Damage]):
    def __init__(self, path: Path, stream: BinaryIO) -> None:
        self._path, self._stream, self._lock = path, stream, threading.Lock()
        weakref.finalize(self, stream.close)
        self._offsets, self._numbers = array("q"), array("q")
        offset = 0
        for number, line in enumerate(stream, 1):
            if not line.isspace():
                self._offsets.append(offset)
                self._numbers.append(number)
            offset += len(line)
        self.header = self._header()

    def __len__(self) -> int:
        return len(self._offsets) - 1

    @overload
    def __getitem__(self, index: int) -> Utterance | Damage: ...
    @overload
    def __getitem__(self, index: slice) -> list[Utterance | Damage]: ...
    def __getitem__(self, index: int | slice) -> Utterance | Damage | list[Utterance | Damage]:
        positions = range(1, len(self._offsets))[index]
        return self._entry(positions) if isinstance(positions, int) else list(map(self._entry, positions))

    def _line(self, position: int) -> bytes:
        with self._lock:
            self._stream.seek(self._offsets[position])
            return self._stream.readline(MAX_LINE_BYTES).removeprefix(b"\xef\xbb\xbf")

    def _header(self) -> Header:
        where = f"{self._path}:{self._numbers[0]}"
        try:
            header = msgspec.json.decode(self._line(0), type=Header, strict=False)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise UserError(f"{where}: not a log's header ({error}). See docs/logs.md for the first line.") from error
        if header.format != FORMAT or header.version > VERSION:
            raise UserError(f"{where}: this sasshi reads {FORMAT} up to version {VERSION}. Upgrade sasshi.")
        return header

    def _entry(self, position: int) -> Utterance | Damage:
        line = self._line(position)
        try:
            utterance = _DECODER.decode(line)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            problem = f"longer than {MAX_LINE_BYTES:,} bytes" if len(line) >= MAX_LINE_BYTES else str(error)
        else:
            if not (unknown := utterance.outputs.keys() - self.header.recognizers.keys()):
                return utterance
            problem = f"the header gives no role for {', '.join(sorted(unknown))}"
        return Damage(f"{self._path}:{self._numbers[position]}: {problem}. Mend or delete the line.")
