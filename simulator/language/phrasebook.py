"""Sentences kept as data, with both languages side by side."""

import tomllib
from dataclasses import dataclass
from functools import cache
from typing import ClassVar

from simulator.language import Language
from simulator.paths import bundled


@cache
def _table(folder: str, name: str) -> dict[str, dict[str, str]]:
    return tomllib.loads(bundled(folder, f"{name}.toml").read_text(encoding="utf-8"))


@dataclass(frozen=True)
class Phrasebook:
    """One file of phrases, in one language. Where a phrase has an `en_one`, that is used when `count` is 1."""

    table: str
    language: Language
    folder: ClassVar[str] = "wording"

    def __call__(self, key: str, /, **values: object) -> str:
        forms = _table(self.folder, self.table)[key]
        singular = forms.get(f"{self.language}_one") if values.get("count") == 1 else None
        return (singular or forms[self.language]).format(**values)

    def __contains__(self, key: str) -> bool:
        return key in _table(self.folder, self.table)
