"""Logs made ready to replay: read, labelled, and joined to their grammars."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache, reduce
from pathlib import Path, PureWindowsPath
from typing import Literal

import msgspec

from simulator.language import Language
from simulator.speech.grammar.frames import read_frames
from simulator.speech.grammar.julian import choose_grammars, find_grammars, read_grammars
from simulator.speech.grammar.lexicon import Lexicon
from simulator.speech.grammar.mistakes import find_mistakes
from simulator.speech.logs.format import Role
from simulator.speech.logs.labels import apply_labels
from simulator.speech.logs.pairing import pair_grammars
from simulator.speech.logs.readers.common import Damage, Log
from simulator.speech.logs.readers.files import read_logs
from simulator.speech.logs.readers.script import with_specialists
from simulator.speech.method import Method, MethodName, load_method, read_method
from simulator.speech.replay.steps import Replayer, Step

NoFrames = Literal["no_grammars", "grammars_not_found", "no_frames_file"]
_WHY_NO_FRAMES: dict[NoFrames, str] = {
    "no_grammars": "it names no grammars. Add --grammars DIR",
    "grammars_not_found": "its grammars, {grammars}, are not here. Add --grammars DIR",
    "no_frames_file": "its grammars have no frames.toml. See docs/grammars.md",
}


@dataclass(frozen=True)
class Options:
    """What `sasshi replay`'s flags say."""

    method: MethodName = "refined"
    #: Settings of that method to change, named as in `method.DIALS`.
    dials: Mapping[str, float] = field(default_factory=dict)
    #: A folder, or a bundled name.
    grammars: str | None = None
    generalist: str | None = None
    medium: str | None = None
    labels: Path | None = None
    #: For other recognizers' logs; otherwise it is told from their words.
    language: Language | None = None
    #: A file from `sasshi train`, whose settings stand in for the bundled ones of its method.
    fitted: Path | None = None

    def settings(self, name: MethodName) -> Method:
        own = read_method(self.fitted) if self.fitted else None
        start = own if own and own.name == name else load_method(name)
        dials = self.dials if name == self.method else {}
        return reduce(lambda method, dial: method.turned(*dial), dials.items(), start)


@dataclass(frozen=True)
class OpenLog:
    log: Log
    folder: Path | None
    meaning: Lexicon
    #: Things worth saying that stop nothing, such as labels that met no utterance.
    remarks: tuple[str, ...] = ()

    @property
    def is_real_estate(self) -> bool:
        """Whether its speech is a customer's, for the agent to hear."""
        return "realestate" in Path(self.log.header.grammars or "").parts[-2:]

    @property
    def no_frames(self) -> NoFrames | None:
        if self.folder is None:
            return "grammars_not_found" if self.log.header.grammars else "no_grammars"
        return None if self.meaning.frames else "no_frames_file"

    @property
    def notices(self) -> list[str]:
        """The remarks, and what the log lacks."""
        name, header, notices = self.log.name, self.log.header, list(self.remarks)
        if not header.named("generalist"):
            notices.append(f"{name}: no generalist, so chat cannot be told from orders. Add its log, or --generalist.")
        if self.meaning.frames and find_mistakes(self.meaning.frames):
            notices.append(f"{name}: its frames.toml has mistakes. See them with: sasshi grammars check {self.folder}")
        if self.no_frames:
            notices.append(f"{name}: no frames, as {_WHY_NO_FRAMES[self.no_frames].format(grammars=header.grammars)}.")
        return notices

    def replayer(self, method: Method) -> Replayer:
        return Replayer(self.log.header, self.meaning, method)

    def steps(self, method: Method) -> Iterator[Step | Damage]:
        replayer = self.replayer(method)
        return (entry if isinstance(entry, Damage) else replayer.step(entry) for entry in self.log.entries)


def open_logs(paths: Sequence[Path], options: Options | None = None) -> list[OpenLog]:
    options = options or Options()
    flags: dict[Role, str | None] = {"generalist": options.generalist, "medium": options.medium}
    logs = read_logs(paths, {role: name for role, name in flags.items() if name}, options.language)
    opened = [_with_grammars(log, options.grammars) for log in logs]
    if not options.labels:
        return opened
    logs, remarks = apply_labels([one.log for one in opened], options.labels)
    return [replace(opened[at], log=log, remarks=() if at else tuple(remarks)) for at, log in enumerate(logs)]


def _with_grammars(log: Log, chosen: str | None) -> OpenLog:
    language = log.header.language
    if chosen:
        log = replace(log, header=msgspec.structs.replace(log.header, grammars=chosen))
    folder = choose_grammars(chosen, language) if chosen else _named_folder(log)
    edited = max((path.stat().st_mtime_ns for path in folder.iterdir()), default=0) if folder else 0
    meaning = _read_meaning(folder, language, edited)
    if log.is_script:
        log = with_specialists(log, meaning)
    elif pairs := pair_grammars(log, meaning.grammars):
        grammars = {**meaning.grammars, **{name: meaning.grammars[its] for name, its in pairs.items()}}
        meaning = Lexicon(language, grammars, meaning.frames)
    return OpenLog(log, folder, meaning)


def _named_folder(log: Log) -> Path | None:
    """The grammars that a header names: bundled ones, or a folder. One that has moved with the log is found too."""
    named, language = log.header.grammars, log.header.language
    if not named:
        return None
    places = (log.path.parent / named, Path(named), log.path.parent / PureWindowsPath(named).name)
    own = (choose_grammars(str(path), language) for path in places if path.is_dir())
    return find_grammars(named, language) or next((path for path in own if any(path.glob("*.grammar"))), None)


@lru_cache(maxsize=8)
def _read_meaning(folder: Path | None, language: Language, edited: int) -> Lexicon:
    """Shards of a recording share their grammars, which are read again only after an edit."""
    if folder is None:
        return Lexicon(language)
    grammars = read_grammars(folder)
    return Lexicon(language, grammars, read_frames(folder, grammars))
