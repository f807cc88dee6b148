"""The nouns, pronouns and values around a verb, each with the slots that its preposition or particle allows."""

from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from simulator.language.spoken import spell_out
from simulator.language.tokens import FUNCTION_WORDS
from simulator.speech.grammar.frames import Frames
from simulator.speech.grammar.julian import Entry, spelling
from simulator.speech.orders.verb_phrases import Sighting
from simulator.speech.orders.wording import wording
from simulator.speech.resolution.keywords import DETERMINERS, PARTICLES, PLACE, POSITIONS, PREPOSITIONS, Keyword
from simulator.speech.selection.sounds import Sound

#: Prepositions and particles that a grammar may lack, each with the usual one that it acts like.
_LIKE_MARKERS = {"onto": "on", "inside": "in", "into": "in", "under": "on", "by": "on", "beside": "on", "near": "on", "behind": "on", "off": "from", "towards": "to", "toward": "to", "for": "to", "へ": "に", "まで": "に"}  # fmt: skip
_DIRECT = frozenset({"", "を", "は", "も", "って", "が", "なら", "of", "about"})
_ALSO_DETERMINERS = frozenset("this that these those some any her another more one".split())


class Argument(NamedTuple):
    text: str
    #: Its role, or the slot of its value.
    kind: str
    #: Empty for a noun that the grammars lack.
    category: str
    start: int
    end: int
    is_pronoun: bool = False
    #: The preposition or particle, and the slots that it gives. With none, it is the verb's own object.
    marker: str = ""
    slots: frozenset[str] = frozenset()

    @property
    def is_direct(self) -> bool:
        return self.marker in _DIRECT


@lru_cache(maxsize=8)
def _beginnings(frames: Frames) -> frozenset[str]:
    """How a pronoun or a value may begin. Most words can be passed over at once."""
    texts = [one.text for one in frames.vocabulary.entries if frames.kind(one) and not frames.role(one.text)]
    keys = map(spelling, [*texts, *wording(frames.language).pronouns])
    return frozenset(key[:length] for key in keys for length in range(1, len(key) + 1))


class Arguments:
    """All that could be an argument in one utterance, by the word that it starts at."""

    def __init__(
        self, words: Sequence[str], sound: Sound, nouns: Sequence[Keyword], particles: Collection[int], frames: Frames
    ) -> None:
        """`particles` are where the later words of verbs lie: the "away" of "put that away"."""
        self._particles, self._starts = particles, _beginnings(frames)
        self._frames, self._words, self._table = frames, words, wording(frames.language)
        self._lower = [word.lower().replace("’", "'") for word in words]
        self._sound = sound
        self._at: dict[int, Argument] = {}
        known = (Argument(one.text, one.role, one.category, one.start, one.end) for one in nouns if one.category)
        unknown = (
            Argument(one.text, one.role, "", one.start, one.end)
            for one in nouns
            if not one.category and not self._table.compiled["closing"].match(one.text)
        )
        taken: set[int] = set()
        for one in (*known, *self._pronouns_and_values(), *unknown):
            if taken.isdisjoint(range(one.start, one.end)):
                taken.update(range(one.start, one.end))
                self._at[one.start] = one

    def of(self, sighting: Sighting) -> list[Argument]:
        """Those in the verb's clause, the nearest to it first."""
        return list(self._after(sighting) if self._frames.language == "en" else self._before(sighting))

    def runs_on(self, end: int) -> bool:
        """Whether an English clause goes on past this word, as in "stop fussing" or "clean sheets feel nice"."""
        end += "".join(self._lower[end : end + 1]) in ("my", "your", "his", "our", "their")
        if (
            self._frames.language != "en"
            or end >= len(self._words)
            or self._sound.stop(end - 1)
            or (end in self._at and self._at[end].category)
            or self._words[end].istitle()
        ):
            return False
        word, says = self._lower[end], self._table.compiled
        return word not in FUNCTION_WORDS and not any(
            says[name].match(word) for name in ("closing", "robot", "subject", "break")
        )

    def _pronouns_and_values(self) -> Iterator[Argument]:
        frames, words = self._frames, self._words
        for start, word in enumerate(self._lower):
            if not (word[:1].isdigit() or spelling(word) in self._starts):
                continue
            found = [(match.entry, match.end, match.entry.text) for match in frames.vocabulary.matches_at(words, start)]
            pair = word + "".join(self._lower[start + 1 : start + 2])
            for text, end in ((pair, start + 2), (word, start + 1)) if pair != word else ((word, start + 1),):
                found += [(entry, end, text) for entry in self._like(text)]
            if word[:1].isdigit() and (said := spell_out(word, frames.language).split()):
                found += [(entry, start + 1, word) for entry in frames.vocabulary.lookup(said[0])]
            # "Bring me one" has a pronoun, and "one meter" a number.
            counts = any(
                frames.kind(one) in frames.file.values
                for one in frames.vocabulary.lookup("".join(words[start + 1 : start + 2]))
            )
            for entry, end, text in sorted(found, key=lambda one: (one[0].category in frames.file.pronouns) == counts):
                if (kind := frames.kind(entry)) and not frames.role(entry.text):
                    is_pronoun = entry.category in frames.file.pronouns
                    if not (is_pronoun and self._is_determiner(start)):
                        yield Argument(text, kind, entry.category, start, end, is_pronoun)

    def _like(self, pronoun: str) -> Sequence[Entry]:
        usual = self._table.pronouns.get(pronoun)
        return (self._frames.vocabulary.lookup(usual) or self._like(usual)) if usual else ()

    def _is_determiner(self, at: int) -> bool:
        """The "that" of "that towel", and the "her" of "her pills"."""
        following = "".join(self._lower[at + 1 : at + 2])
        if (
            self._lower[at] not in _ALSO_DETERMINERS
            or not following
            or self._sound.stop(at)
            or at + 1 in self._particles
        ):
            return False
        return following in ("of", "more") or at + 1 in self._at or self.runs_on(at + 1)

    def _marked(self, one: Argument, marker: str) -> Argument:
        slots = self._frames.marks(marker) or self._frames.marks(_LIKE_MARKERS.get(marker, ""))
        return one._replace(marker=marker, slots=slots)

    def _after(self, sighting: Sighting) -> Iterator[Argument]:
        says, own, last = self._table.compiled, sighting.positions, sighting.spans[-1].end
        at, marker, any_yet = sighting.spans[0].end, "", False
        asks = says["question"].match(sighting.parts[0])
        while at < self._sound.sentence(sighting.spans[0].start).stop:
            word, one = self._lower[at], self._at.get(at)
            if at in own:
                at, marker = at + 1, ""
                continue
            opens = self._words[at].istitle() and not one and word != "i" and self._lower[at - 1] not in DETERMINERS
            ends = at >= last and (any_yet or not (asks or one)) and not marker and says["subject"].match(word)
            if (
                at >= last
                and any_yet
                and self._sound.stop(at - 1)
                and not (one or word in PREPOSITIONS or says["robot"].match(word) or says["closing"].match(word))
            ):
                return
            if says["break"].match(word) or (at >= last and opens and not says["robot"].match(word)) or ends:
                return
            if one is None:
                marker = (
                    word
                    if word in PREPOSITIONS or word in _LIKE_MARKERS
                    else ""
                    if word in ("me", "you", "us")
                    else marker
                )
                at += 1
                continue
            at = one.end
            if says["robot"].match(word) or self._only_describes(one):
                continue
            yield self._marked(one, marker)
            marker, any_yet = "", True

    def _only_describes(self, one: Argument) -> bool:
        """The first words of "the nurse's chart", "a cup of tea", "the old blue towel" and "the kitchen window"."""
        if one.is_pronoun or one.kind in self._frames.file.values or self._sound.stop(one.end - 1):
            return False
        at = one.end + (self._lower[one.end : one.end + 1] == ["of"])
        at += at > one.end and "".join(self._lower[at : at + 1]) in DETERMINERS
        at += not one.category and self.runs_on(at)
        head = self._at.get(at)
        if head is None or (one.category and head.kind in self._frames.file.values) or self._words[at].istitle():
            return self._lower[one.end - 1].endswith("'s") and self.runs_on(one.end)
        return bool(head.category) and (at > one.end or not head.is_pronoun)

    def _before(self, sighting: Sighting) -> Iterator[Argument]:
        says, own, words = self._table.compiled, sighting.positions, self._words
        ending_at = {one.end: one for one in self._at.values()}
        at = sighting.spans[-1].start
        while at > self._sound.sentence(sighting.spans[0].start).start:
            if (one := ending_at.get(at)) and own.isdisjoint(range(one.start, one.end)):
                marker = self._particle(one.end)
                if marker == "の" and one.end + 1 in own:
                    marker = ""
                describes = (
                    marker == "の"
                    and (one.kind != PLACE or one.is_pronoun)
                    and one.kind not in self._frames.file.values
                )
                if not describes and not says["robot"].match(one.text):
                    yield self._marked(one, marker)
                at = one.start
                continue
            at -= 1
            source = words[at] == "から" and (at in ending_at or words[at - 1] in POSITIONS)
            topic = words[at] == "て" and words[at - 1] == "っ"
            if at < sighting.spans[0].start and says["break"].match(words[at]) and not source and not topic:
                return

    def _particle(self, end: int) -> str:
        """The particle after a noun, past の上 and の部屋."""
        rest = [*self._words[end : end + 4], "", "", "", ""]
        skip = 2 if rest[0] == "の" and spelling(rest[1]) in {*POSITIONS, "部屋", "とこ", "方", "ほう"} else 0
        skip += 3 * (rest[:3] == ["の", "お", "部屋"])
        if rest[:2] == ["で", "も"]:
            return "も"
        return rest[skip] if rest[skip] in PARTICLES else "に" if skip else ""
