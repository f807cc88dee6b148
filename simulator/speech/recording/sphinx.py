"""English grammar recognizers on pocketsphinx, whose acoustic model owes nothing to the generalist's."""

import math
import re
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from pocketsphinx import Decoder

from simulator.errors import UserError
from simulator.language.phonemes import english_pronunciations
from simulator.speech.grammar.julian import Grammar, spelling
from simulator.speech.logs.format import Word
from simulator.speech.recording import lattice
from simulator.speech.recording.audio import Audio

_FRAMES_A_SECOND = 100
_VARIANT = re.compile(r"\(\d+\)$")


class SphinxRecognizer:
    def __init__(self, grammar: Grammar, *, any_order: bool = False) -> None:
        """With `any_order`, the grammar's words are a flat unigram model, which hears chat far better than patterns."""
        self._any_order = any_order
        # The best-path pass would break the grammar in about one output in eight.
        self._decoder = Decoder(lm=None, dict=None, bestpath=any_order, loglevel="FATAL")
        #: Each name in the decoder's dictionary, with the words that it stands for and their phones.
        self._words: dict[str, list[tuple[str, str]]] = {}
        names = self._add_words(grammar)
        if any_order:
            with TemporaryDirectory() as folder:
                path = Path(folder, "flat.arpa")
                path.write_text(_flat_language_model(names), encoding="utf-8")
                self._decoder.add_lm_file("grammar", str(path))
        else:
            final = len(grammar.automaton.arcs)
            self._decoder.add_fsg(
                "grammar", self._decoder.create_fsg("grammar", 0, final, _transitions(grammar, final))
            )
        self._decoder.activate_search("grammar")

    def recognise(self, audio: Audio) -> tuple[Word, ...] | None:
        # The front end would otherwise carry its noise estimate over, and a resumed log would differ.
        self._decoder.reinit_feat()
        self._decoder.start_utt()
        self._decoder.process_raw((audio.clip(-1, 1) * (2**15 - 1)).astype(np.int16).tobytes(), full_utt=True)
        self._decoder.end_utt()
        if self._decoder.hyp() is None:
            return None
        segments = [
            (segment.word, (segment.start_frame + segment.end_frame) / 2 / _FRAMES_A_SECOND, segment.prob)
            for segment in self._decoder.seg()
            if segment.word in self._words
        ]
        arcs = None if self._any_order else self._arcs()
        words = []
        for name, middle, posterior in segments:
            if arcs is not None:
                posterior = lattice.confidence(arcs, _VARIANT.sub("", name), middle) if arcs else None
            confidence = None if posterior is None else round(min(posterior, 1.0), 3)
            words += [Word(word, phones, confidence) for word, phones in self._words[name]]
        return tuple(words) or None

    def _arcs(self) -> list[lattice.Arc]:
        graph = self._decoder.get_lattice()
        if graph is None:
            return []
        with TemporaryDirectory() as folder:
            path = Path(folder, "lattice")
            graph.write_htk(str(path))
            return lattice.read_arcs(path.read_text(encoding="utf-8"))

    def _add_words(self, grammar: Grammar) -> list[str]:
        readings: dict[str, list[list[tuple[str, str]]]] = {}
        for entry in grammar.vocabulary.entries:
            ways = readings.setdefault(spelling(entry.text), [])
            ways += [way for way in _readings(entry.text, entry.phones.upper()) if way not in ways]
        for name, ways in readings.items():
            for number, way in enumerate(ways, 1):
                variant, phones = name + (f"({number})" if number > 1 else ""), " ".join(part for _, part in way)
                try:
                    self._decoder.add_word(variant, phones, update=False)
                except RuntimeError as error:
                    raise UserError(
                        f"{grammar.name}.voca: pocketsphinx cannot say {name} as '{phones}'."
                        " Use ARPAbet without stress marks, or leave the phones out."
                    ) from error
                self._words[variant] = way
        return list(readings)


def _readings(text: str, phones: str) -> list[list[tuple[str, str]]]:
    """The ways to say an entry. A phrase is decoded whole, and logged word by word like the generalist's output."""
    if " " not in text:
        return [[(text, way)] for way in ([phones] if phones else english_pronunciations(text))]
    parts = [(word, english_pronunciations(word)[0]) for word in text.split()]
    return [parts if phones in ("", " ".join(part for _, part in parts)) else [(text, phones)]]


def _transitions(grammar: Grammar, final: int) -> list[tuple[int, int, float, str] | tuple[int, int, float]]:
    """Every word has weight 1, as in Julian: a grammar says what is possible, not what is likely."""
    words = (
        (state, after, 1.0, spelling(entry.text))
        for state, arcs in enumerate(grammar.automaton.arcs)
        for category, after in arcs.items()
        for entry in grammar.vocabulary.categories[category]
    )
    return [*dict.fromkeys(words), *((state, final, 1.0) for state in grammar.automaton.finals)]


def _flat_language_model(words: Sequence[str]) -> str:
    unigrams = [f"{-math.log10(len(words) + 2):.4f} {word}" for word in ("<s>", "</s>", *words)]
    return "\n".join(["\\data\\", f"ngram 1={len(unigrams)}", "", "\\1-grams:", *unigrams, "", "\\end\\", ""])
