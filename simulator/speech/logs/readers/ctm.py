"""NIST's CTM: `file channel start duration word [confidence]` on each line."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from simulator.speech.logs.readers.common import UNNAMED, FileContents, Record, audio_record, spoken

_LINE = re.compile(r"^[ \t]*(\S+)[ \t]+(\S+)[ \t]+(\d+\.?\d*)[ \t]+\d+\.?\d*[ \t]+(\S+)(?:[ \t]+(\S+))?", re.MULTILINE)
_ALTERNATION = re.compile(r"\s<(ALT_BEGIN|ALT|ALT_END)>", re.IGNORECASE)
_AUDIO_CHANNEL = re.compile(r"\d+|[A-Za-z]")


def recognises(head: str) -> bool:
    return bool(_LINE.search(head))


def read(path: Path, lines: Iterable[str]) -> FileContents:
    reading = FileContents(path)
    files: defaultdict[str, defaultdict[str, list[tuple[float, str, float | None]]]]
    files = defaultdict(lambda: defaultdict(list))
    for number, line in _first_choices(lines):
        try:
            if not (found := _LINE.match(line)):
                raise ValueError
            confidence = None if found[5] in (None, "NA", "-") else float(found[5])
            files[found[1]][found[2]].append((float(found[3]), found[4], confidence))
        except ValueError:
            reading.note(number, "not `file channel start duration word [confidence]`, so it is left out")
    # No probability is negative, so then the file's scores are logarithms.
    logarithms = any((score or 0) < 0 for channels in files.values() for one in channels.values() for *_, score in one)
    for file, channels in files.items():
        record = audio_record(file)
        for channel, words in channels.items():
            output = spoken(
                (word, None, math.exp(min(score, 0)) if logarithms and score is not None else score)
                for _, word, score in sorted(words, key=lambda word: word[0])
            )
            if not _AUDIO_CHANNEL.fullmatch(channel):
                # One file for all recognizers has their names in the channel column.
                record.outputs[channel] = output
            elif len(channels) == 1:
                record.outputs[UNNAMED] = output
            else:
                reading.records.append(Record(f"{record.id}-{channel}", record.audio, {UNNAMED: output}))
        if record.outputs:
            reading.records.append(record)
    return reading


def _first_choices(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """The lines that hold words, with their numbers. Of SCTK's alternations, only the first branch is kept."""
    passing = False
    for number, line in enumerate(lines, 1):
        if line.isspace() or line.lstrip().startswith(";;"):
            continue
        if mark := _ALTERNATION.search(line):
            passing = mark[1].upper() == "ALT"
        elif not passing:
            yield number, line
