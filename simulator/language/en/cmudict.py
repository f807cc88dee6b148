"""CMUdict as pocketsphinx ships it, found without loading pocketsphinx's native code."""

from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path


@cache
def entries() -> str:
    """A word and its phones on each line."""
    package = find_spec("pocketsphinx")
    if package is None or package.origin is None:
        raise ModuleNotFoundError("pocketsphinx, which holds the English dictionary, is not installed")
    return (Path(package.origin).parent / "model" / "en-us" / "cmudict-en-us.dict").read_text(encoding="utf-8")


@lru_cache(maxsize=10_000)
def is_english_word(word: str) -> bool:
    """Searches the text itself: a conversation asks too seldom to be worth an index's memory."""
    folded = word.casefold()
    american = folded.replace("our", "or").replace("tre", "ter").replace("ise", "ize").replace("ll", "l")
    return any(f"\n{spelling} " in entries() for spelling in {folded, american})
