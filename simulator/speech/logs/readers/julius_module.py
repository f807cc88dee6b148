"""Julius's module mode. It is not XML that a parser takes: there is no root, and old versions leave <s> unescaped."""

import re
from collections.abc import Iterable, Iterator
from html import unescape
from pathlib import Path

from simulator.speech.logs.readers.common import UNNAMED, FileContents, Record, spoken
from simulator.speech.logs.readers.julius import DEFAULT_INSTANCE, JuliusResults

_SIGNS = re.compile(r"<(?:RECOGOUT|RECOGFAIL|STARTPROC|INPUT STATUS|REJECTED)\b")
_ELEMENT = re.compile(r'<(/?[A-Z][A-Z0-9]*)((?:\s+\w+\s*=\s*"[^"]*")*)\s*/?>')
_ATTRIBUTE = re.compile(r'(\w+)\s*=\s*"([^"]*)"')
#: With -progout, guesses come while the input still runs.
_FIRST_PASS = re.compile(r'<[PS]HYPO\s+PASS="1"')
_GRAMMAR_NAME = re.compile(r'#\s*(\d+):.*"(.+)"')


def recognises(head: str) -> bool:
    return bool(_SIGNS.search(head))


def read(path: Path, lines: Iterable[str]) -> FileContents:
    results = JuliusResults(FileContents(path))
    number = 1
    for number, message in _messages(lines):
        if "<GRAMINFO" in message:
            results.grammars[UNNAMED].update(_GRAMMAR_NAME.findall(message))
        if _FIRST_PASS.search(message):
            continue
        try:
            _take(message, results)
        except ValueError:
            results.reading.note(number, "this result is cut off or damaged")
    return results.finish(number)


def _messages(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Each message, after the number of its first line. A client may have dropped the full stops between them."""
    start, held = 1, list[str]()
    for number, line in enumerate(lines, 1):
        line = line.strip()
        if line == "." or line.startswith("<RECOGOUT"):
            yield start, " ".join(held)
            held = []
        if line != ".":
            start = start if held else number
            held.append(line)
    yield start, " ".join(held)


def _take(message: str, results: JuliusResults) -> None:
    instance, grammar, words, inside = UNNAMED, None, list[tuple[str, str | None, float | None]](), False
    elements = _ELEMENT.findall(message)
    whole = message.count("<WHYPO") == sum(tag == "WHYPO" for tag, _ in elements)
    for tag, text in elements:
        attributes = {name: unescape(value) for name, value in _ATTRIBUTE.findall(text)}
        if tag == "INPUT" and attributes.get("STATUS") == "STARTREC":
            results.begin(Record())
        elif tag in ("RECOGOUT", "RECOGFAIL", "REJECTED"):
            name = attributes.get("NAME") or attributes.get("ID") or UNNAMED
            instance, inside = UNNAMED if name == DEFAULT_INSTANCE else name, tag == "RECOGOUT"
            if results.has(instance):
                results.begin(Record())
            if not inside or not whole or "</SHYPO>" not in message:
                results.add(instance, None, None)
        elif tag == "SHYPO":
            grammar, words = attributes.get("GRAM"), []
        elif tag == "WHYPO":
            confidence = float(attributes["CM"]) if "CM" in attributes else None
            words.append((attributes.get("WORD", ""), attributes.get("PHONE"), confidence))
        elif tag == "/SHYPO" and whole:
            results.roles.setdefault(instance, "generalist" if grammar is None else "specialist")
            results.add(instance, grammar, spoken(words))
        elif tag == "/RECOGOUT":
            inside = False
    if inside or not whole:
        raise ValueError
