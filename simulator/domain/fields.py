"""The 38 search fields and their values."""

from functools import cache
from typing import Literal

import msgspec

from simulator.language import Language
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

    def wish(self, language: Language) -> str:
        return self.ja_wish if language == "ja" else self.en_wish


class Field(Named, frozen=True):
    group: Literal["location", "building", "equipment", "contract"]
    kind: Literal["place", "number", "money", "date", "feature"]
    exclusive: bool = False
    values: dict[str, FieldValue] = {}


@cache
def fields() -> dict[str, Field]:
    """Every field by its database name, in the order of a search form."""
    return msgspec.toml.decode(bundled("fields.toml").read_bytes(), type=dict[str, Field])
