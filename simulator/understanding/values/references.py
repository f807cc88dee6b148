"""The words with which a customer points at a home: "the second one", それ, "the Koenji one"."""

import re

from msgspec.structs import replace

from simulator.domain.places import Gazetteer
from simulator.language import Language
from simulator.language.numbers import kanji_as_digits
from simulator.language.quantities import layouts
from simulator.language.text import fold
from simulator.understanding.reading import Reference

_NOT_A_HOME = r"(?! (?:floor|stor[ey]|bed|bath|month|year|time|of \w+y\b|of all))"
_POSITIONS = {
    rf"\b(?:first|1st|top one){_NOT_A_HOME}|最初|いちばん(?=[でにをが]|$)|はじめの|いちばん上|ひとつ[目め]": 1,
    rf"\b(?:second|2nd|middle){_NOT_A_HOME}|真ん中|ふたつ[目め]": 2,
    rf"\b(?:third|3rd){_NOT_A_HOME}|みっつ[目め]": 3,
    r"\b(?:fourth|4th) one": 4,
    r"\b(?:fifth|5th) one": 5,
    rf"\b(?:last|final|bottom){_NOT_A_HOME}|最後|いちばん下": -1,
}
_NUMBER_WORDS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5}
_NUMBERED = re.compile(
    rf"(?:\b(?:number|no\.|option|home|flat|apartment|ref(?:erence)?\.?)|#|物件番号|番号) ?(\d{{1,9}}|{'|'.join(_NUMBER_WORDS)})\b(?![ -](?:bed|min|of))"
    rf"|(?<!何)(\d{{1,9}})(?:番目|つ[目め]|[件個軒]目|番)|^\W*(\d\d?)(?:\W*$|(?= please|で|の|に))"
)
_PLURAL = re.compile(
    r"(?<!which of )(?<!^of )\b(?:they|them|these|those|all three|each|both)\b|どれも|全部|それぞれ|いずれ|3つとも|3件とも"
)
_PRONOUN = re.compile(
    r"\b(?:(?:that|this) (?:one|place|flat|apartment|home)|it|that|there)\b|[そこあ](?:れ|こ|ちら|の(?:物件|部屋))"
)
_WORST = re.compile(
    r"(?<!least )(?<!less )expensive|dear|prici|highest (?:rent|price)|older|oldest|small|furthe|farthe|longe|高い|古い|狭い|小さい|遠い"
)
_FOLLOWS_ON = re.compile(r"^(?:and|what about|how about)\b|は(?:どう.{0,3})?\W*$")
_LONGEST_LIST = 20


def read_reference(text: str, places: Gazetteer, language: Language) -> Reference:
    folded = kanji_as_digits(fold(text).replace("一番", "いちばん").replace("いちばん目", "1番目"), "番つ件個軒")
    reference = _by_number(folded) or _by_description(text, folded)
    # Beside a number, a place is what the question is about: "how far is the first one from Shibuya?"
    if mentions := places.mentioned(text, ("station", "area"), typos=False):
        surface = reference.surface if reference.singles_out else text[mentions[0].start : mentions[0].end]
        reference = replace(reference, surface=surface, place=mentions[0].place.name(language))
    return replace(reference, worst=bool(_WORST.search(folded)), follows_on=bool(_FOLLOWS_ON.search(folded)))


def _by_number(folded: str) -> Reference | None:
    if numbered := _NUMBERED.search(folded):
        written = numbered[1] or numbered[2] or numbered[3]
        number = _NUMBER_WORDS.get(written) or int(written)
        if number > _LONGEST_LIST or numbered[0].startswith(("ref", "物件番号")):
            return Reference(numbered[0], home=number)
        return Reference(numbered[0].strip(), position=number)
    for pattern, position in _POSITIONS.items():
        if found := re.search(pattern, folded):
            return Reference(found[0], position=position)
    return None


def _by_description(text: str, folded: str) -> Reference:
    if named := layouts(text):
        return Reference(named[0].name, layout=named[0].name)
    if plural := _PLURAL.search(folded):
        return Reference(plural[0], plural=True)
    pronoun = _PRONOUN.search(folded)
    return Reference(pronoun[0] if pronoun else None)
