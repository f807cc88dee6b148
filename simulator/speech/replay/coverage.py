"""The lines of a script that are no sentence of their grammar, and so that no specialist can hear rightly."""

from collections.abc import Iterator
from pathlib import Path

from simulator.language import Language
from simulator.speech.grammar.mistakes import Mistake
from simulator.speech.logs.opening import Options, open_logs
from simulator.speech.method import load_method
from simulator.speech.recording.script import CHAT, check_classes, read_takes
from simulator.speech.replay.steps import Step


def uncovered_lines(script: Path, grammars: str, language: Language) -> Iterator[Mistake]:
    """Lines labelled `chat` need no grammar. A labelled antecedent must be a noun of the grammars."""
    (opened,) = open_logs([script], Options(grammars=grammars, language=language))
    takes, specialists, frames = read_takes([script]), opened.log.header.named("specialist"), opened.meaning.frames
    check_classes(takes, specialists)
    for take, step in zip(takes, opened.steps(load_method("refined")), strict=True):
        if not isinstance(step, Step) or not take.truth or (meant := take.truth.recognizer) == CHAT:
            continue
        if not any(name in step.sounds for name in ([meant] if meant else specialists)):
            taken = f"an order to {step.selection.selected}" if step.selection.is_order else "chat"
            yield Mistake(
                take.where, f"no sentence of {meant or 'any grammar'}, and refined takes it as {taken}: {take.text}"
            )
        for noun in take.truth.antecedents.values():
            if frames and not frames.role(noun):
                yield Mistake(take.where, f"the antecedent {noun} is no noun of the grammars. Spell it as they do.")
