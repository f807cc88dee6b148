"""The paper's results for any labelled logs, beside `refined`'s."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from rapidfuzz.distance import Levenshtein

from simulator.language import Language
from simulator.language.spoken import spell_out
from simulator.language.tokens import tokenize
from simulator.speech.grammar.julian import spelling
from simulator.speech.logs.format import Header, Truth, Utterance, Word
from simulator.speech.logs.opening import OpenLog, Options
from simulator.speech.logs.readers.json_values import split_text
from simulator.speech.replay.scoring import Tally, class_scores, filler_of, judge, same_noun
from simulator.speech.replay.steps import Replayer, Step
from simulator.speech.replay.uncertainty import Disagreements, Interval, f_interval, share_interval
from simulator.speech.selection.selector import Selection
from simulator.speech.selection.sounds import hear, join_words

#: What Shimada et al. published, on their own recordings.
PUBLISHED_F, PUBLISHED_WORD_ACCURACY = 0.916, 0.940
PUBLISHED_ANAPHORA = {"no_medium": "64.2%", "summed": "68.9%", "paper": "71.7%", "paper_ceiling": "over 95%"}
_CEILING = "_ceiling"


@dataclass
class PaperTables:
    #: By run: the two methods, the paper's two comparisons, and each method's ceiling.
    runs: dict[str, Tally]
    #: For each specialist, the words that were said to it, and the edits that its outputs need.
    words: Counter[str] = field(default_factory=Counter)
    edits: Counter[str] = field(default_factory=Counter)
    #: What could not be read, and so is in no figure.
    damage: list[str] = field(default_factory=list)
    selections: Disagreements = field(default_factory=Disagreements)
    antecedents: Disagreements = field(default_factory=Disagreements)

    def intervals(self, run: str) -> dict[str, Interval | None]:
        tally = self.runs[run]
        return {
            "selection_f": f_interval(tally.confusions),
            "anaphora_accuracy": share_interval(tally.resolved, tally.anaphors),
        }

    def compare(self, paper: Step, refined: Step, header: Header) -> None:
        theirs, ours = judge(paper, header), judge(refined, header)
        self.selections.add(paper=theirs.true == theirs.selected, refined=ours.true == ours.selected)
        for slot, noun in (paper.utterance.truth or Truth()).antecedents.items():
            self.antecedents.add(
                paper=same_noun(filler_of(paper, slot), noun), refined=same_noun(filler_of(refined, slot), noun)
            )

    @property
    def word_accuracy(self) -> dict[str, float]:
        return {name: 1 - self.edits[name] / count for name, count in sorted(self.words.items()) if count}

    def as_json(self) -> dict[str, Any]:
        methods = {name: self.runs[name] for name in ("paper", "refined")}
        return {
            "methods": {name: tally.as_json() for name, tally in methods.items()},
            "intervals": {name: self.intervals(name) for name in methods},
            "paired": {"selection": self.selections.as_json(), "anaphora": self.antecedents.as_json()},
            "f_by_class": {
                name: {kind: score.f for kind, score in class_scores(tally.confusions).items()}
                for name, tally in methods.items()
            },
            "word_accuracy": self.word_accuracy,
            "table_1": {name: tally.anaphora_accuracy for name, tally in self.runs.items()},
            "sweep": {name: {f"{at:.2f}": f for at, f in tally.sweep().items()} for name, tally in methods.items()},
        }


def gather_results(logs: Sequence[OpenLog], options: Options, progress: Callable[[int, int], None]) -> PaperTables:
    paper, refined = options.settings("paper"), options.settings("refined")
    methods = {
        "no_medium": paper.turned("medium_gate", 0),
        "summed": paper.turned("repeats", 1),
        "paper": paper,
        f"paper{_CEILING}": paper,
        "refined": refined,
        f"refined{_CEILING}": refined,
    }
    results = PaperTables({name: Tally() for name in methods})
    done, total = 0, sum(len(opened.log.entries) for opened in logs)
    for opened in logs:
        header = opened.log.header
        replayers = {name: opened.replayer(method) for name, method in methods.items()}
        for utterance in opened.log.entries:
            progress(done := done + 1, total)
            if not isinstance(utterance, Utterance):
                results.damage.append(utterance.message)
                continue
            sounds = hear(utterance.outputs, header.language)
            witnesses = replayers["refined"].selector.witnesses(sounds)
            by_rules, by_cues = (replayers[name].selector.select(sounds, witnesses) for name in ("paper", "refined"))
            steps = {}
            for name, replayer in replayers.items():
                if name.endswith(_CEILING):
                    step = _perfect_step(utterance, opened, replayer)
                else:
                    step = replayer.understand(utterance, sounds, by_cues if name == "refined" else by_rules, witnesses)
                if step:
                    steps[name] = step
                    results.runs[name].add(step, header)
            results.compare(steps["paper"], steps["refined"], header)
            _count_words(utterance, opened, results)
    return results


def _perfect_step(utterance: Utterance, opened: OpenLog, replayer: Replayer) -> Step | None:
    """The step as it would be if every recognizer, selection and earlier resolution were right."""
    truth, header = utterance.truth or Truth(), opened.log.header
    if not truth.text or not truth.recognizer:
        return None
    words = tuple(word.word for word in split_text(truth.text))
    order = header.recognizers.get(truth.recognizer) == "specialist"
    sentence = (order and opened.meaning.fit(truth.recognizer, words).sentence) or words
    texts = dict.fromkeys(header.named("generalist"), words) | {truth.recognizer: sentence}
    sounds = hear({name: [Word(word, None, 1.0) for word in text] for name, text in texts.items()}, header.language)
    witnesses = replayer.selector.witnesses(sounds)
    found = replayer.selector.find_orders(witnesses)
    selection = Selection(truth.recognizer, "utterance" if order else "chat", found=found)
    step = replayer.understand(utterance, sounds, selection, witnesses)
    step.turn.resolved.clear()
    for slot, noun in truth.antecedents.items():
        step.turn.carry(slot, noun)
    return step


def _tokens(text: str) -> tuple[str, ...]:
    return tuple(token.text for token in tokenize(text) if spelling(token.text))


def _count_words(utterance: Utterance, opened: OpenLog, results: PaperTables) -> None:
    truth, header = utterance.truth, opened.log.header
    if truth and truth.text and truth.recognizer in header.named("specialist"):
        heard = join_words([word.word for word in utterance.outputs.get(truth.recognizer) or ()], header.language)
        said = _as_spoken(truth.text, header.language)
        results.words[truth.recognizer] += len(said)
        results.edits[truth.recognizer] += Levenshtein.distance(said, _as_spoken(heard, header.language))


def _as_spoken(text: str, language: Language) -> tuple[str, ...]:
    """Both sides are cut and spelled the same way, so that "50cm" against "fifty centimeters" is no error."""
    return _tokens(spell_out(text, language))
