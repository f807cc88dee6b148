"""What every part of a reply's wording shares."""

from collections.abc import Iterable, Sequence

from simulator.dialogue.state import State
from simulator.dialogue.wording.homes import home_words
from simulator.language import formats
from simulator.language.phrasebook import Phrasebook
from simulator.listings.database import Listings


class Voice:
    """Names a home in full the first time that a reply speaks of it, and by its number after that."""

    def __init__(self, listings: Listings, state: State, numbered: Sequence[int]) -> None:
        self.listings, self.state, self.language = listings, state, state.language
        self.say = Phrasebook("homes", self.language)
        self.renumber(numbered)
        self.words = self.homes.words

    def renumber(self, numbered: Sequence[int]) -> None:
        self.homes = home_words(self.listings, self.state, numbered)
        self._introduced: set[int] = set()

    def name(self, home: int) -> str:
        name = self.homes.name(self.listings.home(home), briefly=home in self._introduced)
        self._introduced.add(home)
        return name

    def names(self, homes: Iterable[int]) -> str:
        homes = list(homes)
        self._introduced.update(homes if len(homes) > 2 else ())
        names = [self.name(home) for home in homes]
        return "と".join(names) if self.language == "ja" and len(names) == 2 else formats.listed(names, self.language)

    def sentences(self, parts: Iterable[str]) -> str:
        return formats.sentences([formats.capitalised(part) for part in dict.fromkeys(parts)], self.language)
