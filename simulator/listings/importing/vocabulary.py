"""The words that listings use for columns and features, which are data in listing_words.toml."""

import re
from functools import cache, lru_cache

import msgspec
from rapidfuzz import fuzz, process

from simulator.domain.fields import fields
from simulator.language.text import fold
from simulator.paths import bundled

_LONGEST_HEADER = 200


class Vocabulary(msgspec.Struct, frozen=True):
    blank: str
    yes: str
    no: str
    negation: str
    fillers: str
    header_units: str
    elsewhere: str
    loose: str
    beside_amounts: str
    off_market: str
    off_market_title: str
    land: str
    by_the_night: str
    currencies: dict[str, str]
    columns: dict[str, str]
    features: dict[str, str]


@cache
def vocabulary() -> Vocabulary:
    return msgspec.toml.decode(bundled("listing_words.toml").read_bytes(), type=Vocabulary)


@cache
def pattern(source: str) -> re.Pattern[str]:
    """Alternatives that match whole words in English, and anywhere in Japanese."""
    return re.compile(rf"(?<![a-z])(?:{source})(?![a-z])")


def header_words(header: str) -> str:
    """`RoomLayout`, `room_layout` and `Room layout` are all `room layout`."""
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", header[:_LONGEST_HEADER])
    return " ".join(fold(spaced).replace("_", " ").split())


def header_unit(header: str) -> str:
    return " ".join(pattern(vocabulary().header_units).findall(header_words(header)))


def is_about_something_else(header: str) -> bool:
    """Such as the agent's address, or a picture's link."""
    return bool(re.search(vocabulary().elsewhere, header_words(header)))


def roles_named(header: str) -> tuple[list[str], bool]:
    """The roles that a header may name, and whether it is spelt exactly as one of their names."""
    words = header_words(header)
    plain = re.sub(r"\(.*?\)|\[.*?\]|【.*?】", " ", words)
    plain = pattern(vocabulary().fillers).sub(" ", pattern(vocabulary().header_units).sub(" ", plain))
    keys = [re.sub(r"[\W\d]", "", form) for form in (words, plain, plain.rpartition(".")[2], plain.partition("/")[0])]
    if keys[0] not in _roles_by_name() and is_about_something_else(header):
        return [], False
    for key in keys:
        if key in _roles_by_name():
            return _roles_by_name()[key], key not in vocabulary().loose.split()
    # One character is a larger part of a Japanese name: 賃料料 is as near as a miss can be.
    shortest, least_alike = (5, 86) if keys[1].isascii() else (3, 80)
    near = process.extractOne(keys[1], _roles_by_name().keys(), scorer=fuzz.ratio, score_cutoff=least_alike)
    is_near = (
        near and len(keys[1]) >= shortest and keys[1][0] == near[0][0] and (shortest > 3 or keys[1][-1] == near[0][-1])
    )
    return (_roles_by_name()[near[0]] if near and is_near else []), False


def other_currency(text: str) -> tuple[str, str | None]:
    """Folded text with the mark of a currency such as C$ or ₹ turned into $, which can be read; and that currency."""
    mark = _currency_marks().search(text)
    return (_currency_marks().sub("$", text), mark.lastgroup) if mark else (text, None)


@cache
def _currency_marks() -> re.Pattern[str]:
    return pattern("|".join(f"(?P<{code}>{marks})" for code, marks in vocabulary().currencies.items()))


@lru_cache(maxsize=50_000)
def features_named(phrase: str) -> dict[str, bool]:
    """What a folded phrase such as `ペット不可` or `balcony` says about features."""
    found = {}
    for feature, words in _feature_patterns().items():
        if match := words.search(phrase):
            rest = f"{phrase[: match.start()]} {phrase[match.end() :]}"
            found[feature] = not pattern(vocabulary().negation).search(rest)
    return found


@cache
def _roles_by_name() -> dict[str, list[str]]:
    roles: dict[str, list[str]] = {}
    for role, names in vocabulary().columns.items():
        for name in names.split():
            roles.setdefault(fold(name), []).append(role)
    return roles


@cache
def _feature_patterns() -> dict[str, re.Pattern[str]]:
    """A feature is known by its names in fields.toml as well as by the words listed for it."""
    patterns = {}
    for field_name, field in fields().items():
        for value_name, value in field.values.items():
            words = vocabulary().features.get(feature := f"{field_name}={value_name}")
            # Short names of places and positions (1階, 低層, 都心) are also parts of other words.
            names = [re.escape(fold(name)) for name in (value.en, value.ja)] if field_name != "area" else []
            sources = [words, *names] if words else [f"^{name}$" if len(name) < 3 else name for name in names]
            if sources:
                patterns[feature] = pattern("|".join(sources))
    return patterns
