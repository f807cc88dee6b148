"""Julian grammars: NAME.grammar holds patterns of categories, and NAME.voca the words of each category."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

from simulator.errors import UserError
from simulator.language import Language
from simulator.language.text import fold, read_text
from simulator.paths import bundled
from simulator.speech.grammar.automaton import Automaton, Rule, compile_rules

#: Without cp1252, which would claim files that are mostly ASCII.
JULIUS_ENCODINGS = ("utf_8", "utf_16", "cp932", "euc_jp")
MAX_FILE_BYTES = 20_000_000
_SILENT_CATEGORIES = frozenset({"NS_B", "NS_E"})
_SILENT_PHONES = frozenset({"silB", "silE", "sil", "sp"})
_NOT_SPOKEN = re.compile(r"[\W_]+")


class Entry(NamedTuple):
    """One line of a .voca file. An underscore there is a space in `text`; `phones` is empty if none were given."""

    text: str
    category: str
    phones: str


class Match(NamedTuple):
    """A grammar's word, found at `words[start:end]` of a recognizer's output."""

    entry: Entry
    start: int
    end: int


@lru_cache(maxsize=100_000)
def spelling(word: str) -> str:
    """The form that words are compared in: folded, with no spaces or punctuation."""
    return _NOT_SPOKEN.sub("", fold(word))


class Vocabulary:
    """Words by category and by spelling. One word of a grammar may cover several words of an output."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self.entries = tuple(dict.fromkeys(entries))
        categories, spellings = defaultdict(list), defaultdict(list)
        for entry in self.entries:
            categories[entry.category].append(entry)
            spellings[spelling(entry.text)].append(entry)
        self.categories: dict[str, list[Entry]] = dict(categories)
        self._spellings = dict(spellings)
        self._beginnings = {key[:length] for key in spellings for length in range(1, len(key) + 1)}

    def lookup(self, word: str) -> Sequence[Entry]:
        """The entries spelled like this word: one for each of its categories and pronunciations."""
        return self._spellings.get(spelling(word), ())

    def matches_at(self, words: Sequence[str], start: int) -> list[Match]:
        """Every entry that begins at `words[start]`, the longest first."""
        found: list[Match] = []
        key = ""
        for end in range(start + 1, len(words) + 1):
            key += spelling(words[end - 1])
            if key not in self._beginnings:
                break
            found[:0] = [Match(entry, start, end) for entry in self._spellings.get(key, ())]
        return found

    def spot(self, words: Sequence[str]) -> list[Match]:
        """The known words in any output, by longest match from the left. Unknown words are passed over."""
        keys, found, start = list(map(spelling, words)), [], 0
        while start < len(keys):
            key, end, entries, stop = keys[start], start + 1, None, start + 1
            while key in self._beginnings:
                if key in self._spellings:
                    entries, stop = self._spellings[key], end
                if end == len(keys):
                    break
                key, end = key + keys[end], end + 1
            if entries:
                found.append(Match(entries[0], start, stop))
            start = stop
        return found


class Grammar:
    """One recognizer's language."""

    def __init__(self, name: str, rules: Sequence[Rule], entries: Sequence[Entry]) -> None:
        self.name = name
        self.rules = tuple(rules)
        self.vocabulary = Vocabulary(entry for entry in entries if not _is_silence(entry))
        self._silent = {entry.category for entry in entries if _is_silence(entry)}

    @cached_property
    def automaton(self) -> Automaton:
        return compile_rules(self.rules, self._silent, self.vocabulary.categories)

    def parse(self, words: Sequence[str]) -> list[Match] | None:
        """The words with the categories that make them a sentence of this grammar, or None if they are not one."""
        arcs = self.automaton.arcs
        reached: list[dict[int, tuple[Match, ...]]] = [{0: ()}, *({} for _ in words)]
        for start in range(len(words)):
            if not reached[start]:
                continue
            for match in self.vocabulary.matches_at(words, start):
                for state, path in reached[start].items():
                    if (after := arcs[state].get(match.entry.category)) is not None:
                        reached[match.end].setdefault(after, (*path, match))
        return next((list(path) for state, path in reached[-1].items() if state in self.automaton.finals), None)


def find_grammars(name: str, language: Language) -> Path | None:
    """The bundled folder that a log header's `grammars` and `language` name, if there is one."""
    root = bundled("grammars")
    known = {folder.name for folder in root.iterdir()}
    return root / name / language if name in known and (root / name / language).is_dir() else None


def choose_grammars(name_or_folder: str, language: Language) -> Path:
    """The folder that `--grammars` means: a user's, with or without language subfolders, or a bundled one."""
    own = Path(name_or_folder)
    if own.is_dir():
        return own / language if (own / language).is_dir() else own
    if folder := find_grammars(name_or_folder, language):
        return folder
    names = ", ".join(sorted(folder.parent.name for folder in bundled("grammars").glob(f"*/{language}")))
    raise UserError(f"{own}: no such folder of grammars. Name a folder of .grammar and .voca files, or one of {names}.")


def read_grammars(folder: Path) -> dict[str, Grammar]:
    """Every grammar in a folder, by name."""
    paths = sorted(path for path in folder.glob("*.grammar") if not path.name.startswith("."))
    if not paths:
        raise UserError(f"{folder}: no .grammar file here. Name the folder that holds NAME.grammar and NAME.voca.")
    return {path.stem: read_grammar(path) for path in paths}


def read_grammar(path: Path) -> Grammar:
    """A .grammar file, with the .voca file beside it."""
    voca = path.with_suffix(".voca")
    if not voca.is_file():
        raise UserError(f"{path}: its words are missing. Put {voca.name} beside it.")
    rules, entries = list(_read_rules(path)), list(_read_entries(voca))
    symbols, categories = {rule.symbol for rule in rules}, {entry.category for entry in entries}
    if not rules:
        raise UserError(f"{path}:1: no rules. Add one such as `S : NS_B WORD NS_E`.")
    for rule in rules:
        if rule.symbol in categories:
            raise UserError(f"{rule.where}: {rule.symbol} is also a category in {voca.name}. Rename one of them.")
        for part in rule.expansion:
            if part not in symbols and part not in categories:
                raise UserError(f"{rule.where}: {part} has no rule and no words. Add `% {part}` to {voca.name}.")
    grammar = Grammar(path.stem, rules, entries)
    if not grammar.automaton.finals:
        raise UserError(f"{rules[0].where}: no sentence can end. Give each recursive symbol a rule without itself.")
    return grammar


def _is_silence(entry: Entry) -> bool:
    return entry.category in _SILENT_CATEGORIES or entry.phones in _SILENT_PHONES


def _lines(path: Path) -> Iterator[tuple[str, str]]:
    """Each line that says something, after its file and number."""
    if path.stat().st_size > MAX_FILE_BYTES:
        raise UserError(f"{path}: larger than {MAX_FILE_BYTES // 1_000_000} MB. Split the grammar.")
    for number, line in enumerate(read_text(path, JULIUS_ENCODINGS).splitlines(), 1):
        if content := line.partition("#")[0].strip():
            yield f"{path}:{number}", content


def _read_rules(path: Path) -> Iterator[Rule]:
    for where, line in _lines(path):
        symbol, _, expansion = line.partition(":")
        if len(symbol.split()) != 1 or not expansion.split() or ":" in expansion:
            raise UserError(f"{where}: not a rule. Write one alternative a line, as `SYMBOL : A B C`.")
        yield Rule(symbol.strip(), tuple(expansion.split()), where)


def _read_entries(path: Path) -> Iterator[Entry]:
    category = None
    for where, line in _lines(path):
        if line.startswith("%"):
            category = line[1:].strip()
            if len(category.split()) != 1:
                raise UserError(f"{where}: a category needs one name. Write `% CATEGORY`.")
        elif category is None:
            raise UserError(f"{where}: a word before any category. Put `% CATEGORY` above it.")
        else:
            word, *phones = line.split()
            yield Entry(word.replace("_", " "), category, " ".join(phones))
