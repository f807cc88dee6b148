"""The JSON of Whisper, whisper.cpp, faster-whisper, WhisperX and whisper-timestamped.

What they call words may be tokens, single characters or halves of "well-lit". So a segment's own text is cut into
words, and the pieces only lend their confidences.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from statistics import fmean

import msgspec
from rapidfuzz.distance import Levenshtein

from simulator.speech.logs.format import Word
from simulator.speech.logs.readers.common import UNNAMED, FileContents, Record, spoken
from simulator.speech.logs.readers.json_values import Result, results, word_spans

_SIGNS = re.compile(r'"(?:segments|transcription|words|avg_logprob)"\s*:|^\s*\[?\s*\{\s*"start"\s*:')
#: [_BEG_], [_TT_100], <|endoftext|>, and whisper-timestamped's [*] for a hesitation.
_SPECIAL = re.compile(r"\[_\w+\]|<\|.*?\|>|\[\*\]")


class _Piece(msgspec.Struct):
    """Each program has its own names for the text and its confidence."""

    word: str = ""
    text: str = ""
    probability: float | None = None
    p: float | None = None
    score: float | None = None
    confidence: float | None = None

    @property
    def chance(self) -> float | None:
        return next((one for one in (self.probability, self.p, self.score, self.confidence) if one is not None), None)


class _Segment(Result, kw_only=True):
    text: str = ""
    #: faster-whisper's words were once tuples of start, end, word and probability.
    words: list[_Piece | tuple[float, float, str, float]] | None = None
    #: Only whisper.cpp's are more than numbers.
    tokens: list[_Piece | int] | None = None

    def pieces(self) -> Iterator[_Piece]:
        for piece in self.words or self.tokens or ():
            if not isinstance(piece, int):
                yield _Piece(piece[2], probability=piece[3]) if isinstance(piece, tuple) else piece


class _Transcription(_Segment, kw_only=True):
    segments: tuple[_Segment, ...] = ()
    transcription: tuple[_Segment, ...] = ()
    #: With a start, it is itself a segment: faster-whisper gives a list of those.
    start: float | None = None


def recognises(head: str) -> bool:
    return head.lstrip().startswith(("{", "[")) and bool(_SIGNS.search(head))


def read(path: Path, lines: Iterable[str]) -> FileContents:
    reading = FileContents(path, roles={UNNAMED: "generalist"})
    transcriptions = list(results(lines, _Transcription, reading))
    if transcriptions and all(one.start is not None and not (one.file or one.audio) for one in transcriptions):
        transcriptions = [_Transcription(segments=tuple(transcriptions))]
    for transcription in transcriptions:
        record = transcription.record()
        segments = list(map(_words, transcription.segments or transcription.transcription or [transcription]))
        if len(transcriptions) == 1 and record.id is None:
            reading.one_audio = True
            reading.records += [Record(outputs={UNNAMED: words}) for words in segments]
        else:
            record.outputs[UNNAMED] = tuple(word for words in segments for word in words)
            reading.records.append(record)
    return reading


def _words(segment: _Segment) -> tuple[Word, ...]:
    pieces = [(_SPECIAL.sub("", piece.word or piece.text), piece.chance) for piece in segment.pieces()]
    texts = [text for text, _ in pieces]
    joiner = "" if any(text[:1].isspace() or not text.isascii() for text in texts) else " "
    text = _SPECIAL.sub("", segment.text) or joiner.join(texts)
    chances = _chances(text, pieces)
    known = (([chances[at] for at in range(*span) if at in chances], span) for span in word_spans(text))
    return spoken((text[start:end], None, fmean(its) if its else None) for its, (start, end) in known)


def _chances(text: str, pieces: Sequence[tuple[str, float | None]]) -> dict[int, float]:
    """The confidence at each letter of the text. They are aligned, as a token may hold only part of a character."""
    theirs = [
        (letter, chance) for piece, chance in pieces for letter in piece if letter.isalnum() or letter == "\ufffd"
    ]
    ours = [at for at, letter in enumerate(text) if letter.isalnum()]
    blocks = Levenshtein.opcodes([letter for letter, _ in theirs], [text[at] for at in ours])
    return {
        at: chance
        for block in blocks
        for (_, chance), at in zip(
            theirs[block.src_start : block.src_end], ours[block.dest_start : block.dest_end], strict=False
        )
        if chance is not None
    }
