"""What data/ogss/orders.LANGUAGE.toml knows of how orders are worded."""

import re
from collections.abc import Iterable
from functools import cache, cached_property
from itertools import product

import msgspec

from simulator.language import Language
from simulator.paths import bundled

#: A verb in words. Other words may stand between its parts: ("pick", "up").
Parts = tuple[str, ...]


class Synonyms(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    same: tuple[str, ...]
    also: tuple[str, ...] = ()


class Wording(msgspec.Struct, frozen=True, dict=True, forbid_unknown_fields=True):
    pronouns: dict[str, str]
    interjections: frozenset[str]
    idioms: tuple[str, ...]
    patterns: dict[str, str]
    lists: dict[str, str]
    verbs: tuple[Synonyms, ...]

    @cached_property
    def compiled(self) -> dict[str, re.Pattern[str]]:
        return {name: re.compile(pattern) for name, pattern in self.patterns.items()}

    def phrases(self, lines: Iterable[str]) -> list[Parts]:
        """Every phrase that lines such as "turn|switch … on" stand for."""
        choices = ([part.split("|") for part in line.format_map(self.lists).split(" … ")] for line in lines)
        return [phrase for parts in choices for phrase in product(*parts)]


@cache
def wording(language: Language) -> Wording:
    return msgspec.toml.decode(bundled("ogss", f"orders.{language}.toml").read_bytes(), type=Wording)
