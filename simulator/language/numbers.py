"""Numbers as people write them: 80k, 1,750, 八万五千, ７．５万, 8万5, eighty-five."""

import re

from kanjize import kanji2number

from simulator.language.text import fold

_DIGITS = r"\d+(?:,\d{3}(?!\d))*(?:\.\d+)?"
_KANJI = "〇一二三四五六七八九"
_SCALES = {
    "k": 1e3, "thousand": 1e3, "grand": 1e3, "man": 1e4, "million": 1e6, "mil": 1e6, "mn": 1e6, "oku": 1e8,
    "lakhs": 1e5, "lakh": 1e5, "crore": 1e7,
}  # fmt: skip
_SCALE_WORD = rf" ?(?:{'|'.join(_SCALES)})(?![a-z])"
#: A number in normalised text.
NUMBER = rf"(?:(?:{_DIGITS}|[{_KANJI}])?[十百千万億]+)+(?:{_DIGITS}|[{_KANJI}])?|{_DIGITS}(?:{_SCALE_WORD})?|[{_KANJI}]"

_SMALL = (
    r"(?:zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w{3,5}teen"
    r"|twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety|hundred)\b"
)
_NUMBER_WORD = re.compile(rf"\b(?:{_SMALL}|thousand\b|(?:first|second|third|\w{{3,}}th)(?=[ -](?:floor|stor)))")
# A scale that ends a number stays a word, as in "130 thousand", so that the start of a range can borrow it.
_LAST_SCALE = re.compile(
    rf"(?P<larger>million (?:and )?(?:(?:{_SMALL}|and)[ -])+thousand)"
    rf"| (?P<scale>thousand|million)\b(?:(?! (?:and )?{_SMALL})|(?= and (?:(?:{_SMALL}|and)[ -])+(?P=scale)))"
)
_APART = "\u2003"  # a wide space, which folded text never has
# "Ninety and one hundred" is two numbers, and "two-bedroom" is a number and a word.
_BETWEEN_NUMBERS = re.compile(
    rf"({_APART}\w+|(?<!thousand)(?<!million) and (?=\w+ hundred)|(?<=[a-z])-(?!{_SMALL}|first|second|third|\w{{3,}}th\b))"
)
_IDIOMS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"\b(?:an? |one |1 )?hour and a half|\b(?:one|1) and a half hours", "90 minutes"),
        (r"\b(?:an? |one |1 )?hour and a quarter|\b(?:one|1) and a quarter hours", "75 minutes"),
        (r"\bhalf[ -](?:an[ -])?hour", "30 minutes"),
        (r"\b(?:(?:three|3)[ -]quarters|3[/⁄]4) (?:of )?(?:an )?hour", "45 minutes"),
        (r"\b(?:a )?quarter[ -](?:of an )?hour", "15 minutes"),
        (r"(?<!\d )\ban hour", "1 hour"),
        (r"\ba couple of (?=min|year|bed)", "2 "),
        (r"\ba decade", "10 years"),
        (r"\bhalf a million", "500000"),
        (r"\b(?:three|3)[ -]quarters of a million", "750000"),
        (r"\b(?:a )?quarter (?:of a )?million", "250000"),
        (r"\b(?:a|one) million and a half", "1500000"),
        (r"\ba (?=hundred|thousand|million|grand)", "one "),
        (r"\b(?:a|single) (?=bed ?room|bath ?room)", "1 "),
        (r"([\d一二])時間半", r"\1時間30分"),
        (r"ひとり", "1人"),
        (r"ふたり", "2人"),
        (r"ひと(?=部屋|つ|間)", "1"),
        (r"ふた(?=部屋|つ|間)", "2"),
        (r"(?<![\d.,])(\d{2,3}) (000\b|\d00(?= ?(?:yen|円)))", r"\1\2"),
        (r"(?<![\d,])(\d\d?),(\d\d),(\d{3})\b", r"\1\2\3"),  # as in India
        (r"(?<=\d)まん", "万"),
        (r"(?<=[万円])代", "台"),
        (r"(\d) ?man ?(\d) ?sen", r"\1万\2千"),
        (r"(?<=\d)m(?= ?(?:yen|jpy|dollars|pounds|euros))", " million"),
        # Neighbouring numerals are a range: 七八万 is 70,000 to 80,000.
        (rf"([{_KANJI[1:]}])、?(?=[{_KANJI[1:]}][十百千万分年畳帖])|(?<![\d,.])(\d)[、,](?=\d[万分年畳帖])", r"\1\2~"),
        (r"(?<=[\d万円分])[ー―−–—〜](?=[\d¥$£])|[〜–]", "~"),
    ]
]


def normalise(text: str) -> str:
    """Folded text with English number words and idioms as digits. Kanji stay, as they also spell names."""
    text = fold(text)
    for pattern, replacement in _IDIOMS:
        text = pattern.sub(replacement, text)
    if _NUMBER_WORD.search(text):
        from text_to_num import alpha2digit

        pieces = _BETWEEN_NUMBERS.split(_LAST_SCALE.sub(_set_apart, text))
        text = "".join(piece if index % 2 else alpha2digit(piece, "en", 0) for index, piece in enumerate(pieces))
        text = text.replace(_APART, " ")
    return re.sub(r"(\d+) and a half", r"\1.5", text)


def _set_apart(match: re.Match[str]) -> str:
    return match["larger"] or _APART + match["scale"]


def value_of(number: str) -> float:
    """The value of a match of `NUMBER`."""
    number = number.replace(",", "")
    if number.isascii():
        digits = number.rstrip("abcdefghijklmnopqrstuvwxyz ")
        return round(float(digits) * _SCALES.get(number[len(digits) :].strip(), 1), 6)
    # One digit after 万 is thousands: 8万5 is 85,000.
    return round(float(kanji2number(re.sub(rf"(万[\d{_KANJI}])$", r"\1千", number))), 6)


def scale_of(number: str) -> float:
    """What the number's last word multiplies by: 1,000 for 80k. The first half of a range borrows it."""
    if word := re.search(r"[a-z]+$", number):
        return _SCALES[word[0]]
    return 1e8 if "億" in number else 1e4 if "万" in number else 1


def kanji_as_digits(text: str, counters: str) -> str:
    """Numerals in digits, where one of these characters follows: 三月 becomes 3月, and 三軒茶屋 stays."""

    def digits(number: re.Match[str]) -> str:
        try:
            return f"{value_of(number[0]):.0f}"
        except ValueError:
            return number[0]

    return re.sub(rf"[{_KANJI}十百千]+(?=[{counters}])", digits, text)
