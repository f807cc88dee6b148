"""A conversation with the agent: moves in, facts kept, acts out, and words last."""

from collections.abc import Iterable, Sequence
from datetime import date

from msgspec.structs import replace

from simulator.conditions import Condition
from simulator.dialogue import policy, tracker
from simulator.dialogue.acts import Act, Remark
from simulator.dialogue.draft import Ledger
from simulator.dialogue.events import Closed, Discussed, Dropped, Noted, Relisted, Undone
from simulator.dialogue.matches import Matches
from simulator.dialogue.state import State
from simulator.dialogue.turn import Turn
from simulator.dialogue.wording.homes import HomeWords, home_words
from simulator.dialogue.wording.reply import Wording
from simulator.language import Language
from simulator.language.text import printable
from simulator.listings.database import Listings, Results
from simulator.understanding import tagging
from simulator.understanding.interpreter import Interpreter
from simulator.understanding.moves import Move, Pointer, Request
from simulator.understanding.reading import Reading
from simulator.understanding.tagging import Chunk, Model


class Conversation:
    """An append-only list of turns. It opens with the agent's greeting, or goes on from `turns`."""

    def __init__(
        self,
        model: Model,
        listings: Listings,
        language: Language = "en",
        *,
        turns: Iterable[Turn] = (),
        inference: bool = True,
    ) -> None:
        self.model, self.listings, self.matches = model, listings, Matches(listings)
        self.turns: list[Turn] = []
        #: The state after each turn.
        self.states: list[State] = []
        self._inference = inference
        self._last_read: tuple[object, Reading] | None = None
        for turn in turns:
            self._append(turn)
        if not self.turns:
            ledger = self._ledger(language)
            if not inference:
                # An agent that takes no hints has no use for these, and asks for the conditions themselves.
                ledger.record(Closed("household"), Closed("life"))
            self._unprompted(ledger, Remark("opening"))

    @property
    def state(self) -> State:
        return self.states[-1] if self.states else State()

    @property
    def results(self) -> Results:
        return self.matches.results(self.state)

    @property
    def home_words(self) -> HomeWords:
        return home_words(self.listings, self.state, self.state.presented)

    def chunk(self, text: str) -> Chunk:
        """The text as it would be read now: against the agent's last sentence."""
        return Chunk(self.turns[-1].prompt, text)

    def read(self, text: str) -> Reading:
        """What the text would mean, without taking a turn."""
        # The app reads a line while it is typed, so Enter finds it read. What "tomorrow" means lasts only a day.
        chunk, language, knows_homes = self.chunk(text), self.state.language, bool(self.state.known_homes)
        key = (chunk, language, knows_homes, self.model, date.today())
        if self._last_read is None or self._last_read[0] != key:
            interpreter = Interpreter(self.model, self.listings.market)
            self._last_read = key, interpreter.read(chunk, language, knows_homes=knows_homes)
        return self._last_read[1]

    def say(self, text: str, *, home: int | None = None, doubtful: bool = False) -> Turn:
        """Takes the customer's turn. Text that is blank or too long raises UserError and changes nothing.

        For speech, `home` is the one that the words were resolved to, and a `doubtful` hearing is asked for again.
        """
        text = printable(text)
        reading = self.read(text)
        if doubtful:
            ledger = self._ledger(self.state.language)
            remarks = [Remark("misheard")] if self.state.question else [Remark("misheard"), Remark("say_again")]
            return self._finish(ledger, policy.ask_again(ledger, *remarks), text, Reading(self.state.language))
        if home is not None:
            about = (Pointer(text, home=home),)
            moves = (replace(move, pointers=about) if hasattr(move, "pointers") else move for move in reading.moves)
            reading = replace(reading, moves=tuple(moves))
        return self.take(reading, text)

    def take(self, reading: Reading, text: str) -> Turn:
        """Takes a turn that has been read."""
        ledger = self._ledger(reading.language, text)
        return self._finish(
            ledger, self._respond(ledger, (*reading.moves, *filter(None, [reading.passed_over]))), text, reading
        )

    def open_home(self, home: int) -> Turn:
        """The customer has opened a home on the screen, so that "this one" means it."""
        return self.request("details", home)

    def request(self, act: tagging.Act, home: int) -> Turn:
        """A request about a home that is made by mouse or key, such as to keep, view or choose it."""
        ledger = self._ledger(self.state.language)
        ledger.record(Discussed((home,)))
        request = Request(act, (Pointer("", home=home),), span=Chunk("", "").whole)
        return self._finish(ledger, self._respond(ledger, [request]))

    def remove(self, condition: Condition) -> Turn:
        """Takes a condition off without a word from the customer. An inferred one is not proposed again."""
        ledger = self._ledger(self.state.language)
        ledger.record(Noted(condition, "rejected") if condition.implicit else Dropped(condition))
        was_held = condition in self.state.conditions
        return self._unprompted(ledger, *([] if was_held else [Remark("rejected")]))

    def undo(self) -> Turn:
        ledger = self._ledger(self.state.language)
        return self._finish(ledger, self._respond(ledger, [Request("undo", span=Chunk("", "").whole)]))

    def switch_language(self, language: Language) -> Turn:
        """Asks the open question again in the other language."""
        ledger = self._ledger(language)
        return self._finish(ledger, policy.ask_again(ledger, Remark("repeating")))

    def forget_homes(self) -> Turn:
        """Goes on with the same conditions, after the listings have been replaced."""
        ledger = self._ledger(self.state.language)
        ledger.record(Relisted())
        tracker.drop_foreign_budgets(ledger)
        return self._unprompted(ledger, Remark("relisted"))

    def _ledger(self, language: Language, utterance: str = "") -> Ledger:
        return Ledger(self.state, language, utterance, self.matches)

    def _respond(self, ledger: Ledger, moves: Sequence[Move]) -> tuple[Act, ...]:
        return policy.respond(ledger, tracker.track(ledger, moves, inference=self._inference))

    def _unprompted(self, ledger: Ledger, *opening: Act) -> Turn:
        return self._finish(ledger, policy.go_on(ledger, *opening))

    def _finish(
        self, ledger: Ledger, acts: tuple[Act, ...], text: str | None = None, reading: Reading | None = None
    ) -> Turn:
        numbered = ledger.state.presented if Undone() in ledger.events else ledger.before.presented
        wording = Wording(self.listings, ledger.state, numbered)
        candidates = tuple(replace(found, word=wording.name(int(found.word))) for found in ledger.candidates)
        reply, prompt = wording.reply(acts)
        heard = self.turns[-1].prompt if reading else ""
        matches = self.matches.count(ledger.state)
        return self._append(Turn(reply, tuple(ledger.events), matches, text, heard, prompt, reading, acts, candidates))

    def _append(self, turn: Turn) -> Turn:
        self.states.append(self.state.after(turn.events))
        self.turns.append(turn)
        return turn
