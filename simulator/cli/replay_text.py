"""Steps and results of a replay, for people to read."""

from collections.abc import Sequence
from statistics import fmean

from simulator.cli.output import console
from simulator.language.text import printable
from simulator.speech.logs.format import Header
from simulator.speech.logs.opening import Options
from simulator.speech.replay.errors import Error
from simulator.speech.replay.paper_tables import PUBLISHED_ANAPHORA, PUBLISHED_F, PUBLISHED_WORD_ACCURACY, PaperTables
from simulator.speech.replay.scoring import class_scores, judge
from simulator.speech.replay.steps import Step
from simulator.speech.selection.sounds import join_words

_RULES = {
    "utterance": "rule 1, the utterance distance",
    "word": "rule 2, the word distance",
    "cues": "the weighed cues",
    "chat": "no specialist passed, so it is chat",
    "unchecked": "the surest, with no generalist to check it",
    "silence": "nothing was heard",
}
_RUNS = {
    "no_medium": "paper, no medium recognizer",
    "summed": "paper, mentions summed",
    "paper": "paper",
    "paper_ceiling": "paper, perfect transcripts and antecedents",
    "refined": "refined",
    "refined_ceiling": "refined, perfect transcripts and antecedents",
}
_SWEPT = (0.1, 0.16, 0.2, 0.26, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
_SHOWN_CANDIDATES = 3


def describe_step(step: Step, header: Header) -> str:
    utterance, selection = step.utterance, step.selection
    lines = [" · ".join(filter(None, (utterance.id, utterance.speaker, utterance.location)))]
    width = max(map(len, header.recognizers), default=0)
    for name in header.recognizers:
        words = step.sounds[name].words if name in step.sounds else ["(nothing)"]
        figures = (
            f"{selection.distances[name]:.2f} {step.word_distance(name):.2f}" if name in selection.distances else ""
        )
        mark = ">" if name == selection.selected else " "
        lines.append(f"  {mark} {name:<{width}}  {figures:<9}  {join_words(words, header.language)}")
    doubt = f" ({selection.favourite}: doubt {selection.margin:.2f})" if selection.verdicts else ""
    lines.append(f"  selected {selection.selected or 'none'}: {_RULES[selection.rule]}{doubt}")
    for order, frame in enumerate(step.turn.frames):
        slots = ", ".join(f"{slot}={noun or '?'}" for slot, noun in step.slots(order).items())
        lines.append(
            f"  frame {frame.verb or '?'}({slots})" if frame.verb or slots else "  no frame fits what was heard"
        )
    for anaphor, candidates, question, _ in step.resolutions:
        ranked = ", ".join(f"{one.word} {one.score:.3g}" for one in candidates[:_SHOWN_CANDIDATES])
        lines.append(f"  {anaphor.surface or 'unsaid'} ({anaphor.slot}): {ranked or 'no candidate'}")
        lines += [f"  asks: {question}"] if question else []
    if utterance.truth and (outcome := judge(step, header)).is_error:
        meant = (f"{slot}={noun}" for slot, noun in utterance.truth.antecedents.items())
        lines.append(f"  wrong: {' · '.join(filter(None, (outcome.true, utterance.truth.text, *meant)))}")
    return "\n".join(map(printable, lines)) + "\n"


def describe_error(error: Error) -> str:
    wanted = f"{error.slot}={error.expected}" if error.slot and error.expected else error.expected or f"no {error.slot}"
    heard = f"“{error.said}”, heard as “{error.understood}”" if error.said else f"“{error.understood}”"
    return printable(f"{error.log} {error.id}  {error.cause}: {error.got or 'nothing'} for {wanted}  {heard}")


def print_results(results: PaperTables, options: Options) -> None:
    paper, refined = results.runs["paper"], results.runs["refined"]
    by_class = [class_scores(tally.confusions) for tally in (paper, refined)]
    accuracy = results.word_accuracy
    rows = [
        [
            name,
            max(scores[name].utterances for scores in by_class if name in scores),
            *(_share(scores[name].f if name in scores else None) for scores in by_class),
            _share(accuracy.get(name)),
        ]
        for name in by_class[0] | by_class[1]
    ]
    mean_accuracy = _share(fmean(accuracy.values()) if accuracy else None)
    rows += [
        ["mean", paper.confusions.total(), _share(paper.selection_f), _share(refined.selection_f), mean_accuracy],
        ["errors", "", paper.selection_errors, refined.selection_errors, ""],
        ["chat taken as an order", "", paper.chat_as_order, refined.chat_as_order, ""],
        ["published*", "1000", _share(PUBLISHED_F), "", _share(PUBLISHED_WORD_ACCURACY)],
    ]
    _print_table("Selection", ["class", "utterances", "F, paper", "F, refined", "word accuracy"], rows)
    curves = paper.sweep(), refined.sweep()
    used = ", ".join(f"{name} {options.settings(name).threshold:g}" for name in ("paper", "refined"))
    rows = [[f"{at:.2f}", *(_share(curve.get(at)) for curve in curves)] for at in _SWEPT]
    _print_table(f"F by threshold (used: {used})", ["threshold", "paper (distance)", "refined (doubt)"], rows)
    rows = [
        [
            _RUNS[name],
            f"{share:.1%}",
            run.anaphors - run.resolved,
            run.asked,
            run.spurious,
            PUBLISHED_ANAPHORA.get(name, ""),
        ]
        for name, run in results.runs.items()
        if (share := run.anaphora_accuracy) is not None
    ]
    if rows:
        columns = ["method", "accuracy", "errors", "asked", "spurious", "published*"]
        _print_table(f"Anaphora resolution (the paper's Table 1), {paper.anaphors} anaphors", columns, rows)
    _print_uncertainty(results)
    console().print("* Shimada et al. (2010), on their own recordings and not on these logs.", style="dim")


def _print_uncertainty(results: PaperTables) -> None:
    rows = [
        [
            measure,
            *(
                "–" if (bounds := results.intervals(name)[key]) is None else f"{bounds[0]:.3f}–{bounds[1]:.3f}"
                for name in ("paper", "refined")
            ),
            f"{pair.only_paper} / {pair.only_refined}",
            f"{pair.p:.2g}",
        ]
        for measure, key, pair in (
            ("selection F", "selection_f", results.selections),
            ("anaphora", "anaphora_accuracy", results.antecedents),
        )
    ]
    _print_table("95% intervals, and McNemar's paired test", ["", "paper", "refined", "only it is right", "p"], rows)


def _share(value: float | None) -> str:
    return "–" if value is None else f"{value:.3f}"


def _print_table(title: str, columns: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    from rich import box
    from rich.table import Table

    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for position, column in enumerate(columns):
        table.add_column(column, justify="right" if position else "left")
    for row in rows:
        table.add_row(*(printable(str(cell)) for cell in row))
    console().print(title, style="bold")
    console().print(table)
