"""What the gist means for some grammars. Its meanings are matched to their verbs by name."""

from collections import defaultdict
from collections.abc import Sequence
from math import log
from typing import NamedTuple

from simulator.language import Language
from simulator.speech.orders.gist import CHAT, OTHER, gist_model, terms
from simulator.speech.orders.usages import Usage
from simulator.speech.orders.verb_phrases import SYNONYM, Sense, Sighting, Span
from simulator.speech.resolution.keywords import Keyword
from simulator.speech.selection.sounds import Sound

_SURELY_CHAT, _LIKELY = 0.97, 0.5
#: Added to a chance, so that no log odds are past about 4.
_FLOOR = 0.02


class Guess(NamedTuple):
    #: For each specialist whose verbs the gist knows, the log odds that it is asked something.
    leanings: dict[str, float] = {}  # noqa: RUF012 (never changed)
    is_surely_chat: bool = False
    #: The gist's key word, as if it were a wording of the likeliest verb.
    sighting: Sighting | None = None
    #: That something is asked may be plain where what is asked is not, and then there is no verb to act on.
    knows_the_verb: bool = False


class Guesser:
    def __init__(self, usages: Sequence[Usage], language: Language) -> None:
        self._language, self._model = language, gist_model(language)
        self._usages: dict[str, list[Usage]] = defaultdict(list)
        self._meanings: dict[str, list[str]] = defaultdict(list)
        for usage in usages:
            # ask_where_person is a kind of ask_where.
            names = (usage.verb, usage.verb.rpartition("_")[0])
            for meaning in [name for name in names if name in self._model.meanings][:1]:
                self._usages[meaning].append(usage)
                self._meanings[usage.specialist] += [meaning] * (meaning not in self._meanings[usage.specialist])
        self._knows_all = len(usages) == sum(map(len, self._usages.values()))

    def guess(self, sound: Sound, nouns: Sequence[Keyword]) -> Guess:
        if not self._usages:
            return Guess()
        gist = self._model.read(terms(sound, nouns, self._language))
        chances, meaning, at = gist.chances, gist.likeliest, gist.key_word
        leanings = {
            name: log((chances[OTHER] + sum(map(chances.__getitem__, own)) + _FLOOR) / (chances[CHAT] + _FLOOR))
            for name, own in self._meanings.items()
        }
        if chances[CHAT] > 1 - _LIKELY or meaning not in self._usages:
            return Guess(leanings, self._knows_all and chances[CHAT] > _SURELY_CHAT)
        senses = [Sense(usage, SYNONYM) for usage in self._usages[meaning]]
        sighting = Sighting((sound.words[at].lower(),), (Span(at, at + 1),), senses)
        return Guess(leanings, False, sighting, chances[meaning] >= _LIKELY)
