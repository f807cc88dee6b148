"""Who a simulated customer is: a story, a manner, hidden needs, and their own ways of putting things."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Literal, cast, get_args

from simulator.conditions import Condition, Op, Value
from simulator.customers.needs import usual_op
from simulator.customers.profile_file import ByLanguage, Keys, ProfileFile, Written, WrittenNeed
from simulator.dialogue.topics import topics
from simulator.domain.fields import Named, fields
from simulator.errors import UserError
from simulator.language import LANGUAGES, Language
from simulator.language.text import JAPANESE, printable
from simulator.paths import bundled, data_folder

Manner = Literal["plain", "terse", "chatty", "indirect", "changeable"]
#: Ways to say one thing, in each language.
Wordings = Mapping[Language, tuple[str, ...]]
#: The agent's questions that ask several things at once, or one thing again. A profile may name any of the parts.
COVERS = {"where": ("location", "work"), "terms": ("tenure", "rent", "price"), "people": ("household",)}


@dataclass(frozen=True, eq=False)
class Want:
    """A hidden need, and how its owner talks about it."""

    need: Condition
    #: Remarks about their life that imply it, and sentences that ask for it.
    hints: Wordings
    outright: Wordings
    #: The question that brings it to mind.
    topic: str | None
    #: What they ask for before they change their mind, and what they say when they do.
    at_first: Condition | None
    second_thoughts: Wordings


@dataclass(frozen=True, eq=False)
class Profile:
    key: str
    title: Named
    story: Named
    manner: Manner
    wants: Sequence[Want]
    #: What is true of them without being needed. A like with no value covers its whole field.
    likes: Sequence[Condition]
    #: What they say to the agent's topics, and in passing.
    answers: Mapping[str, Wordings]
    asides: Wordings
    #: The languages that it is written in.
    languages: tuple[Language, ...]

    @property
    def needs(self) -> Sequence[Condition]:
        return [want.need for want in self.wants]


def load_profile(name_or_path: str | Path) -> Profile:
    """A bundled or saved profile by its name, or any other by its path."""
    known = _known_files()
    path = known.get(str(name_or_path)) or Path(name_or_path).expanduser()
    if not path.suffix and not path.is_file():
        raise UserError(
            f"There is no profile called '{name_or_path}'. Give a .toml file or one of: {', '.join(known)}."
        )
    return _read(ProfileFile(path))


def all_profiles() -> list[Profile]:
    return [load_profile(path) for path in _known_files().values()]


def _known_files() -> dict[str, Path]:
    """The user's own file takes the place of a bundled one of the same name."""
    folders = (bundled("profiles"), data_folder() / "profiles")
    return {path.stem: path for folder in folders for path in sorted(folder.glob("[!.]*.toml"))}


def _read(file: ProfileFile) -> Profile:
    written = file.written
    wants = [_want(file, need, ("need", index)) for index, need in enumerate(written.need)]
    answers = {
        file.choose(topic, _topic_names(), "topic", ("answers", topic)): _wordings(
            file.convert(said, Written, ("answers", topic))
        )
        for topic, said in written.answers.items()
    }
    title, story = _wordings(written.title), _wordings(written.story)
    spoken = [*answers.values(), *(said for want in wants for said in (want.hints, want.outright))]
    return Profile(
        key=file.path.stem,
        title=_named(title, printable(file.path.stem)),
        story=_named(story, ""),
        manner=cast(Manner, file.choose(written.manner, get_args(Manner), "manner", ("manner",))),
        wants=wants,
        likes=[_like(file, like) for like in written.likes],
        answers=answers,
        asides=_wordings(written.asides),
        languages=_languages(spoken) or _languages([title, story]) or LANGUAGES,
    )


def _topic_names() -> list[str]:
    return list(dict.fromkeys([*topics(), *(part for parts in COVERS.values() for part in parts)]))


def _want(file: ProfileFile, written: WrittenNeed, keys: Keys) -> Want:
    field = file.choose(written.field, fields(), "field", (*keys, "field"))
    value = _value(file, field, written.value, (*keys, "value"))
    is_name = isinstance(value, str) and field != "available_date"
    ops = ("=", "!=") if is_name else ("<=", ">=", "=") if field == "floor_plan" else ("<=", ">=")
    op = cast(Op, file.choose(written.op or usual_op(field, value), ops, "comparison for this value", (*keys, "op")))
    if field == "commute" and not written.place:
        file.refuse(keys, 'a commute needs somewhere to go. Add a line such as place = "Shinjuku"')
    if written.place and field != "commute":
        file.refuse((*keys, "place"), "only a commute has a `place`. Give other places as the `value`")
    currency = file.written.currency if fields()[field].kind == "money" else None
    need = Condition(field, op, value, currency=currency, place=written.place and printable(written.place))
    at_first = None if written.at_first is None else _value(file, field, written.at_first, (*keys, "at_first"))
    return Want(
        need,
        _wordings(written.hints),
        _wordings(written.outright),
        written.topic and file.choose(written.topic, _topic_names(), "topic", (*keys, "topic")),
        None if at_first is None else need.but(value=at_first),
        _wordings(written.second_thoughts),
    )


def _value(file: ProfileFile, name: str, value: object, keys: Keys) -> Value:
    field = fields()[name]
    is_number = isinstance(value, int | float) and not isinstance(value, bool) and math.isfinite(value)
    if field.kind == "date":
        try:
            return date.fromisoformat(str(value)).isoformat()
        except ValueError:
            file.refuse(keys, f"`{name}` takes a date. Write it as 2030-04-01")
    if field.kind == "place":
        if not isinstance(value, str) or not value.strip():
            file.refuse(keys, f'`{name}` takes the name of a place. Write it in quotes, as "Nakano"')
        return printable(value)
    if field.kind == "feature" and not (name == "bathroom" and is_number):
        return file.choose(value, field.values, f"value of `{name}`", keys)
    if not (is_number and isinstance(value, int | float) and 0 <= value < 1e12):
        file.refuse(keys, f"`{name}` takes a number, 0 or more. Write it in digits, without quotes or a unit")
    return value


def _like(file: ProfileFile, written: str) -> Condition:
    name, _, value = (part.strip() for part in written.partition("="))
    field = file.choose(name, fields(), "field", ("likes",))
    return Condition(
        field, value=_value(file, field, int(value) if value.isdecimal() else value, ("likes",)) if value else None
    )


def _wordings(written: Written) -> Wordings:
    if not isinstance(written, ByLanguage):
        said = _sentences(written)
        written = ByLanguage([s for s in said if not JAPANESE.search(s)], [s for s in said if JAPANESE.search(s)])
    return {"en": _sentences(written.en), "ja": _sentences(written.ja)}


def _sentences(written: str | list[str]) -> tuple[str, ...]:
    said = [written] if isinstance(written, str) else written
    return tuple(filter(None, (" ".join(printable(sentence).split()) for sentence in said)))


def _named(wordings: Wordings, otherwise: str) -> Named:
    en, ja = " ".join(wordings["en"]), "".join(wordings["ja"])
    return Named(en or ja or otherwise, ja or en or otherwise)


def _languages(spoken: Sequence[Wordings]) -> tuple[Language, ...]:
    return tuple(language for language in LANGUAGES if any(said[language] for said in spoken))
