"""`sasshi evaluate`: the paper's Tables 2 to 6, and the errors behind them."""

import argparse
import sys
from collections.abc import Iterable, Sequence
from typing import Any

import msgspec

from simulator.cli.output import console, progress, write_json
from simulator.cli.train import add_corpus_arguments
from simulator.errors import UserError
from simulator.language.text import printable
from simulator.training.corpus.loading import PAPER_FIELDS, condition_fields, load_split, most_frequent_fields
from simulator.training.evaluation.report import Evaluation, Mistake, contestants, seen_batches
from simulator.understanding.corpus import Example
from simulator.understanding.models.loading import read_manifest

_ALL = "all fields"
_BUNDLED_MODELS = ["svm", "rcnn", "neural"]
#: Each table's title, and the heading of each figure in it.
_TABLES = {
    "Table 2: field classification": {"chunks": "chunks", "precision": "precision", "recall": "recall", "f": "F"},
    "Table 3: evidence, where the field was found": {"word_f": "word F", "bleu": "BLEU", "rouge": "ROUGE"},
    "Table 4: fields found (TP) and missed (FN), by overlap of the evidence": {
        "overlap_tp": "overlap\nTP",
        "overlap_fn": "overlap\nFN",
        "no_overlap_tp": "none\nTP",
        "no_overlap_fn": "none\nFN",
    },
    "Table 5: mean size of the evidence": {
        "words": "words",
        "spans": "spans",
        "true_words": "true\nwords",
        "true_spans": "true\nspans",
    },
    "Table 6: words of evidence": {"word_tp": "TP", "word_fp": "FP", "word_fn": "FN", "word_tn": "TN"},
}
_TURN_HEADINGS = {
    "answer_accuracy": ("answers\nright", "answers"),
    "opposite_answers": ("answers\nopposite", "answers"),
    "act_accuracy": ("acts\nright", "acts"),
    "spurious_acts": ("acts\nspurious", "without_act"),
    "false_alarms": ("false\nalarms", "without_conditions"),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--model",
        nargs="+",
        action="extend",
        metavar="NAME|PATH",
        help="neural, svm, rcnn, or folders made by `sasshi train` (default: all three bundled models)",
    )
    add_corpus_arguments(parser)
    parser.add_argument("--seed", type=int, metavar="N", help="the split's seed (default: the first model's)")
    parser.add_argument("--whole", action="store_true", help="test on the whole corpus, not on its held-out split")
    parser.add_argument("--each-field", action="store_true", help="give every field its own rows")
    parser.add_argument("--errors", action="store_true", help="list the errors too")


def run(arguments: argparse.Namespace) -> int:
    given = arguments.model or ["all"]
    names = list(dict.fromkeys(name for word in given for name in (_BUNDLED_MODELS if word == "all" else [word])))
    seeds = [read_manifest(name).seed for name in names]
    split = load_split(arguments.corpus, seeds[0] if arguments.seed is None else arguments.seed, arguments.protocol)
    test = split.train + split.test if arguments.whole else split.test
    if not test:
        raise UserError("No chunk of this corpus is held out. Add --whole to test on all of it.")
    results, seen = {}, {}
    for name in names:
        if batches := seen_batches(name, test):
            warning = f"{name} was trained on {len(batches)} of the test batches, such as {batches[0]}"
            print(printable(f"sasshi: warning: {warning}, so its figures are too good."), file=sys.stderr)
        for label, model in contestants(name):
            with progress("Testing") as report:
                results[label], seen[label] = Evaluation(model, test, report), batches
    if arguments.json:
        for label, result in results.items():
            write_json({"model": label, "chunks": len(test), "trained_on_test": seen[label], **_record(result)})
    else:
        shown = _shown_fields(test, each=arguments.each_field)
        _print_tables({f"{label} *" if seen[label] else label: results[label] for label in results}, shown)
        print(f"{len(test):,} chunks in {len({example.batch for example in test}):,} batches.", end=" ")
        print("* was trained on some of them." if any(seen.values()) else "No model was trained on any of them.")
        if not arguments.corpus:
            print("The corpus is model-written and model-labelled. It is not the paper's, so figures do not compare.")
    for label, result in results.items() if arguments.errors else ():
        _list_mistakes(label, result.mistakes(), as_json=arguments.json)
    return 0


def _record(result: Evaluation) -> dict[str, Any]:
    fields = {field: result.figures(field) for field in sorted(result.fields())}
    record: dict[str, Any] = msgspec.to_builtins({"all": result.figures(), "fields": fields})
    return record | {"turns": msgspec.to_builtins(result.turn_figures())}


def _shown_fields(test: Sequence[Example], *, each: bool) -> list[str]:
    """The paper's three or, as it chose those, the corpus's three commonest."""
    if each or not set(PAPER_FIELDS) <= {field for example in test for field in condition_fields(example)}:
        return most_frequent_fields(test)[: None if each else len(PAPER_FIELDS)]
    return list(PAPER_FIELDS)


def _print_tables(results: dict[str, Evaluation], fields: list[str]) -> None:
    figures = {
        field or _ALL: {label: result.figures(field) for label, result in results.items()} for field in [*fields, None]
    }
    for title, headings in _TABLES.items():
        sections = [
            [
                [field if number == 0 else "", label, *(getattr(own, name) for name in headings)]
                for number, (label, own) in enumerate(by_model.items())
            ]
            for field, by_model in figures.items()
        ]
        _print_table(title, ["field", "model"], headings.values(), sections)
    turns = {label: result.turn_figures() for label, result in results.items()}
    shares = [[label, *(getattr(own, name) for name in _TURN_HEADINGS)] for label, own in turns.items()]
    counts = ["of chunks", *(getattr(next(iter(turns.values())), count) for _, count in _TURN_HEADINGS.values())]
    headings_of_turns = [heading for heading, _ in _TURN_HEADINGS.values()]
    _print_table("Beyond the paper", ["model"], headings_of_turns, [shares, [counts]])


def _print_table(title: str, names: list[str], figures: Iterable[str], sections: list[list[list[Any]]]) -> None:
    from rich import box
    from rich.table import Column, Table

    columns = [Column(name, overflow="fold") for name in names]
    columns += [Column(heading, justify="right", no_wrap=True) for heading in figures]
    table = Table(*columns, box=box.HORIZONTALS)
    for rows in sections:
        for row in rows:
            table.add_row(*map(_cell, row))
        table.add_section()
    console().print(title, style="bold")
    console().print(table)
    console().print()


def _cell(value: str | float | None) -> str:
    if isinstance(value, str):
        return printable(value)
    return "–" if value is None else f"{value:,}" if isinstance(value, int) else f"{value:.3f}"


def _list_mistakes(label: str, mistakes: Iterable[Mistake], *, as_json: bool) -> None:
    if not as_json:
        print(f"\nErrors of {printable(label)}")
    for mistake in mistakes:
        if as_json:
            write_json({"model": label, "mistake": msgspec.to_builtins(mistake)})
            continue
        what = f"{mistake.label} “{mistake.detail}”"
        if mistake.kind in ("answer", "act"):
            what = f"{mistake.label or 'none'}, read as {mistake.detail or 'none'}"
        said = f"{mistake.agent} → {mistake.customer}" if mistake.agent else mistake.customer
        print(printable(f"  {mistake.kind:<9}{what}: {said}  ({mistake.batch})"))
