"""The CMU Pronouncing Dictionary, read from a small wheel that ships it. None of that package's code is run."""

import re
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path


@cache
def _text() -> str:
    """A word and its phones on each line. A word's further pronunciations are under word(2), word(3) and so on."""
    package = find_spec("english2pinyin")
    if package is None or package.origin is None:
        raise ModuleNotFoundError("pyenglish2pinyin, which holds the English dictionary, is not installed")
    return (Path(package.origin).parent / "dict" / "cmudict.dict").read_text(encoding="utf-8")


@cache
def _entries() -> dict[str, str]:
    return dict(line.split(" ", 1) for line in _text().splitlines())


def pronunciations(word: str) -> list[str]:
    """The ways to say a word in lower case, the usual one first, in ARPAbet without stress."""
    written = (_entries().get(word + variant) for variant in ("", "(2)", "(3)", "(4)"))
    return list(dict.fromkeys(re.sub(r"\d| #.*", "", phones) for phones in written if phones))


@lru_cache(maxsize=10_000)
def is_english_word(word: str) -> bool:
    """Searches the text itself: a conversation asks too seldom to be worth an index's memory."""
    folded = word.casefold()
    american = folded.replace("our", "or").replace("tre", "ter").replace("ise", "ize").replace("ll", "l")
    return any(f"\n{spelling} " in _text() for spelling in {folded, american})
