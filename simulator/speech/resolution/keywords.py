"""The nouns of a frameless output: by category for the medium recognizer, by surface rules for the generalist."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from simulator.language import Language
from simulator.language.phonemes import phonemes, pronounce
from simulator.language.tokens import english_words, tokenize
from simulator.speech.grammar.frames import Frames
from simulator.speech.grammar.julian import spelling
from simulator.speech.orders.wording import wording
from simulator.speech.selection.sounds import encode

THING, PLACE, PERSON = "obj", "loc", "agt"

_TITLES = frozenset("mr mrs ms miss dr mister missus doctor nurse".split())
DETERMINERS = frozenset("a an the my your his her our their some this that these those".split())
_BEFORE_NOUNS = _TITLES | DETERMINERS
PREPOSITIONS = frozenset("in on under at by near behind beside inside from to into with for of about".split())
_PLACE_MARKERS = frozenset("in on under at by near behind beside inside into".split())
_HONORIFICS = frozenset("さん 様 さま 先生 ちゃん 君 くん".split())
POSITIONS = frozenset("上 下 中 横 隣 前 後ろ 奥 そば 近く ところ 所".split())
PARTICLES = frozenset("が を は も に で へ と の から まで って なら".split())
_PLACE_ENDINGS = ("room", "station", "室", "部屋", "所", "堂", "場")
_NO_THINGS = frozenset({"副詞可能", "助数詞可能"})
_NUMERALS = frozenset("一二三四五六七八九十何数0123456789")
_SHORTEST_HOMOPHONE = 4


class Keyword(NamedTuple):
    """A noun at `words[start:end]` of an output."""

    #: In the grammar's spelling if the grammars know it, else as it was heard.
    text: str
    #: From frames.toml if the grammars know it; else `obj`, `loc` or `agt`, by surface rules.
    role: str
    #: None for a noun that the grammars lack.
    category: str | None
    #: The particle after it (past の上 and the like) or the preposition before it; empty if it has none.
    marker: str
    start: int
    end: int


class Keywords:
    """Finds the nouns in outputs. With no frames, only the surface rules apply."""

    def __init__(self, language: Language, frames: Frames | None) -> None:
        self._language = language
        self._frames = frames
        entries = frames.vocabulary.entries if frames else ()
        self._by_sound = {
            encode(sound, language): entry
            for entry in reversed(entries)
            if frames and frames.role(entry.text)
            for sound in (entry.phones, phonemes(entry.text, language) if language == "ja" else "")
            if len(sound.split()) >= _SHORTEST_HOMOPHONE
        }
        self._last_words = {
            spelling(entry.text.split()[-1])
            for entry in entries
            if frames and frames.role(entry.text) and entry.text.strip()
        }
        self._listed = lru_cache(maxsize=20_000)(self._as_listed)
        self._of_medium = lru_cache(maxsize=20_000)(self._by_category)
        self._of_generalist = lru_cache(maxsize=20_000)(self._by_surface)

    def of_medium(self, words: Sequence[str]) -> tuple[Keyword, ...]:
        """The words whose categories have a role."""
        return self._of_medium(tuple(words))

    def of_generalist(self, words: Sequence[str], parts: tuple[str, ...] = ()) -> tuple[Keyword, ...]:
        """The grammars' nouns however they are spelled (眼鏡 is メガネ), and other nouns by their surface.

        `parts` are the words' phonemes, as a `Sound` has them. Without them, they are derived.
        """
        return self._of_generalist(tuple(words), parts)

    def is_landmark(self, words: Sequence[str], keyword: Keyword) -> bool:
        """Whether the noun only says where something else is: "under the bag", カバンの中."""
        return keyword.marker in _PLACE_MARKERS or _has_position(words, keyword.end)

    def is_nouns_place(self, words: Sequence[str], start: int, end: int) -> bool:
        if self._language == "ja":
            return "".join(words[end : end + 1]) in PARTICLES
        return not _BEFORE_NOUNS.isdisjoint(map(spelling, words[max(start - 1, 0) : min(start + 1, end - 1)]))

    def _by_category(self, words: tuple[str, ...]) -> tuple[Keyword, ...]:
        if self._frames is None:
            return self._by_surface(words)
        return tuple(
            Keyword(entry.text, role, entry.category, self.marker(words, start, end), start, end)
            for entry, start, end in self._frames.vocabulary.spot(list(map(self._listed, words)))
            if (role := self._frames.role(entry.text)) and not _is_a_counter(words, start, end)
        )

    def _as_listed(self, word: str) -> str:
        """An English noun in the number that the grammars have it in, and without its 's."""
        frames, key = self._frames, spelling(word)
        if frames is None or self._language != "en" or frames.vocabulary.lookup(key):
            return word
        forms = (key.removesuffix("s"), key.removesuffix("es"), re.sub("ies$", "y", key), f"{key}s")
        return next((form for form in forms if form in self._last_words), word)

    def _by_surface(self, words: tuple[str, ...], parts: tuple[str, ...] = ()) -> tuple[Keyword, ...]:
        found = list(self._by_category(words)) if self._frames else []
        taken = {position for keyword in found for position in range(keyword.start, keyword.end)}
        spans = _english_nouns(words) if self._language == "en" else _japanese_nouns(words)
        others, robot = (self._unknown(words, *span) for span in spans), wording(self._language).compiled["robot"]
        for keyword in [
            *self._homophones(words, parts),
            *(
                one
                for one in others
                if not robot.search(one.text.lower()) and not _is_a_counter(words, one.start, one.end)
            ),
        ]:
            if taken.isdisjoint(range(keyword.start, keyword.end)):
                taken.update(range(keyword.start, keyword.end))
                found.append(keyword)
        return tuple(sorted(found, key=lambda keyword: keyword.start))

    def _homophones(self, words: tuple[str, ...], parts: tuple[str, ...]) -> Iterator[Keyword]:
        if self._frames is None:
            return
        sounds = parts or [encode(phones, self._language) for phones in pronounce(words, self._language)]
        for start in range(len(words)):
            for end in range(min(start + 3, len(words)), start, -1):
                if entry := self._by_sound.get("".join(sounds[start:end])):
                    role = self._frames.role(entry.text) or THING
                    yield Keyword(entry.text, role, entry.category, self.marker(words, start, end), start, end)

    def _unknown(self, words: tuple[str, ...], start: int, end: int) -> Keyword:
        text = (" " if self._language == "en" else "").join(words[start:end])
        marker = self.marker(words, start, end)
        if spelling(words[start]) in _TITLES or text.endswith(tuple(_HONORIFICS)):
            role = PERSON
        elif text.endswith(_PLACE_ENDINGS) or marker in _PLACE_MARKERS or _has_position(words, end):
            role = PLACE
        else:
            role = THING
        return Keyword(text, role, None, marker, start, end)

    def marker(self, words: Sequence[str], start: int, end: int) -> str:
        if self._language == "ja":
            after = words[end + 2 * _has_position(words, end) :]
            return after[0] if after and after[0] in PARTICLES else ""
        before = [key for key in map(spelling, words[max(start - 2, 0) : start]) if key not in DETERMINERS]
        return before[-1] if before and before[-1] in PREPOSITIONS else ""


def _is_a_counter(words: Sequence[str], start: int, end: int) -> bool:
    """As the 本 of 一本, which is no book."""
    return start > 0 and end - start == len(words[start]) == 1 and words[start - 1][-1:] in _NUMERALS


def _has_position(words: Sequence[str], end: int) -> bool:
    return len(words) > end + 1 and words[end] == "の" and words[end + 1] in POSITIONS


def _english_nouns(words: Sequence[str]) -> Iterator[tuple[int, int]]:
    """A title with its name, or the content word after a determiner."""
    for start in range(len(words) - 1):
        if spelling(words[start]) in _BEFORE_NOUNS and _is_english_content(words[start + 1]):
            yield start + (spelling(words[start]) in DETERMINERS), start + 2


@lru_cache(maxsize=50_000)
def _is_english_content(word: str) -> bool:
    return spelling(word) not in _TITLES and any(token.kind == "content" for token in english_words(word))


def _japanese_nouns(words: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Runs of words that are all noun, with their prefixes and suffixes. Times, numbers and positions are left out."""
    offsets = list(accumulate(map(len, words), initial=0))
    nominal, heads = set[int](), set[int]()
    for token in tokenize("".join(words)):
        head = token.kind in ("noun", "proper") and _NO_THINGS.isdisjoint(token.tag)
        if head and token.text not in POSITIONS:
            heads.add(token.start)
            nominal.update(range(token.start, token.end))
        elif token.tag[:1] == ("接頭辞",) or token.tag[:2] == ("接尾辞", "名詞的"):
            nominal.update(range(token.start, token.end))
    start = 0
    for end in range(len(words) + 1):
        if end == len(words) or not nominal.issuperset(range(offsets[end], offsets[end + 1])):
            if not heads.isdisjoint(range(offsets[start], offsets[end])):
                yield start, end
            start = end + 1
