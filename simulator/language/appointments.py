"""The day and the hour of an appointment, as people give and correct them: "Sunday, not Saturday", 午後二時."""

import re
from datetime import date

from rapidfuzz import fuzz, process

from simulator.language.dates import read_date
from simulator.language.numbers import kanji_as_digits, normalise
from simulator.language.text import JAPANESE, fold

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_WEEKDAY_LIKE = re.compile(
    r"\b(?:(?:sat|sun)(?= \d| [ap]m| morning| afternoon)|mon|tues?|weds?|thu(?:rs?)?|fri|(?!today|holiday|weekday)[a-z]{2,7}da?y)\b"
)
_REFUSED = re.compile(r"\b(?:not|instead of|rather than) [^,.;]*|[^、。]*?(?:じゃなく|ではなく)")
_NAMED_BY_NUMBER = re.compile(r"\d(?:st|nd|rd|th|日)|\d/\d")
_CLOCK = re.compile(
    r"\b(?:(?:after|before|around|at) \d\d?(?:[:.]\d\d)?(?: ?[ap]m)?(?![\w/])|\d\d?(?:[:.]\d\d)? ?(?:[ap]m|o'clock)\b)"
    r"|\d\d?:\d\d|(?:(?:午[前後]|夕方|夜|朝)の?)?\d{1,2}時(?!間)(?:半|\d\d分)?(?:以降|ごろ|頃)?"
)
_PART_OF_DAY = re.compile(
    r"\b(?:(?:after|before|around|at) (?:work|lunch|noon)|(?:morning|afternoon|evening|lunchtime)s?)\b"
    r"|午前中?|午後|夕方|お?昼(?:過ぎ)?|夜|朝"
)
_KIND_OF_DAY = re.compile(r"\b(?:weekdays?|any day)\b|平日|いつでも")
_MOVING_IN = re.compile(
    r"\bmov(?:e|ing)\b(?! (?:it|that|the viewing))|\b(?:by|until|from|lease|available|free by|start\w*)\b|入居|引っ?越|まで|から(?:住|借)"
)
_REMOTE = re.compile(r"video|online|virtual|remote|zoom|オンライン|ビデオ|リモート")


def read_day(text: str, today: date) -> date | None:
    """Of several days the last is meant, as in "we land on the 20th, so the 22nd"."""
    text = _WEEKDAY_LIKE.sub(lambda word: _weekday(word[0]), _said(text))
    numbered = [part for part in re.split(r"[,;、。]|\. | so ", text) if _NAMED_BY_NUMBER.search(part)]
    if any(name in text for name in (*_WEEKDAYS, "日曜")) and "土日" not in text:
        text = re.sub("weekend|週末", "", text)
    return read_date(numbered[-1] if len(numbered) > 1 else text, today)


def read_time(text: str, *, has_day: bool = False) -> str:
    """The words for a time of day and, where no day is set, a kind of day: "after work", 午前中, "weekdays"."""
    said = _said(text)
    kind = None if has_day else _KIND_OF_DAY.search(said)
    found = [kind, _CLOCK.search(kanji_as_digits(normalise(said), "時")) or _PART_OF_DAY.search(said)]
    return ("の" if JAPANESE.search(said) else " ").join(words[0] for words in found if words)


def is_of_moving_in(text: str) -> bool:
    """Whether a date in these words is a deadline for moving, and so no appointment."""
    return bool(_MOVING_IN.search(fold(text)))


def is_remote(text: str) -> bool:
    return bool(_REMOTE.search(_said(text)))


def _said(text: str) -> str:
    return _REFUSED.sub(" ", fold(text))


def _weekday(word: str) -> str:
    """A weekday that is cut short or misspelt, in full."""
    nearest = process.extractOne(word, _WEEKDAYS, scorer=fuzz.ratio, score_cutoff=80)
    return next(
        (name for name in _WEEKDAYS if name.startswith(word[:3]) and len(word) <= 5), nearest[0] if nearest else word
    )
