"""Many files into one log: who is each recognizer, and which outputs are of the same utterance."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from simulator.errors import UserError
from simulator.language import Language
from simulator.language.text import JAPANESE
from simulator.speech.logs.format import Header, Role, Utterance
from simulator.speech.logs.readers.common import UNNAMED, Damage, FileContents, Log, Record

_ROLE_NAMES: dict[Role, re.Pattern[str]] = {
    "medium": re.compile(r"(?<![a-z])(?:medium|med|mid)(?![a-z])", re.IGNORECASE),
    "generalist": re.compile(r"(?<![a-z])(?:gen|general(?:ist)?|lvcsr|dictation|whisper)(?![a-z])", re.IGNORECASE),
}


def merge(
    files: Sequence[tuple[FileContents, str | None]], flags: Mapping[Role, str], language: Language | None
) -> Log:
    """One log from files, each with the recognizer's name that the user gave it, if any."""
    readings = [reading for reading, _ in files]
    per_audio = _files_of_one_utterance(files, flags)
    shown: dict[str, Role] = {}
    streams: list[list[Record]] = []
    for (reading, given), single in zip(files, per_audio, strict=True):
        name, records = _as_utterance(reading) if single else (reading.path.name.partition(".")[0], reading.records)
        own = {key for record in records for key in record.outputs}
        names = {key: (given if given and len(own) == 1 else key) or given or name for key in own}
        for record in records:
            # Beside named recognizers, an unnamed result only says that the input was rejected.
            kept = {key: output for key, output in record.outputs.items() if key or len(own) == 1}
            record.outputs = {names[key]: output for key, output in kept.items()}
        shown |= {names[key]: role for key, role in reading.roles.items() if key in names}
        streams.append(records)
    damage = [damage for reading in readings for damage in reading.damage]
    records = _join(streams, readings, damage)
    recognizers = list(dict.fromkeys(name for record in records for name in record.outputs))
    path = readings[0].path
    name = path.name + (f" and {len(readings) - 1} more" if len(readings) > 1 else "")
    header = Header(
        language=language or _language(records),
        source=f"converted from {name}",
        recognizers=assign_roles(_guess_roles(recognizers, shown, flags, name), flags, name),
    )
    utterances = [
        Utterance(id=str(record.id), audio=record.audio, outputs=dict.fromkeys(recognizers) | record.outputs)
        for record in records
    ]
    return Log(name, path, header, [*utterances, *damage])


def assign_roles(roles: Mapping[str, Role], flags: Mapping[Role, str], where: str) -> dict[str, Role]:
    """The roles after `--generalist` and `--medium`. Whoever had such a role before becomes a specialist."""
    for role, name in flags.items():
        if name not in roles:
            raise UserError(f"{where}: no recognizer is named {name}. Give --{role} one of {', '.join(roles)}.")
    flagged = {name: role for role, name in flags.items()}
    if len(flagged) < len(flags):
        raise UserError(f"{where}: one recognizer cannot have two roles. Give --generalist and --medium two names.")
    return {name: flagged.get(name, "specialist" if role in flags else role) for name, role in roles.items()}


def _role_by_name(name: str) -> Role | None:
    return next((role for role, pattern in _ROLE_NAMES.items() if pattern.search(name)), None)


def _guess_roles(
    names: Sequence[str], shown: Mapping[str, Role], flags: Mapping[Role, str], where: str
) -> dict[str, Role]:
    roles: dict[str, Role] = dict.fromkeys(names, "specialist")
    free = [name for name in names if shown.get(name) != "specialist" and name != flags.get("medium")]
    generalists = (
        [name for name in free if _role_by_name(name) == "generalist"]
        or [name for name in free if shown.get(name) == "generalist" and _role_by_name(name) != "medium"]
        or free
    )
    if len(generalists) > 1 and "generalist" not in flags:
        raise UserError(f"{where}: which of {', '.join(generalists)} is the generalist? Add --generalist NAME.")
    generalist = flags.get("generalist") or next(iter(generalists), None)
    if generalist in roles:
        roles[generalist] = "generalist"
    if medium := next((name for name in names if _role_by_name(name) == "medium" and name != generalist), None):
        roles[medium] = "medium"
    return roles


def _files_of_one_utterance(files: Sequence[tuple[FileContents, str | None]], flags: Mapping[Role, str]) -> list[bool]:
    """Whether each file is named after its audio (u1.json, u2.json) rather than its recognizer (gen.json)."""
    ids = {record.id for reading, _ in files for record in reading.records}
    singles = [reading.path for reading, _ in files if reading.one_audio]
    folders = Counter(path.parent for path in singles)
    stems = Counter(path.name.partition(".")[0] for path in singles)
    of_recognizers = {path.parent for path in singles if path.stem in flags.values() or _is_role_name(path.stem)}
    names = Counter(name for _, name in files)
    return [
        reading.one_audio
        and (
            UNNAMED not in reading.records[0].outputs
            or (stem := reading.path.name.partition(".")[0]) in ids
            or stems[stem] > 1
            or (
                folders[reading.path.parent] > 1
                and reading.path.parent not in of_recognizers
                and (name is None or names[name] > 1)
            )
        )
        for reading, name in files
    ]


def _is_role_name(stem: str) -> bool:
    return any(pattern.fullmatch(stem) for pattern in _ROLE_NAMES.values())


def _as_utterance(reading: FileContents) -> tuple[str, list[Record]]:
    """The recognizer's name and the one record of ID.NAME.json, or of NAME/ID.json."""
    audio, _, name = re.sub(r"\.(?:wav|mp3|flac)\b", "", reading.path.stem).partition(".")
    whole = Record(audio)
    for record in reading.records:
        for key, output in record.outputs.items():
            whole.outputs[key] = (*(whole.outputs.get(key) or ()), *(output or ())) or None
    return name or reading.path.resolve().parent.name, [whole]


def _join(streams: Sequence[list[Record]], readings: Sequence[FileContents], damage: list[Damage]) -> list[Record]:
    """Outputs meet by id. A file without ids goes by position, after whatever its recognizers have already said."""
    joined: dict[str, Record] = {}
    said: Counter[str] = Counter()
    with_ids_first = sorted(zip(streams, readings, strict=True), key=lambda pair: not any(one.id for one in pair[0]))
    for records, reading in with_ids_first:
        names = {name for record in records for name in record.outputs}
        start = max((said[name] for name in names), default=0)
        by_position = list(joined)[start:] if not any(record.id for record in records) else []
        if by_position and len(by_position) != len(records):
            counts = f"{len(records)} utterances without ids, against {len(by_position)} in the other files"
            damage.append(Damage(f"{reading.path}: {counts}. They are paired in order, so check that none is missing."))
        for position, record in enumerate(records):
            key = first = by_position[position] if position < len(by_position) else record.id or f"u{len(joined) + 1}"
            copy = 1
            while key in joined and not joined[key].outputs.keys().isdisjoint(record.outputs):
                copy += 1
                key = f"{first}-{copy}"
            joined.setdefault(key, Record(key, record.audio)).outputs.update(record.outputs)
        said.update(dict.fromkeys(names, len(records)))
    return list(joined.values())


def _language(records: Sequence[Record]) -> Language:
    words = [word.word for record in records[:200] for output in record.outputs.values() for word in output or ()]
    return "ja" if 3 * sum(bool(JAPANESE.search(word)) for word in words) > len(words) else "en"
