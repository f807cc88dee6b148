"""Terms that customers ask about."""

import re
from functools import cache

import msgspec

from simulator.domain.fields import Named
from simulator.language.text import fold
from simulator.paths import bundled


class Term(Named, frozen=True):
    words: str


@cache
def glossary() -> dict[str, Term]:
    return msgspec.toml.decode(bundled("glossary.toml").read_bytes(), type=dict[str, Term])


def find_term(text: str) -> str | None:
    return next((key for key, term in glossary().items() if re.search(term.words, fold(text))), None)
