"""Which language a customer is speaking."""

import re
import tomllib
import unicodedata
from functools import cache

from simulator.language import Language
from simulator.language.text import JAPANESE, fold
from simulator.language.tokens import FUNCTION_WORDS
from simulator.paths import bundled

_NEUTRAL = re.compile(r"[\d.,一二三四五六七八九十百千万億]+ ?(?:s?l?d?k|r|m2|円|分|畳|年|平米)?(?:以[内下上]|まで)?|駅")


def script_of(text: str) -> Language:
    return "ja" if JAPANESE.search(text) else "en"


def spoken_in(text: str, current: Language, *, is_answer: bool = False) -> Language:
    """The language of the text, which should hold no place names. Too little text leaves the current one."""
    text = _NEUTRAL.sub(" ", fold(text))
    characters, words = len(JAPANESE.findall(text)), re.findall(r"[a-z][a-z']*", text)
    if characters > len(words):
        return "ja" if characters >= (8 if is_answer else 3) else current
    enough = len(words) >= 4 if is_answer else len(words) >= 3 or (len(words) == 2 and len("".join(words)) >= 11)
    return "en" if enough else current


def asked_for(text: str) -> Language | None:
    """The language that a short request such as "in English, please" names."""
    requests: dict[Language, str] = {"en": "english|英語", "ja": "japanese|日本語"}
    for language, name in requests.items():
        if re.fullmatch(
            rf"(?:(?:can|could) (?:you|we) |please )?(?:(?:speak|talk|use|switch to|in) )*(?:{name})(?:,? please|[でに].{{0,12}})?\W*",
            fold(text),
        ):
            return language
    return None


def is_foreign(text: str) -> bool:
    """Whether the text is romaji or a third language. Gibberish is neither, and nor is a name such as La Jolla."""
    cues, folded = _foreign(), fold(text)
    if re.search("[ぁ-ヺ]", folded):
        return False
    if JAPANESE.search(folded):
        simplified = sum(not character.encode("cp932", "ignore") for character in JAPANESE.findall(folded))
        return simplified > 1 or any(character in cues["chinese"] for character in folded)
    plain = unicodedata.normalize("NFKD", folded)
    letters = [character for character in plain if character.isalpha()]
    if sum(not letter.isascii() for letter in letters) > max(3, len(letters) / 2):
        return True
    words = re.findall(r"[a-z']+", plain.encode("ascii", "ignore").decode())
    foreign = [word for word in words if word in cues["words"] or word.endswith(("desu", "masu"))]
    english = sum(word in FUNCTION_WORDS for word in words if word not in ("a", "do", "to"))
    return (len(foreign) > 1 or any(len(word) > 3 for word in foreign)) and len(foreign) > 2 * english


@cache
def _foreign() -> dict[str, frozenset[str]]:
    cues = tomllib.loads(bundled("foreign.toml").read_text(encoding="utf-8"))
    return {"chinese": frozenset(cues["chinese"]), "words": frozenset(cues["words"].split())}
