"""Reading the words with which a customer points at homes: "the second", 「1と3」, "the Koenji one", "the cheapest"."""

import re

from msgspec.structs import replace

from simulator.conditions import Span
from simulator.domain.fields import fields
from simulator.domain.places import Gazetteer
from simulator.language import Language
from simulator.language.numbers import kanji_as_digits
from simulator.language.quantities import layouts, quantities
from simulator.language.text import fold
from simulator.understanding.moves import Pointer
from simulator.understanding.values.stating import names_all

_ORDINALS = {
    r"first(?! floor)|1st(?! floor)|\btop\b(?! floor)|former|最初|はじめ|初め|いちばん(?:上|最初)|上の|ひとつ[目め]|前者|前の方|^いちばん$": 1,
    r"second(?! floor)|2nd(?! floor)|middle|真ん中|まんなか|ふたつ[目め]": 2,
    r"third(?! floor)|3rd(?! floor)|みっつ[目め]": 3,
    r"(?:fourth|4th)(?! floor)": 4,
    r"(?:fifth|5th)(?! floor)": 5,
    r"last|final|bottom|latter|最後|いちばん下|下の|後者|後の方": -1,
}
_NUMBER_WORDS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5}
_REFERENCE = re.compile(r"(?:\bref(?:erence)?\.?|物件番号) ?(\d{1,9})")
_DIGIT = re.compile(r"(?<![\d.,])\d{1,9}(?![\da-z]|[つ件]だけ|[.,]\d\d)|(?<=no\.)\d")
_SPELT = re.compile(
    rf"(?:^|(?<=number )|(?<=no\. )|(?<=option )|(?<=and )|(?<=or )|(?<=, ))(?:{'|'.join(_NUMBER_WORDS)})\b(?! with| in| near| at)"
)
_PLAIN = re.compile(
    r"(?:\b(?:number|no\.|option|ref\.?)|#|物件番号) ?(?:\d{3,9}(?:(?:と|[,、] ?| and )\d{3,9})+|\d{1,9}(?!\d)|(?:one|two|three)\b)|(?<!何)\d(?:番目?|つ[目め]|[件軒]目)"
    r"|\bthe (?:first|second|third|last)(?= one|\W*$| (?:is|has|have|and|or|but)\b|,)|最初の|最後の|真ん中の"
)
_BARE = re.compile(r"(?<![\w.,:/-])[1-3](?=\s*$|[.,!?] | +(?:for|on|and|or|please|instead|then|this|next|too)\b)")
_FIRST_TWO = re.compile(r"(first|top|last|bottom) (?:two|2)|(最初|上|最後|下|後ろ)の?(?:2|ふた)[つ件]")
_SEVERAL = {
    "kept": r"shortlist|kept|saved|liked|favou?rite|候補|キープ|お気に入り|残した",
    "others": r"\bother|\brest\b|remaining|残り|もう[1一ひ]|[ほ他]か?の|それ以外",
    "both": r"both|either|neither|the two|(?:these|those) (?:two|2)|the 2 of|両方|どちらも|どっちも|(?:2|ふた)[つ件](?![目め])",
    "all": r"\b(?:all|any|each|every\w*|these|those|them|they|none|the three|the 3 of)\b|全|すべて|ぜんぶ|どれ|それぞれ|いずれ|この中|これら|[3-5][つ件](?![目め])",
}
_EXTREMES = {
    r"cheap|least expensive|less expensive|安": ("rent", False),
    r"expensive|dear|pric[ei]|高い(?!階)": ("rent", True),
    r"big|larg|spacious|広|大き": ("floor_area", True),
    r"small|tin[yi]|狭|小さ": ("floor_area", False),
    r"\bnew|新し|新築|築浅": ("building_age", False),
    r"\bold|古": ("building_age", True),
    r"close[sr]|neare|駅近|近い": ("station_walk", False),
    r"f[ua]rthe|遠い": ("station_walk", True),
}
_PRONOUN = re.compile(r"\b(?:it|its|it's|that|this)\b|[そこあ](?:れ|こ|ちら|の)|どういう意味|(?<![こあ])とは")
_REVERSED = re.compile(
    r"(?<!least )(?<!less )expensive|dear|prici|highest (?:rent|price)|(?:rent|price),? highest|older|oldest|small|furthe|farthe|longe|(?<!階の)(?<!階が)(?<!階数の)(?<!階数が)高い|古い|狭い|小さい|遠い"
)
_FILLER = re.compile(
    r"\b(?:and|what|how|about|then|so|ok|okay|the|ones?|same|question|for|with|does|do|is|has|have|it|that|too|either|also|no|number|not|i|meant?|was|asking|talking)\b"
    r"|じゃあ?|では|ほな|それで?|ちなみに|どう|いかが|でしょう|です|の(?:方|ほう|場合|物件)|なら|だと|同じ|の話|のこと|じゃなくて|[はもかと]"
)
_NAME = re.compile(r"^(?:the )?(?!that|this)([a-z]{4,})(?: \w+)?$")
_JAPANESE_NAME = re.compile(r"^(?!物件|部屋)[一-鿿ァ-ヶー]{2,}")
_NUMBERED = re.compile(r"\d|number")
_AND = re.compile(r"\b(?:and|or)\b|[,&、とやか・]")
_ON_FOOT = re.compile(r"walk|(?:on|by) foot|cycl|\bbik[ei]|徒歩|歩[いけ]|自転車|チャリ")
_LONGEST_LIST, _LONGEST_WALK = 20, 25


def read_pointers(words: str, places: Gazetteer, language: Language) -> tuple[Pointer, ...]:
    """What words that the model marked as pointing single out. Nothing, if they are only a pronoun."""
    folded = _folded(words)
    if (plans := layouts(words)) and not any(_NUMBERED.search(p.surface) for p in plain_pointers(words)):
        place = next((m.place.name(language) for m in places.mentioned(words, ("station", "area"), typos=False)), None)
        return tuple(Pointer(words, layout=layout.name, place=place) for layout in plans)
    mentions = [m for m in places.mentioned(words, ("station", "area")) if not words[m.start].isdigit()]
    named = tuple(Pointer(words, place=mention.place.name(language)) for mention in mentions)
    # Beside a name, "the first" is no number.
    numbered = tuple(p for p in plain_pointers(words) if not named or _NUMBERED.search(p.surface))
    if numbered and (len(numbered) > len(named) or not _AND.search(folded)):
        # A number is surer than whatever describes the same home.
        return numbered
    if len(named) == 1 and not numbered:
        return (_narrowed(named[0], _folded(words[: mentions[0].start] + " " + words[mentions[0].end :])),)
    if named:
        return (*named, *numbered)
    if pair := _FIRST_TWO.search(folded):
        positions = (1, 2) if (pair[1] or pair[2]) in ("first", "top", "最初", "上") else (-2, -1)
        return tuple(Pointer(words, position=position) for position in positions)
    if measured := [found for found in quantities(re.sub(r" ones?$", "", words)) if found.unit]:
        return (Pointer(words, figure=measured[0].low, unit=measured[0].unit),)
    for several, pattern in _SEVERAL.items():
        if re.search(pattern, folded) and not re.search(
            r"\d番|(?:first|second|last) of|(?:\d|first|second) (?:and|or) (?:\d|(?:the )?(?:second|third))", folded
        ):
            # "The two houses" are only those.
            kind = _by_feature(words, folded) if several in ("all", "both") else ()
            return (*kind, Pointer(words, several=several))  # type: ignore[arg-type]
    if extreme := _extreme(folded):
        return (Pointer(words, extreme=extreme),)
    # It may be a station's name cut short, which only the homes on show can tell.
    cut_short = [Pointer(words, place=name.title(), unmarked=True) for name in _NAME.findall(folded)[:1]]
    cut_short += [Pointer(words, place=name, unmarked=True) for name in _JAPANESE_NAME.findall(folded)[:1]]
    return _by_feature(words, folded) or _numbered(words, folded) or tuple(cut_short)


def plain_pointers(text: str) -> tuple[Pointer, ...]:
    """The words in a clause that can only be pointing at a home."""
    return tuple(pointer for found in _PLAIN.finditer(_folded(text)) for pointer in _numbered(found[0], found[0]))


def bare_numbers(text: str) -> tuple[Pointer, ...]:
    """Small numbers that count nothing and tell no time, as in "book 1 for Friday"."""
    folded = fold(text)
    if re.search(r"\b(?:it|this one|between|from|at \d)\b", folded):
        return ()
    return tuple(
        Pointer(found[0], position=int(found[0]))
        for found in _BARE.finditer(folded)
        if not is_a_quantity(folded, Span("customer", *found.span(), found[0]), of_a_viewing=True)
    )


def is_a_quantity(text: str, span: Span, *, of_a_viewing: bool) -> bool:
    """Whether a number that was taken for a home's is a time or a floor: "at 2", "floor 1", 3時."""
    before, words, after = fold(text[: span.start]), fold(span.text), fold(text[span.end :])
    is_time = of_a_viewing and re.search(r"(?<!look )(?<!looking )\b(?:at|after|before|around) $", before)
    is_led_in = is_time or before.endswith("floor ")
    return words.isdigit() and bool(is_led_in or re.match(r" ?(?:[ap]m\b|o'clock)|[時階人月日]|がつ|にち", after))


def only_follows_on(rest: str) -> bool:
    """Whether the words beside a pointer ask nothing new: "and what about …?", 「じゃあ…はどうですか」."""
    return sum(letter.isalpha() for letter in _FILLER.sub("", fold(rest))) <= 2


def only_sets_a_time(text: str, start: int, end: int) -> bool:
    """Whether a home's name says when another is to be seen: "after Ueno", 上野の後."""
    return bool(
        re.search(r"\b(?:after|before) (?:the )?$", text[:start].lower()) or re.match("の(?:後|あと|前|次)", text[end:])
    )


def is_on_foot(text: str) -> bool:
    """Whether a journey is to be walked or cycled, so that minutes by train say nothing of it."""
    is_by_train = re.search(r"\bor (?:by )?train|train or|か電車|電車か", fold(text))
    return (
        bool(_ON_FOOT.search(fold(text)))
        and not is_by_train
        and all(found.high <= _LONGEST_WALK for found in quantities(text))
    )


def it_as_well(text: str) -> Pointer | None:
    """The home in view, where it is named beside another: "see it, and the second one too"."""
    found = re.search(
        r"\b(?:it|this one|that one)\b.*\band\b.*\b(?:too|as well)\b|\b(?:this one|that one|(?:see|view|visit|keep|book|arrange) (?:it|that)(?: (?:for|on) [^.?]+)?),? and (?!then|i\b|we\b|if\b)|(?:これ|ここ|そこ)と(?!も)",
        fold(text),
    )
    return Pointer(found[0], several="it") if found else None


def means_one_home(text: str) -> bool:
    return bool(re.search(r"\b(?:it|that one|this one)\b|そ[れこ]|こ[れこ]", fold(text))) and not names_all(text)


def has_pronoun(text: str) -> bool:
    return bool(_PRONOUN.search(fold(text)))


def is_reversed(text: str) -> bool:
    """Whether a comparison or an order starts from the end that people seldom want."""
    return bool(_REVERSED.search(re.sub(r" to \w+est\b", "", fold(text))))


def _folded(text: str) -> str:
    text = re.sub(r"一番(?=[安高広狭新古近遠上下大小最いおよ良気])", "いちばん", fold(text))
    return kanji_as_digits(text, "番つ件個軒と")


def _extreme(folded: str) -> tuple[str, bool] | None:
    return next((extreme for pattern, extreme in _EXTREMES.items() if re.search(pattern, folded)), None)


def _narrowed(named: Pointer, rest: str) -> Pointer:
    """With what tells apart the homes at one station: "the new one in Fuchu", "the first Fuchu one"."""
    measured = next(
        (found for found in quantities(re.sub(r"\b(?:ones?|1)\b(?! ?(?:bed|min))", "", rest)) if found.unit), None
    )
    return replace(
        named,
        feature="property_type=house" if re.search(r"\bhouse\b|戸建", rest) else None,
        extreme=_extreme(rest),
        figure=measured.low if measured else None,
        unit=measured.unit if measured else None,
        position=next((position for pattern, position in _ORDINALS.items() if re.search(pattern, rest)), None),
    )


def _numbered(words: str, folded: str) -> tuple[Pointer, ...]:
    if reference := _REFERENCE.search(folded):
        others = re.findall(r"\d{3,9}", folded[reference.end() :])
        return tuple(Pointer(words, home=int(number)) for number in (reference[1], *others))
    found = [(m.start(), position) for pattern, position in _ORDINALS.items() if (m := re.search(pattern, folded))]
    found += [(m.start(), int(m[0])) for m in _DIGIT.finditer(folded)]
    found += [(m.start(), _NUMBER_WORDS[m[0]]) for m in _SPELT.finditer(folded)]
    numbers = dict.fromkeys(number for _, number in sorted(found))
    return tuple(Pointer(words, home=n) if n > _LONGEST_LIST else Pointer(words, position=n) for n in numbers)


def _by_feature(words: str, folded: str) -> tuple[Pointer, ...]:
    for name, field in fields().items():
        for key, value in field.values.items():
            if field.kind == "feature" and (
                fold(value.en) in folded or any(fold(ja).removeprefix("一") in folded for ja in value.ja.split("・"))
            ):
                return (Pointer(words, feature=f"{name}={key}"),)
    return ()
