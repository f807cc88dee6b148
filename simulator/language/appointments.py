"""The day and the hour of an appointment, as people give and correct them: "Sunday, not Saturday", 午後二時."""

import re
from datetime import date, timedelta

from rapidfuzz import fuzz, process

from simulator.language.dates import read_date
from simulator.language.formats import WEEKDAYS
from simulator.language.numbers import kanji_as_digits, normalise
from simulator.language.text import JAPANESE, fold

#: Unless a day has been asked for, one that is further off is no viewing's.
SOON = timedelta(days=30)
_WEEKDAYS = [name.lower() for name in WEEKDAYS]
_WEEKDAY_LIKE = re.compile(
    r"\b(?:(?:sat|sun)(?= \d| [ap]m| morning| afternoon)|mon|tues?|weds?|thu(?:rs?)?|fri|(?!today|holiday|weekday)[a-z]{2,7}da?y)\b"
)
_NOT_MEANT = re.compile(
    r"\b(?:not|instead of|rather than|can'?t (?:do|make)) [^,.;]*|\w+ (?:doesn'?t|won'?t|does not) work"
    r"|\w+(?: is|'s) (?:no good|bad|out)\b|\b(?:good|nice|great|lovely) (?:weekend|morning|afternoon|evening)"
    r"|\b(?:first|second|third|1st|2nd|3rd) (?:ones?|flat|house|home|place|apartment|option|two|of th[eo]se)\b"
    r"|\b(?:see|view|visit|book|tour|and) the (?:first|second|third)\b(?! of)"
    r"|\w+day\W+(?:sorry|i mean|no wait|or rather)\b|\b(?:works?|working|busy|away) (?:on )?\w+days?\b|\b(?:until|till?) (?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
    r"|\b(?:change|move) it from \S+(?: [ap]m)?"
    r"|\b(?:but|except|other than|cancel|scrap) (?:on )?\w+days?\b(?! (?:is|would|works|suits))|[月火水木金土日]曜日?以外"
    r"|(?:[月火水木金土日]曜|週末|土日)[^、。]*?(?:ので|なんで|だから|あるから)(?=.*(?:曜|平日|それ以外))"
    r"|[^、。]*?(?:じゃなく|ではなく|は(?:無理|だめ|ダメ|都合が悪))"
)
_NAMED_BY_NUMBER = re.compile(r"\d(?:st|nd|rd|th|日)|\d/\d")
_MONTH_AND_DAY = re.compile(
    r"\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\w*\.? \d|\d (?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
)
_CLOCK = re.compile(
    r"(?<![\w/-])(?<!from )(?!\d\d?-(?:1[3-9]|[23]\d))\d\d?(?::\d\d)?(?: ?[ap]m)? ?(?:-|~|to) ?\d\d?(?::\d\d)?(?: ?[ap]m)?(?![\w/-])|\b\d\d?ish\b|(?<=day )(?:[89]|1[012])(?=\W*$)|(?<=day )from \d\d?(?=\W*$)|"
    r"\b(?:(?:half|quarter) (?:past|to) \d\d?|between \d\d? and \d\d?|(?:after|before|around|about|at|like) \d\d?(?:[:.]\d\d)?(?: ?[ap]m)?(?![\w/])|\d\d?(?:[:.]\d\d)? ?(?:[ap]m|o'?clock)\b)"
    r"|\d\d?:\d\d|\b\d\d?h(?:\d\d)?\b|(?:(?:午[前後]|夕方|夜|朝)の?)?\d{1,2}時(?!間)(?:半|\d\d分)?(?:以降|ごろ|頃)?"
)
_PART_OF_DAY = re.compile(
    r"\b(?:(?:after|before) (?:work|school)|(?:after|before|around|at) (?:lunch|noon|midday)|midday|noon|(?<=day )[ap]m|(?:late |early )?(?:morning|forenoon|afternoon|arvo|evening|(?:(?<=day )|(?<=row )|(?<=rw ))night|lunchtime)s?)\b"
    r"|午前中?|午後|夕方|お?昼(?:過ぎ|すぎ|前)?|夜(?!勤)|朝(?!まで|は)"
)
_RULED_OUT = re.compile(r"\b(?:(?:any \w+ )?(?:except|not)|any \w+ but) (?:on )?\w+day\b|[月火水木金土日]曜日?以外")
_KIND_OF_DAY = re.compile(
    r"\b(?:week(?:day|night)s?|any day|(?:next|this) (?:week|month))\b|平日|いつでも|(?:再?来|今)[週月]中?"
)
_ONE_DAY = re.compile(
    r"\d ?(?:st|nd|rd|th|日|にち|days?)|\d[/-]\d|(?<!week)(?<!any )day\b|tomorrow|tmr|tonight|weekend|\bsat\b|[曜末]|よう|土日|[今明]後?日|あした|あさって|\bthe \w+(?:st|nd|rd|th)\b|[一二三四五六七八九十]日"
)
_SO = re.compile(r"\bso\b|ので|だから|なんで")
_MOVING_IN = re.compile(r"\bmov(?:e|ing)\b(?! (?:it|that|the viewing))|\blease\b|入居|引っ?越|から(?:住|借)")
_DEADLINE = re.compile(r"\b(?:by|until|from|available|start\w*)\b|まで")
_REMOTE = re.compile(
    r"video|virtual|zoom|remotely|online (?:view|tour)|(?:see|view|tour|do) \w+ online|ビデオ|(?:オンライン|リモート)(?:で|の?内[見覧])"
)
_IN_PERSON = re.compile(r"in person|現地|直接|対面で")


def read_day(text: str, today: date) -> date | None:
    """Of several days the last is meant, as in "we land on the 20th, so the 22nd"."""
    text = _WEEKDAY_LIKE.sub(lambda word: _weekday(word[0]), _said(text))
    numbered = [part for part in re.split(r"[,;、。]|\. | so ", text) if _NAMED_BY_NUMBER.search(part)]
    if any(name in text for name in (*_WEEKDAYS, "日曜")) and "土日" not in text:
        text = re.sub("weekend|週末", "", text)
    if _KIND_OF_DAY.search(text) and not (_ONE_DAY.search(text) or _MONTH_AND_DAY.search(text)):
        return None
    return read_date(numbered[-1] if len(numbered) > 1 else text, today)


def leaves_the_day_open(text: str) -> bool:
    """As "a weekday", "next week" and "any day but Thursday" do."""
    return bool(_KIND_OF_DAY.search(fold(text)) or _RULED_OUT.search(fold(text)))


def read_time(text: str, *, has_day: bool = False) -> str:
    """The words for a time of day and, where no day is set, a kind of day: "after work", 午前中, "weekdays"."""
    said = _said(text)
    kind = None if has_day else _RULED_OUT.search(fold(text)) or _KIND_OF_DAY.search(said)
    part = _PART_OF_DAY.search(said)
    days, hours = kind[0] if kind else "", read_clock(text) or (part[0] if part else "")
    days = re.sub("|".join(_WEEKDAYS), lambda name: name[0].title(), days)
    hours = "" if hours in days else hours.replace("like ", "around ")
    return ("の" if JAPANESE.search(said) else " ").join(filter(None, [days, hours]))


def read_clock(text: str) -> str:
    """In "I land at 11, so 1 o'clock" it is the later."""
    parts = _SO.split(kanji_as_digits(normalise(_said(text)), "時"))
    return next((found[0] for part in reversed(parts) if (found := _CLOCK.search(part))), "")


def is_of_moving_in(text: str, *, plainly: bool = False) -> bool:
    """Whether a date in these words is a deadline for moving, and so no appointment."""
    return bool(_MOVING_IN.search(fold(text)) or (not plainly and _DEADLINE.search(fold(text))))


def read_postponement(text: str) -> timedelta | None:
    """How far an appointment is to move: "a week later", 1日前倒し."""
    said = kanji_as_digits(normalise(text), "週日")
    amount = r"(?P<count>\d|\ba\b) ?(?P<unit>week|day|週間|日)s?"
    found = re.search(rf"{amount}(?: (?:later|earlier|sooner)|後ろ|遅|延|前倒|早め|ずら)", said) or re.search(
        rf"\b(?:back|forward|postpone \w+|delay \w+)(?: by)? {amount}", said
    )
    if not found:
        return None
    days = int(found["count"].replace("a", "1")) * (7 if found["unit"] in ("week", "週間") else 1)
    return timedelta(-days if re.search("earlier|sooner|forward|前倒|早め", found[0]) else days)


def means_the_one_after(text: str) -> bool:
    return bool(
        re.search(
            r"\bfollowing\b|day after\b(?! \d| work| lunch| tomorrow)|week (?:after|later)|その(?:次の|翌日)|次の週|翌週",
            fold(text),
        )
    )


def names_only_a_weekday(text: str) -> bool:
    """With no word for which week, it may be a day that is already agreed."""
    said = _said(text)
    is_named = any(name in said for name in _WEEKDAYS) or bool(re.search("[月火水木金土日]曜", said))
    which = r"\b(?:this|next|coming|earlier|sooner|today|tomorrow|week)\b|\d(?:st|nd|rd|th|日|/)|[今来翌]週|今度|次の|[今明]後?日|あした"
    return is_named and not re.search(which, said) and not _MONTH_AND_DAY.search(said)


def names_a_viewing(text: str) -> bool:
    said = fold(text)
    return bool(
        re.search(r"\bviewing|内[見覧]|見学|見せていただ", said)
        and not re.search(r"\b(?:had|went|already)\b|しました|済", said)
    )


def is_remote(text: str) -> bool | None:
    """None where the words do not say."""
    said = _said(text)
    if _REMOTE.search(said):
        return True
    return False if _IN_PERSON.search(said) else None


def _said(text: str) -> str:
    text = re.sub(r"\bnot (?:before|until|till) (?=\d\d?(?:[:.]| ?[ap]m|\W*$|,)|noon|lunch)", "after ", fold(text))
    return _NOT_MEANT.sub(" ", re.sub(r"(?<=\d)じ", "時", text.replace("ごご ", "午後")))


def _weekday(word: str) -> str:
    """A weekday that is cut short or misspelt, in full."""
    nearest = process.extractOne(word, _WEEKDAYS, scorer=fuzz.ratio, score_cutoff=80)
    return next(
        (name for name in _WEEKDAYS if name.startswith(word[:3]) and len(word) <= 5), nearest[0] if nearest else word
    )
