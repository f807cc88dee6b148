"""Loading a corpus from files and folders, and splitting it by batch. The formats are in docs/corpus.md."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Literal, NamedTuple

from msgspec.structs import replace

from simulator.errors import UserError
from simulator.language.text import read_text
from simulator.paths import bundled
from simulator.training.corpus.dialogues import parse_record
from simulator.training.corpus.public import find_reader
from simulator.understanding.corpus import Example, parse_line
from simulator.understanding.tagging import LONGEST_TURN

Protocol = Literal["default", "paper"]
#: Names the bundled corpus among a user's paths.
BUNDLED = Path("bundled")
PAPER_FIELDS = ("surrounding_facilities", "floor_plan", "floor_area")

_SUFFIXES = (".tsv", ".jsonl", ".ndjson")
_FOLDS = 10
_DEVELOPMENT_CHUNKS = 200
_COMMENT_OR_HEADER = re.compile(r'[" ]*#|[^\t]*\t\W*agent\W*\t\W*customer\b', re.IGNORECASE)
_QUOTED_CELL = re.compile(r'"((?:[^"]|"")*)"')


class Split(NamedTuple):
    train: list[Example]
    test: list[Example]


def load_split(paths: Sequence[Path] = (), seed: int = 0, protocol: Protocol = "default") -> Split:
    """The bundled corpus is split as held-out.txt says. Of any other, the seed picks a tenth of the batches."""
    ours: list[Example] = []
    theirs: list[Example] = []
    for path, name in _named_files(paths or [BUNDLED]).items():
        (ours if _is_bundled(path) else theirs).extend(read_file(path, name))
    # A public set labels too little to be tested on.
    public = [example for example in theirs if example.covers is not None and protocol != "paper"]
    theirs = [example for example in theirs if example.covers is None]
    held_out = _listed_batches({example.batch for example in ours})
    if not held_out and len({example.batch for example in theirs}) == 1:
        theirs = _cut_into_runs(theirs)
    held_out |= _drawn_batches(theirs, seed, at_least=int(not held_out))
    examples = _implicit_only(ours + theirs) if protocol == "paper" else ours + theirs
    if not examples:
        wanted = "chunk with an implicit condition" if protocol == "paper" else "labelled chunk"
        raise UserError(f"{', '.join(map(str, paths))}: there is no {wanted}. The formats are in docs/corpus.md.")
    train = [example for example in examples if example.batch not in held_out]
    return Split(train + public, [example for example in examples if example.batch in held_out])


def development_split(examples: Sequence[Example], seed: int) -> tuple[str, Split]:
    """The field that the paper tunes on, and 200 of its chunks set aside: fewer, if it has under a thousand."""
    ranked = most_frequent_fields(examples)
    field = PAPER_FIELDS[0] if PAPER_FIELDS[0] in ranked else ranked[0]
    having = [index for index, example in enumerate(examples) if field in condition_fields(example)]
    aside = set(random.Random(seed).sample(having, min(_DEVELOPMENT_CHUNKS, len(having) // 5)))
    return field, Split([e for i, e in enumerate(examples) if i not in aside], [examples[i] for i in sorted(aside)])


def most_frequent_fields(examples: Sequence[Example]) -> list[str]:
    counts = Counter(field for example in examples for field in sorted(condition_fields(example)))
    return [field for field, _ in counts.most_common()]


def condition_fields(example: Example) -> set[str]:
    return {mark.field for mark in example.marks if mark.is_condition}


def batches_with_turn_labels(examples: Sequence[Example]) -> set[str]:
    """A batch that never labels an answer or an act says nothing about them."""
    return {example.batch for example in examples if example.answer or example.act}


def read_file(path: Path, name: str) -> Iterator[Example]:
    """The file's chunks. Their batch is `name`, or a dialogue within it."""
    text = read_text(path)
    if reader := find_reader(text):
        try:
            yield from reader(text, name)
        except (KeyError, TypeError, ValueError) as error:
            raise UserError(f"{path}: this public set is damaged ({error!r}). Download it again.") from error
        return
    lines = [(n, line) for n, line in enumerate(re.split(r"\r\n?|\n", text), 1) if _has_content(line)]
    is_json = path.suffix.lower() in (".json", *_SUFFIXES[1:]) or all(line.startswith("{") for _, line in lines)
    for number, line in lines:
        try:
            example = parse_record(line, name, number) if is_json else parse_line(_tidied(line), name)
            if max(len(example.chunk.agent), len(example.chunk.customer)) > LONGEST_TURN:
                raise ValueError(f"a turn may have {LONGEST_TURN:,} characters")
        except ValueError as error:
            raise UserError(f"{path}, line {number}: {error}. The formats are in docs/corpus.md.") from error
        yield example


def _has_content(line: str) -> bool:
    return bool(line.strip()) and not _COMMENT_OR_HEADER.match(line)


def _tidied(line: str) -> str:
    """The line without what a spreadsheet adds: quotation marks around cells, and empty columns."""
    cells = [cell.strip() for cell in line.split("\t")]
    cells = [quoted[1].replace('""', '"') if (quoted := _QUOTED_CELL.fullmatch(cell)) else cell for cell in cells]
    if "[[" in "".join(cells[:1] + cells[3:]) or {"agent", "customer"} <= {cell.casefold() for cell in cells}:
        raise ValueError("the columns must be tag, agent, customer, may and extras, in that order, separated by tabs")
    return "\t".join(cells[:4] + [cell for cell in cells[4:] if cell])


def _is_bundled(path: Path) -> bool:
    return path.resolve().is_relative_to(bundled("corpus").resolve())


def _named_files(paths: Sequence[Path]) -> dict[Path, str]:
    """Each file once, with as little of its path as tells it from the others."""
    found: dict[Path, Path] = {}
    for given in paths:
        path = bundled("corpus") if given == BUNDLED and not given.exists() else given.expanduser()
        files = [path]
        if path.is_dir():
            files = sorted(file for file in path.rglob("*") if _is_corpus_file(file.relative_to(path)))
        if not files:
            raise UserError(f"{path}: there is no .tsv or .jsonl file in this folder. Name the corpus's files.")
        found.update({file.resolve(): file for file in files})
    names = {}
    for whole, path in found.items():
        depth = 2 if _is_bundled(whole) else 1
        while any(other != whole and other.parts[-depth:] == whole.parts[-depth:] for other in found):
            depth += 1
        names[path] = "/".join(whole.parts[-depth:])
    return dict(sorted(names.items(), key=lambda item: item[1]))


def _is_corpus_file(path: Path) -> bool:
    return path.suffix.lower() in _SUFFIXES and not any(part.startswith((".", "~$")) for part in path.parts)


def _listed_batches(batches: set[str]) -> set[str]:
    listed: set[str] = set()
    for line in filter(_has_content, bundled("corpus", "held-out.txt").read_text(encoding="utf-8").splitlines()):
        matching = {batch for batch in batches if fnmatchcase(batch, line.strip().removeprefix("!"))}
        listed = listed - matching if line.startswith("!") else listed | matching
    return listed


def _cut_into_runs(examples: list[Example]) -> list[Example]:
    """A lone batch becomes ten. They are runs of lines, so that a line mostly stays with its minimal pair."""
    return [replace(e, batch=f"{e.batch}#part{i * _FOLDS // len(examples) + 1}") for i, e in enumerate(examples)]


def _drawn_batches(examples: Sequence[Example], seed: int, at_least: int) -> set[str]:
    """A tenth of the batches, spread evenly over the profiles."""
    by_profile: dict[str, list[str]] = defaultdict(list)
    for batch, profile in sorted({example.batch: example.profile for example in examples}.items()):
        by_profile[profile].append(batch)
    rng = random.Random(seed)
    groups = rng.sample(list(by_profile.values()), len(by_profile))
    ordered = [batch for group in groups for batch in rng.sample(group, len(group))]
    return set(ordered[_FOLDS // 2 :: _FOLDS] or ordered[1:][:at_least])


def _implicit_only(examples: Sequence[Example]) -> list[Example]:
    """The paper's chunks: those that imply a field and do not manage the dialogue. Other marks count neither way."""
    kept = []
    for example in examples:
        implicit = tuple(mark for mark in example.marks if mark.is_condition and mark.mode == "implicit")
        if implicit and example.act is None:
            kept.append(replace(example, marks=implicit, may=example.may | {mark.field for mark in example.marks}))
    return kept
