"""Julius's standard output, and the files of `-outfile`."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from simulator.speech.logs.readers.common import UNNAMED, FileContents, Output, Record, audio_record, spoken
from simulator.speech.logs.readers.julius import DEFAULT_INSTANCE, JuliusResults

_SIGNS = re.compile(r"^(?:sentence1:|pass1_best|<search failed>|<input rejected|STAT: |Stat: |\[#\d+ )", re.MULTILINE)
_FIELD = re.compile(r"(sentence|wseq|phseq|cmscore|score|grammar)(\d+):(.*)")
_CUT_NAME = re.compile(r"[a-z]+\d*|\[#[^\]]*")
_AUDIO = re.compile(r"input (?:speechfile|MFCC file|parameter file): (.+)")
_INSTANCE = re.compile(r"\[#\d+ (.+)\]")
_MODEL = re.compile(r"\*\*\* loading (LM\d+)")
_GRAMMAR = re.compile(r"Gram #(\d+) (.+) registered")
_COMPOSED = re.compile(r"composing recognizer instance SR\d+ (\S+) \(.*(LM\d+)")
_IN_SILENCE = re.compile(r"\s*silB? [^|]+ silE?\s*$")
# Julius itself prints "teminated".
_FAILURES = ("<search failed>", "<input rejected", "<input terminated", "<input teminated")


def recognises(head: str) -> bool:
    return bool(_SIGNS.search(head))


def read(path: Path, lines: Iterable[str]) -> FileContents:
    parser = _Parser(FileContents(path))
    for number, line in enumerate(lines, 1):
        parser.take(number, line)
    return parser.finish()


class _Parser:
    def __init__(self, reading: FileContents) -> None:
        self._reading = reading
        self._results = JuliusResults(reading)
        self._instance = UNNAMED
        self._fields: dict[str, str] = {}
        self._start = 0
        #: Where an utterance began that has no result yet.
        self._waiting: int | None = None
        #: The start-up lines: the language model being loaded, and each one's grammars (None for an N-gram).
        self._model = ""
        self._models: dict[str, dict[str, str] | None] = {}

    def take(self, number: int, line: str) -> None:
        whole = line.endswith("\n")
        # -progout and -demo redraw a line after carriage returns.
        line = line.rstrip().rpartition("\r")[2].removeprefix("<<< please speak >>>").strip()
        if found := _FIELD.match(line):
            self._field(number, found[1], found[2], found[3], whole)
        elif found := _INSTANCE.fullmatch(line):
            self._close()
            self._instance = found[1]
        elif line.startswith(_FAILURES):
            self._close()
            self._add(None, None, first=True)
        elif found := _AUDIO.search(line):
            self._close()
            self._abandon()
            self._results.begin(audio_record(found[1]))
            self._instance, self._waiting = UNNAMED, number
        elif line.startswith("pass1_best"):
            self._close()
            self._waiting = self._waiting or number
        elif line.startswith(("STAT", "Stat")):
            self._start_up(line)
        elif not whole and _CUT_NAME.fullmatch(line):
            self._reading.note(number, "the log ends in the middle of a line")
            self._waiting = None

    def finish(self) -> FileContents:
        self._close()
        self._abandon()
        reading = self._results.finish(self._start)
        reading.one_audio = len(reading.records) == 1 and reading.records[0].id is None
        return reading

    def _field(self, number: int, name: str, rank: str, value: str, whole: bool) -> None:
        if name == "sentence":
            self._close()
            self._fields, self._start = {"rank": rank}, number
        if not whole and name not in ("score", "grammar") and not value.endswith(("</s>", "。", "silE")):
            self._reading.note(number, f"the log ends in the middle of {name}{rank}")
            self._waiting = None
        elif self._fields.get("rank") == rank:
            self._fields[name] = value
        elif name == "wseq":
            self._reading.note(number, f"a result has lost its sentence{rank} line")

    def _close(self) -> None:
        fields, self._fields = self._fields, {}
        if "sentence" not in fields:
            return
        if classes := fields.get("wseq", "").split():
            # A grammar numbers its classes. A word list (-w) gives one word, with the silences inside it.
            held = all(map(str.isdigit, classes)) or (
                len(classes) == 1 and bool(_IN_SILENCE.match(fields.get("phseq", "")))
            )
            self._results.roles.setdefault(self._instance, "specialist" if held else "generalist")
        self._add(fields.get("grammar", "").strip() or None, self._words(fields), first=fields["rank"] == "1")

    def _add(self, grammar: str | None, output: Output, *, first: bool) -> None:
        # A microphone's utterances have no heading, so one ends where an instance answers again.
        if first and self._results.has(self._instance):
            self._results.begin(Record())
        self._results.add(self._instance, grammar, output)
        self._waiting = None

    def _abandon(self) -> None:
        if self._waiting:
            self._reading.note(self._waiting, "this utterance has no result")
        self._waiting = None

    def _words(self, fields: dict[str, str]) -> Output:
        # Split at single spaces: an N-gram's <s> is printed as an empty word.
        texts = fields["sentence"].removeprefix(" ").split(" ")
        phones = [part.strip() for part in fields["phseq"].split("|")] if "phseq" in fields else []
        scores = fields.get("cmscore", "").split()
        count = len(phones) or len(scores) or len(texts)
        if len(texts) != count:
            texts = _fit(fields["sentence"].split(), phones, count)
        try:
            confidences: Sequence[float | None] = list(map(float, scores)) or [None for _ in texts]
            return spoken(zip(texts, phones or [""] * count, confidences, strict=True))
        except ValueError:
            self._reading.note(self._start, "the phonemes or confidences do not fit the words, and are left out")
            return spoken((text, None, None) for text in fields["sentence"].split())

    def _start_up(self, line: str) -> None:
        if found := _MODEL.search(line):
            self._model = found[1]
        elif "init_ngram" in line:
            self._models[self._model] = None
        elif found := _GRAMMAR.search(line):
            self._models[self._model] = {**(self._models.get(self._model) or {}), found[1]: found[2]}
        elif (found := _COMPOSED.search(line)) and found[2] in self._models:
            instance = UNNAMED if found[1] == DEFAULT_INSTANCE else found[1]
            grammars = self._models[found[2]]
            self._results.roles[instance] = "generalist" if grammars is None else "specialist"
            self._results.grammars[instance].update(grammars or {})


def _fit(texts: list[str], phones: list[str], count: int) -> list[str]:
    """The words, with an empty one for each silence at either end that printed nothing."""
    if len(texts) < count and (not phones or phones[0].startswith("sil")) and texts[:1] != ["<s>"]:
        texts = ["", *texts]
    return [*texts, ""] if len(texts) == count - 1 else texts
