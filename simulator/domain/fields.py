"""The 38 search fields and their values."""

import re
from functools import cache
from typing import Literal

import msgspec

from simulator.language import Language
from simulator.language.text import fold
from simulator.paths import bundled


class Named(msgspec.Struct, frozen=True):
    en: str
    ja: str

    def name(self, language: Language) -> str:
        return self.ja if language == "ja" else self.en


class FieldValue(Named, frozen=True):
    en_wish: str
    ja_wish: str
    excludes: tuple[str, ...] = ()
    narrower: str = ""

    def wish(self, language: Language) -> str:
        return self.ja_wish if language == "ja" else self.en_wish


class Field(Named, frozen=True):
    group: Literal["location", "building", "equipment", "contract"]
    kind: Literal["place", "number", "money", "date", "feature"]
    exclusive: bool = False
    values: dict[str, FieldValue] = {}


def asks_for_more(field: str, value: object, words: str) -> bool:
    """Whether the words name a kind of the value that no listing tells apart."""
    known = fields()[field].values.get(str(value)) if field in fields() else None
    return bool(known and known.narrower and re.search(known.narrower, fold(words)))


@cache
def fields() -> dict[str, Field]:
    """Every field by its database name, in the order of a search form."""
    return msgspec.toml.decode(bundled("fields.toml").read_bytes(), type=dict[str, Field])
