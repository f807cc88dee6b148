"""Move-in dates as people say them: 1 April, end of June, 来月中旬, in three weeks, 春."""

import calendar
import re
from datetime import date, timedelta

from simulator.language.numbers import kanji_as_digits, normalise

_MONTHS = "jan(?:uary)? feb(?:ruary)? mar(?:ch)? apr(?:il)? may june? july? aug(?:ust)? sep(?:t|tember)? oct(?:ober)? nov(?:ember)? dec(?:ember)?".split()
_MONTH = rf"\b(?:{'|'.join(_MONTHS)})\b"
_DAY = r"\b(\d{1,2})(?:st|nd|rd|th)?\b"
#: 秋葉原 and 春日 are no seasons.
_NO_NAME = "(?![葉津田川日目木])"
_NAMED_DAYS = {
    "christmas|クリスマス": (12, 25),
    "end of (?:the|this) year|年内|年末|今年中": (12, 31),
    "new year|年明け|正月": (1, 10),
    "年度末|年度内": (3, 31),
    "golden week|ゴールデンウィーク|gw": (5, 1),
    "お盆": (8, 15),
    f"spring|春{_NO_NAME}|新年度|新学期": (4, 1),
    f"summer|夏{_NO_NAME}": (7, 1),
    f"autumn|fall|秋{_NO_NAME}": (10, 1),
    f"winter|冬{_NO_NAME}": (12, 1),
}
_DAYS_AHEAD = {
    "asap|as soon as|immediate|right (?:away|now)|straight ?away|today|tonight|すぐ|即|至急|早く|なるはや|今日": 0,
    "明後日|あさって|day after tomorrow": 2,
    "tomorrow|tmrw?\\b|明日|あした": 1,
    "fortnight|再来週|couple of weeks": 14,
    "(?:next|this|a) week\\b|来週|今週": 7,
    "半年|half a year": 182,
}
_MONTHS_AHEAD = {
    "再来月|month after next": 2,
    "next month|来月|in a month": 1,
    "(?:this|the) month|month.end|今月|月末": 0,
}
_WEEKDAYS = "monday|月曜|げつようび tuesday|火曜|かようび wednesday|水曜|すいようび thursday|木曜|もくようび friday|金曜|きんようび saturday|\\bsat\\b|weekend|土曜|どよう|週末|土日 sunday|日曜|にちよう".split()
_KANA = {"がつ": "月", "にち": "日", "らいしゅう": "来週", "らいげつ": "来月"}
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()
_DURATIONS = {"day|日(?:後|以内)": 1, "week|週間": 7, "month|[かヶケカヵ]月": 30, "year|年(?:後|以内)": 365}
_PARTS_OF_MONTH = {r"\bend|late|末|下旬|いっぱい|月中(?!旬)": 31, "mid|中旬|半ば|お盆": 15, "early|上旬|初旬": 10}


def read_date(text: str, today: date) -> date | None:
    """The next date that the text can mean."""
    text = kanji_as_digits(normalise(text), "月日週かヶケカヵ年")
    text = re.sub("(?<=[月火水木金土日])よう", "曜", text)
    text = re.sub(r"(?<=\d)(?:がつ|にち)|らい(?:しゅう|げつ)", lambda kana: _KANA[kana[0]], text)
    text = re.sub(
        rf"(?<=the )({'|'.join(_ORDINALS)})(?! (?!of|at|in|if|or|is|would|works|then|please|after|suits|around)[a-z])",
        lambda word: f"{_ORDINALS.index(word[1]) + 1}th",
        text,
    )
    try:
        return _weekday_of_a_month(text, today) or _calendar_date(text, today) or _relative_date(text, today)
    except (ValueError, OverflowError):
        return None


def _weekday_of_a_month(text: str, today: date) -> date | None:
    """ "The first Saturday of February", 2月の第2土曜."""
    for weekday, words in enumerate(_WEEKDAYS):
        if re.search(rf"(?:最終|最後の|last )(?:{words})", text) and (month := _calendar_date(text, today)):
            end = _in_month(month.year, month.month, 31)
            return end - timedelta((end.weekday() - weekday) % 7)
        if found := re.search(
            rf"(?:(?:最初の|第1|1st )|(?:第)?([2-4])(?:nd |rd |th )|第([2-4]))(?:{words})",
            text.replace("first ", "1st "),
        ):
            month = _calendar_date(text.replace("first ", "1st ").replace(found[0], ""), today)
            if month and month.day == 1:
                return month + timedelta((weekday - month.weekday()) % 7 + 7 * (int(found[1] or found[2] or 1) - 1))
    return None


def _calendar_date(text: str, today: date) -> date | None:
    if full := re.search(r"(20\d\d)[-/.年](\d\d?)[-/.月](\d\d?)", text):
        return date(int(full[1]), int(full[2]), int(full[3]))
    if pair := re.search(r"(?<!\d)(\d\d?)/(\d\d?)(?!\d)", text):
        # Month first, as in Japan, unless it cannot be a month.
        month, day = sorted(map(int, pair.groups())) if int(pair[1]) > 12 else map(int, pair.groups())
        return _next(today, month, day, text)
    if japanese := re.search(r"(\d\d?)月(?:の?(\d\d?)日)?", text):
        return _next(today, int(japanese[1]), int(japanese[2] or _day_of_month(text)), text)
    if english := re.search(rf"(?:{_DAY} (?:of )?)?({_MONTH})\.?(?: (?:the )?{_DAY})?", text):
        month = next(number for number, name in enumerate(_MONTHS, 1) if re.fullmatch(name, english[2]))
        return _next(today, month, int(english[1] or english[3] or _day_of_month(text)), text)
    return next((_next(today, *day, text) for words, day in _NAMED_DAYS.items() if re.search(words, text)), None)


def _relative_date(text: str, today: date) -> date | None:
    for words, days in _DURATIONS.items():
        if count := re.search(rf"(\d+) ?(?:{words})", text):
            return today + timedelta(days=int(count[1]) * days)
    day = re.search(r"(\d\d?)(?:st|nd|rd|th|日)", text)
    for words, months in _MONTHS_AHEAD.items():
        if re.search(words, text):
            return _in_month(
                today.year, today.month + months, int(day[1]) if day else _day_of_month(text, 1 if months else 31)
            )
    if day:
        return _in_month(today.year, today.month + (int(day[1]) < today.day), int(day[1]))
    for weekday, words in enumerate(_WEEKDAYS):
        if re.search(words, text):
            weeks = 2 if "再来週" in text else 1 if re.search("next week|来週", text) else 0
            ahead = 7 * weeks + weekday - today.weekday() if weeks else (weekday - today.weekday() - 1) % 7 + 1
            ahead += 7 * bool(re.search(r"day week\b|a week on \w+day|(?:day|weekend) after next", text))
            # Nobody calls tomorrow "next Tuesday".
            return today + timedelta(days=ahead + 7 * (not weeks and ahead < 3 and "next" in text))
    if re.search("next year|来年", text):
        return date(today.year + 1, 1, 1)
    return next((today + timedelta(days=days) for words, days in _DAYS_AHEAD.items() if re.search(words, text)), None)


def _day_of_month(text: str, otherwise: int = 1) -> int:
    return next((day for words, day in _PARTS_OF_MONTH.items() if re.search(words, text)), otherwise)


def _next(today: date, month: int, day: int, text: str) -> date:
    if not 1 <= month <= 12:
        raise ValueError(month)
    if year := re.search(r"20\d\d", text):
        return _in_month(int(year[0]), month, day)
    if month == today.month and day == 1 and not re.search("next|来年", text):
        return _in_month(today.year, month, 31) if today.day > 1 else today
    this_year = _in_month(today.year, month, day)
    return (
        _in_month(today.year + 1, month, day) if this_year < today or re.search("next year|来年", text) else this_year
    )


def _in_month(year: int, month: int, day: int) -> date:
    year, month = year + (month - 1) // 12, (month - 1) % 12 + 1
    return date(year, month, min(day, calendar.monthrange(year, month)[1]))
