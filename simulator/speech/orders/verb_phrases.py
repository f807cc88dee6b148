"""Where a free recognizer's words say a verb of the grammars, in the grammars' own words or in synonyms."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import Literal, NamedTuple

from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import extractOne

from simulator.language import Language
from simulator.language.phonemes import phonemes
from simulator.language.tokens import tokenize
from simulator.speech.grammar.frames import Frames
from simulator.speech.grammar.julian import Grammar, spelling
from simulator.speech.orders.usages import Usage, read_usages
from simulator.speech.orders.wording import Parts, wording
from simulator.speech.selection.sounds import Sound, encode

#: Which form of a Japanese verb was heard, and so which endings make it a request. English verbs are `whole`.
Form = Literal["whole", "te", "wishing", "command", "urging", "leaving", "able"]
#: A grammar's own words, a synonym, or words that also mean other things.
OWN, SYNONYM, LOOSE = 0, 1, 2
_LONGEST_GAP = 6
_SHORTEST_SOUND = 3
#: The unlikeness of words that sound the same and are spelled otherwise.
RESPELLED = 0.1
#: Up to this many words, one of them under this confidence, may be a verb that they sound this much like.
_LONGEST_MISHEARING, _UNSURE, _ALIKE = 3, 0.85, 0.55
_GODAN = {
    ending: (i, e)
    for ending, i, e in zip("うくぐすつぬぶむる", "いきぎしちにびみり", "えけげせてねべめれ", strict=True)
}


class Sense(NamedTuple):
    usage: Usage
    remove: int


class Span(NamedTuple):
    start: int
    end: int
    form: Form = "whole"
    #: How unlike the phrase the words sound. A word that is only spelled otherwise, as 締めて for 閉めて, is a little so.
    unlikeness: float = 0.0
    #: What the last word holds of the ending, if the recognizer did not cut that off.
    ending: str = ""


class Sighting(NamedTuple):
    """A verb phrase among the words."""

    parts: Parts
    spans: tuple[Span, ...]
    #: An idiom has none.
    senses: Sequence[Sense]

    @property
    def unlikeness(self) -> float:
        return max(span.unlikeness for span in self.spans)

    def lies_in(self, idiom: set[int]) -> bool:
        """Whether a part of it belongs to a set phrase: the "away" of "take it right away"."""
        return any(span.start in idiom for span in self.spans) and not idiom < self.positions

    @property
    def positions(self) -> set[int]:
        return {at for span in self.spans for at in range(span.start, span.end)}


class _Stem(NamedTuple):
    part: str
    #: Less any ending.
    phones: str
    form: Form


class VerbPhrases:
    def __init__(self, grammars: Mapping[str, Grammar], frames: Frames) -> None:
        self._language = frames.language
        senses = _with_synonyms(grammars, frames)
        self.usages = list(dict.fromkeys(usage for usages in senses.values() for usage in usages))
        self._by_head: dict[str, list[tuple[Parts, list[Sense]]]] = defaultdict(list)
        for parts, usages in senses.items():
            self._by_head[parts[0]].append((parts, [Sense(*pair) for pair in usages.items()]))
        self._spelled, self._sounded = _Index(), _Index()
        #: By spelling, each phrase that may be misheard.
        self._stems: dict[str, _Stem] = {}
        for part in dict.fromkeys(part for parts in senses for part in parts):
            self._learn(part)
        own = (parts[0] for parts, usages in senses.items() if OWN in usages.values())
        self._own = [self._stems[key] for key in dict.fromkeys(map(spelling, own)) if key in self._stems]

    def _learn(self, part: str) -> None:
        forms = list(_forms(part, self._language))
        for text, form in forms:
            self._spelled.add(spelling(text), part, Span(0, 0, form))
        stem, form = forms[0]
        if stem != part:
            self._spelled.add(spelling(part), part, Span(0, 0, form, ending=part[len(stem) :]))
        phones = encode(phonemes(part, self._language), self._language)[: {"te": -2, "wishing": -3}.get(form)]
        if len(phones) >= _SHORTEST_SOUND - (form == "wishing"):
            self._stems[spelling(part)] = _Stem(part, phones, form)
            if self._language == "ja" and (form != "whole" or len(phones) > _SHORTEST_SOUND):
                self._sounded.add(phones, part, Span(0, 0, form, RESPELLED))

    def begins(self, word: str) -> bool:
        return word in self._by_head

    def sightings(
        self, words: Sequence[str], sound: Sound, others: Sequence[Sound], *, expects_one: bool
    ) -> Iterator[Sighting]:
        """The generalist may have misheard a verb that the `others` heard or, if one is expected, any of the grammars'."""
        found: dict[str, list[Span]] = defaultdict(list)
        for part, span in chain(self._spelled.spot(list(map(spelling, words))), self._sounded.spot(sound.parts)):
            if not any(other.start == span.start and (span.ending or span.unlikeness) for other in found.get(part, ())):
                found[part].append(span)
        heard = {word: stem for other in others for word in other.words if (stem := self._stems.get(spelling(word)))}
        likely = dict.fromkeys([*heard.values(), *(self._own if expects_one else ())])
        for part, span in _misheard(
            [stem for stem in likely if stem.part not in found and self.begins(stem.part)], sound
        ):
            found[part].append(span)
        for head, firsts in found.items():
            for parts, senses in self._by_head.get(head, ()):
                if parts[-1] in found:
                    chains = (_chain(first, [found.get(part, ()) for part in parts[1:]]) for first in firsts)
                    yield from (Sighting(parts, spans, senses) for spans in chains if spans)


def _misheard(stems: Sequence[_Stem], sound: Sound) -> Iterator[tuple[str, Span]]:
    """Those that unsure words sound like: "we turn" for "return"."""
    stretches = {
        (start, end): "".join(sound.parts[start:end])
        for at, sure in enumerate(sound.confidences if stems else ())
        if sure is not None and sure < _UNSURE
        for start in range(max(at - 1, 0), at + 1)
        for end in range(at + 1, min(start + _LONGEST_MISHEARING, len(sound.parts)) + 1)
    }
    for part, phones, form in stems if stretches else ():
        if likest := extractOne(phones, stretches, scorer=Levenshtein.normalized_similarity, score_cutoff=_ALIKE):
            yield part, Span(*likest[2], form, max(1 - likest[1], RESPELLED))


class _Index:
    """Phrases by a key that the keys of neighbouring words join into."""

    def __init__(self) -> None:
        self._entries: dict[str, list[tuple[str, Span]]] = defaultdict(list)
        self._beginnings: set[str] = set()

    def add(self, key: str, part: str, span: Span) -> None:
        self._entries[key].append((part, span))
        self._beginnings.update(key[:length] for length in range(1, len(key) + 1))

    def spot(self, keys: Sequence[str]) -> Iterator[tuple[str, Span]]:
        for start, key in enumerate(keys):
            end = start + 1
            while key in self._beginnings:
                yield from ((part, Span(start, end, *span[2:])) for part, span in self._entries.get(key, ()))
                if end == len(keys):
                    break
                key, end = key + keys[end], end + 1


def _chain(first: Span, rest: Sequence[Sequence[Span]]) -> tuple[Span, ...]:
    spans = [first]
    for choices in rest:
        near = (span for span in choices if 0 <= span.start - spans[-1].end <= _LONGEST_GAP)
        if (following := min(near, default=None)) is None:
            return ()
        spans.append(following)
    return tuple(spans)


def _with_synonyms(grammars: Mapping[str, Grammar], frames: Frames) -> dict[Parts, dict[Usage, int]]:
    table = wording(frames.language)
    senses: dict[Parts, dict[Usage, int]] = defaultdict(dict)
    own = defaultdict(list)
    for name, grammar in grammars.items():
        for parts, usage in read_usages(name, grammar, frames):
            senses[parts][usage] = OWN
            own[spelling("".join(parts))].append(usage)
    for group in table.verbs:
        same = table.phrases(group.same)
        usages = dict.fromkeys(usage for parts in same for usage in own.get(spelling("".join(parts)), ()))
        for remove, phrases in ((SYNONYM, same), (LOOSE, table.phrases(group.also))):
            for parts in phrases:
                for usage in usages:
                    senses[parts].setdefault(usage, remove)
    return {parts: {} for parts in table.phrases(table.idioms)} | senses


def _forms(part: str, language: Language) -> Iterator[tuple[str, Form]]:
    """What stays of a phrase whatever its ending: 取っ of 取って. A request has other forms too: 取れ, 取りなさい."""
    tokens = tokenize(part) if language == "ja" else []
    if len(tokens) < 2 or tokens[-2].kind != "verb" or tokens[-1].text not in ("て", "で", "たい"):
        yield part, "whole"
        return
    stem, verb = part[: tokens[-1].start], tokens[-2]
    yield stem, "wishing" if tokens[-1].text == "たい" else "te"
    if tokens[-1].text == "たい":
        return
    before, others = part[: verb.start], dict[Form, str]()
    if verb.base == "する":
        others = {"command": f"{before}しろ", "urging": stem, "able": f"{before}できる", "leaving": before}
    elif verb.lemma == "来る":
        others = {"command": before + ("来い" if verb.text == "来" else "こい"), "urging": stem}
    elif verb.base == f"{verb.text}る":
        others = {"command": f"{stem}ろ", "urging": stem, "able": f"{stem}られる"}
    elif verb.base[-1] in _GODAN:
        i, e = (before + verb.base[:-1] + vowel for vowel in _GODAN[verb.base[-1]])
        others = {"command": e, "urging": i, "able": f"{e}る"}
    yield from ((text, form) for form, text in others.items() if text)
