"""The names of places in a piece of evidence, whether or not the listings know them."""

import re
from collections.abc import Sequence
from itertools import groupby

from simulator.domain.places import KINDS_OF_FIELD, Gazetteer, Mention, PlaceKind, place_key
from simulator.language import Language
from simulator.language.detection import script_of
from simulator.language.text import JAPANESE, fold
from simulator.language.tokens import tokenize

_CAPITALISED = re.compile(
    r"(?<![\w'’])(?!I\b|[A-Z]{4,}\b)[A-Z][\w'’.-]+(?: (?:[A-Z][\w'’.-]+|de|del|la|upon|on(?= [A-Z])))*"
)
_FILLERS = re.compile(
    r"^(?:(?:somewhere|anywhere|same|similar|other|another|any|that|this|close|next|near(?:by)?|in|at|on|to|by|around|along|the|not|but|except)\b\s*)+"
    r"|(?:\s+(?:area|station|stn|please)|駅|の?(?:周辺|付近|近く|近辺|あたり|辺り|エリア|沿[線い]|方面|徒歩圏内?|以外))+$",
    re.IGNORECASE,
)
_THE_CITY = re.compile(r"tokyo(?! ?(?:st|eki))|東京(?!駅)(?:都内?|23区内?)?|都内", re.IGNORECASE)
_A_SIDE = re.compile(r"^(?:the )?(?:east|west|north|south)(?: side)?$|^[東西南北]側?$", re.IGNORECASE)
_LIST_JOINT = re.compile(r",|/|、|\bor\b|または|(?<=[一-鿿ァ-ン])[かや](?=[一-鿿ァ-ン])")


def place_names(evidence: str, field: str, places: Gazetteer, language: Language, *, surely: bool) -> list[str]:
    """Known places by their own names, or else unknown ones as written. `surely` says that the evidence is a name."""
    if known := known_names(evidence, KINDS_OF_FIELD[field], places, language, typos=True):
        return known
    if field == "railway_line" and (lines := _lines_of_a_company(evidence, places, language)):
        return lines
    evidence = _THE_CITY.sub("", _A_SIDE.sub("", evidence))
    if surely:
        names = (_FILLERS.sub("", part.strip()) for part in _LIST_JOINT.split(evidence))
        return [name for name in names if _may_be_a_name(name)]
    if JAPANESE.search(evidence):
        runs = groupby(tokenize(evidence), key=lambda token: "地名" in token.tag)
        return ["".join(token.text for token in run) for is_place, run in runs if is_place][:1]
    return [name[0] for name in _CAPITALISED.finditer(evidence) if name.start()][-1:]


def known_names(
    text: str, kinds: Sequence[PlaceKind], places: Gazetteer, language: Language, *, typos: bool = False
) -> list[str]:
    """By their own names, except that a district which stands for its station keeps the customer's name for it."""
    names = []
    mentions = places.mentioned(text, kinds, typos=typos)
    for mention in mentions:
        # In 足立区の北千住 the ward only says where the other is.
        if text[: mention.end].endswith(("区", "市")) and any(text[mention.end : o.start] == "の" for o in mentions):
            continue
        place, written = mention.place, text[mention.start : mention.end]
        means_the_city = (
            "station" in (place.kind, kinds[0])
            and _THE_CITY.fullmatch(written)
            and _THE_CITY.match(text, mention.start)
        )
        if _is_whole(mention, text) and not means_the_city:
            own = (
                alias
                for alias in place.aliases
                if place_key(alias) == place_key(written) and script_of(alias) == language
            )
            names.append(next(own, place.name(language)) if place.en == "Tokyo" else place.name(language))
    return list(dict.fromkeys(names))


def is_the_city(name: str) -> bool:
    return bool(_THE_CITY.fullmatch(name))


def field_of_name(words: str, otherwise: str) -> str:
    if re.search(r"線|\bline\b", words, re.IGNORECASE):
        return "railway_line"
    return "area" if re.search(r"[区市]$|\bward\b", words, re.IGNORECASE) else otherwise


def _lines_of_a_company(words: str, places: Gazetteer, language: Language) -> list[str]:
    """All of Seibu's, for "the Seibu line"."""
    company = fold(re.sub(r"(?i)^(?:on |along )?the | lines?$|沿?線.*", "", words))
    lines = (place for place in places.places if place.kind == "line" and len(company) > 1)
    return [line.name(language) for line in lines if any(fold(name).startswith(company) for name in (line.en, line.ja))]


def _may_be_a_name(text: str) -> bool:
    """Unlike "the same ward" or その辺, which no listings could lack."""
    if JAPANESE.search(text):
        return any(token.kind == "proper" for token in tokenize(text)) or bool(
            re.fullmatch(r"[一-鿿ァ-ヶー]{2,}[区市町村線]?", text)
        )
    words = re.findall(r"[\w'’]+", text)
    if any(word[0].isupper() for word in words):
        return True
    from simplemma import is_known  # slow to load, and seldom needed

    return 0 < len(words) <= 3 and not all(is_known(word, lang="en") for word in words)


def _is_whole(mention: Mention, text: str) -> bool:
    """Japanese has no spaces to show that 多摩 is only part of 多摩川, or that this 中央区 is Sapporo's."""
    if not JAPANESE.search(text[mention.start : mention.end]):
        return True
    if re.search("[市県府道]$", text[: mention.start]) or re.match(
        "[ぁ-ん](?![かがでとにのはもやへ]|あたり|まで|ら|$)[ぁ-ん]", text[mention.end - 1 :]
    ):
        return False
    tokens = tokenize(text)
    # 気になります is no mention of Narimasu.
    if any(token.lemma == "ます" and token.end == mention.end and token.start > mention.start for token in tokens):
        return False
    words = [token for token in tokens if token.kind == "proper"]
    return not any(word.start < edge < word.end for word in words for edge in (mention.start, mention.end))
