"""What the prompts offer for the text typed so far: logs, grammars, tables of labels and utterances."""

import os
from collections.abc import Collection, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from unicodedata import normalize

from simulator.language.text import fold
from simulator.paths import bundled
from simulator.speech.logs.opening import OpenLog
from simulator.speech.logs.readers import script
from simulator.speech.logs.readers.files import LOG_SUFFIXES
from simulator.speech.replay.browsing import bundled_logs
from simulator.tui.labels import Labels
from simulator.tui.replay.prompt import Choice

_MOST_FILES = 200
_TABLE_SUFFIXES = (".tsv", ".csv")


def logs(typed: str, given: Sequence[OpenLog], say: Labels, *, paths: bool) -> list[Choice]:
    known = [Choice(opened.log.name, str(opened.log.path), say("your_log")) for opened in given]
    for path in bundled_logs():
        name = path.relative_to(bundled("asr_logs")).as_posix()
        note = f"log_{name.replace('/', '.').partition('.')[0]}"
        known.append(Choice(name, str(path), say(note) if note in say else ""))
    return _with_files(typed, known, LOG_SUFFIXES | script.SUFFIXES) if paths else _matching(typed, known)


def grammars(typed: str, opened: OpenLog, say: Labels, *, paths: bool) -> list[Choice]:
    """First the folders with most grammars that are named after the specialists. Those with none come after "none"."""
    header, folder = opened.log.header, opened.log.path.parent

    def named(choice: Choice) -> tuple[float, bool]:
        files = (Path(choice.value, f"{name}.grammar") for name in header.named("specialist"))
        return sum(map(os.path.exists, files)) if choice.value else 0.5, opened.log.name.startswith(choice.name)

    near = [one for one in (folder, *_entries(folder)) if any(one.glob("*.grammar"))] if paths else []
    shipped = sorted(bundled("grammars").glob(f"*/{header.language}"))
    known = [
        *(Choice(str(one), str(one), say("beside_log")) for one in near),
        *(Choice(one.parent.name, str(one), say("bundled")) for one in shipped),
        Choice(say("none"), ""),
    ]
    known.sort(key=named, reverse=True)
    return _with_files(typed, known, ()) if paths else _matching(typed, known)


def labels(typed: str, opened: OpenLog, say: Labels) -> list[Choice]:
    """First the tables that are named like the log. The others come after "none"."""
    path = opened.log.path
    tables = [one for one in _entries(path.parent) if one.suffix.lower() in _TABLE_SUFFIXES]
    near = [Choice(table.name, str(table), say("beside_log")) for table in tables]
    its = [one for one in near if one.name.partition(".")[0] == path.name.partition(".")[0]]
    known = [*its, Choice(say("none"), ""), *(one for one in near if one not in its)]
    return _with_files(typed, known, _TABLE_SUFFIXES)


def generalists(typed: str, opened: OpenLog, say: Labels) -> list[Choice]:
    return _matching(typed, [Choice(say("none"), ""), *(Choice(name, name) for name in opened.log.header.recognizers)])


def utterances(typed: str, count: int, say: Labels) -> list[Choice]:
    number = normalize("NFKC", typed).replace(",", "")
    is_valid = number.isdecimal() and len(number) < 16 and 1 <= int(number) <= count
    return [Choice(number, number, say("of_count", count=count))] if is_valid else []


def _matching(typed: str, choices: Sequence[Choice]) -> list[Choice]:
    """Those with every word typed, in their name or else in their note."""
    words = fold(typed).split()
    by_name = [one for one in choices if all(word in fold(one.name) for word in words)]
    return by_name or [one for one in choices if all(word in fold(f"{one.name} {one.note}") for word in words)]


def _with_files(typed: str, known: Sequence[Choice], suffixes: Collection[str]) -> list[Choice]:
    """Those that match, and the folders and such files whose paths begin with the text. A whole path comes first."""
    matching, path = _matching(typed, known), _typed_path(typed)
    if not typed:
        return matching
    folder, start = (path, "") if typed.endswith(("/", os.sep)) else (path.parent, path.name)
    with suppress(OSError):  # A name that is too long, or a folder that may not be read.
        begun = [one for one in _entries(folder, start) if one.suffix.lower() in suffixes or one.is_dir()]
        found = dict.fromkeys([path] * path.exists() + begun)
        listed = {Path(one.value).resolve() for one in matching if one.value}
        files = [Choice(f"{one}{os.sep * one.is_dir()}", str(one)) for one in found if one.resolve() not in listed]
        return [*files, *matching] if files and path.is_file() and files[0].value == str(path) else [*matching, *files]
    return matching


def _entries(folder: Path, start: str = "") -> list[Path]:
    """Hidden ones only when the start asks for them."""
    with suppress(OSError):
        shown = (one for one in folder.iterdir() if one.name.startswith(start) and (start or one.name[0] != "."))
        return sorted(islice(shown, _MOST_FILES))
    return []


def _typed_path(text: str) -> Path:
    """A path as it is typed, or as a terminal pastes a dragged file: in quotes, or with its spaces escaped."""
    # Unlike Path's, this expanduser leaves an unknown ~name alone.
    return Path(os.path.expanduser(text.strip("'\"").replace("\\ ", " ").replace("\0", "")))  # noqa: PTH111
