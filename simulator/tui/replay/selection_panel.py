"""Selection in figures: how far apart the recognizers are, their phonemes, and each cue's share."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil

from textual.content import Content

from simulator.speech.logs.format import Header
from simulator.speech.replay.scoring import class_of
from simulator.speech.replay.steps import Step
from simulator.speech.selection.distances import align
from simulator.tui.labels import Labels
from simulator.tui.replay.marks import (
    BAD,
    CHOSEN,
    GOOD,
    MARKED,
    MUTED,
    Picture,
    bar,
    dotted,
    fit,
    label_of,
    right,
    shaded,
    shades,
    text,
)
from simulator.tui.widgets.wrapping import hanging, wrap

_LONGEST_NAME = 16
#: A cue's share of the log odds, and its bar.
_TERM_CELLS = 15
_ALIGNED = {"equal": MUTED, "replace": f"bold underline {BAD}", "insert": f"bold {MARKED}", "delete": f"bold {MARKED}"}


@dataclass(frozen=True)
class SelectionFigures:
    step: Step
    header: Header
    say: Labels
    roomy: bool

    @property
    def picture(self) -> Picture:
        utterance = self.step.utterance
        title = dotted(
            text(utterance.id, "bold"), utterance.speaker, utterance.location, (self.roomy and utterance.audio) or None
        )
        return Picture(title, self.draw, self.verdict())

    @property
    def _name_width(self) -> int:
        return name_width(self.header)

    def draw(self, width: int, height: int = 0) -> list[Content]:
        lines = [self._headings(width)] if self.roomy else []
        lines += [line for name in self.header.recognizers for line in self._output(name, width)]
        truth = self.step.utterance.truth
        if self.roomy and truth and truth.text:
            lines += hanging(
                fit(text(f"  {self.say('said')}", MUTED), self._name_width), text(truth.text, MUTED), width
            )
        gap = [Content()] * self.roomy
        lines += gap + list(self._alignment(width))
        return lines + gap + self._reasons(width) if self.roomy else lines

    def verdict(self) -> Content:
        """The rule that fired, and whether it was right."""
        selection, method = self.step.selection, self.step.turn.method
        key, value, limit = f"rule_{selection.rule}", selection.margin, method.threshold
        if selection.rule == "word" and selection.selected:
            value, limit = self.step.word_distance(selection.selected), method.word_threshold
        elif selection.rule == "chat" and selection.favourite:
            key = f"rule_chat_{method.name}"
        line = text(self.say(key, name=selection.selected, value=value, limit=limit), f"bold {CHOSEN}")
        return line + selection_mark(self.step, self.header, self.say)

    def _columns(self, width: int) -> list[tuple[str, int]]:
        """The measures at the right, each with the cells of its bar."""
        cells = 10 if width >= 78 else 8
        if self.step.turn.method.name == "paper":
            return [("utterance", cells), ("word", cells if self.roomy else 5)]
        return [("utterance", 0), ("word", 0), ("doubt", cells)]

    def _column_names(self, width: int) -> Content:
        names = ((self.say(f"column_{name}"), 4 + cells + bool(cells)) for name, cells in self._columns(width))
        return Content(" ").join(fit(text(name, MUTED), cells) for name, cells in names)

    def _headings(self, width: int) -> Content:
        end = self._column_names(width)
        return fit(shades(self.say).stylize_before(MUTED).pad_left(self._name_width), width - end.cell_length) + end

    def _output(self, name: str, width: int) -> Iterator[Content]:
        step = self.step
        label, words = output_of(name, step, self.header, self.say)
        role = self.header.recognizers[name]
        if name in step.selection.distances:
            end = Content(" ").join(self._measure(name, *column) for column in self._columns(width))
        elif role == "generalist" and not self.roomy and words.cell_length < width - self._name_width - 26:
            end = self._column_names(width)
        else:
            end = text(self.say(role), MUTED) if self.roomy and role != "specialist" else Content()
        room = width - self._name_width - end.cell_length - 1
        first, *rest = wrap(words, room) if self.roomy else [words]
        yield label + fit(first, room) + " " + end
        yield from (line.pad_left(self._name_width) for line in rest)

    def _measure(self, name: str, measure: str, cells: int) -> Content:
        selection, method = self.step.selection, self.step.turn.method
        verdict = selection.verdicts.get(name)
        value, threshold = {
            "utterance": (selection.distances[name], method.threshold),
            "word": (self.step.word_distance(name), method.word_threshold),
            "doubt": (verdict.doubt if verdict else None, method.threshold),
        }[measure]
        if value is None:
            return fit(text(self.say("too_far"), MUTED), cells + 5)
        style = f"bold {GOOD}" if cells and value < threshold else MUTED
        number = text(f"{value:.2f}", style)
        return number + " " + bar(value, cells, style, threshold) if cells else number

    def _alignment(self, width: int) -> Iterator[Content]:
        selection, generalist = self.step.selection, self.step.turn.generalist
        name = selection.selected if selection.is_order else selection.favourite
        if generalist is None or name is None or name not in self.step.sounds:
            yield from (Content(), Content())
            return
        heads = [
            fit(text(f"  {who}", MUTED), self._name_width - 1) + text(" / ", MUTED)
            for who in (self.header.named("generalist")[0], name)
        ]
        pairs, room = align(generalist, self.step.sounds[name]), width - self._name_width - 2
        # Where there is one line only, the phonemes close up rather than run off it.
        spaced = self.roomy or sum(max(len(pair.generalist), len(pair.specialist)) + 1 for pair in pairs) <= room
        rows, used = [(list[Content](), list[Content]())], 0
        for above, below, kind in pairs:
            cells = max(len(above), len(below))
            if self.roomy and used + cells > room:
                rows.append(([], []))
                used = 0
            used += cells + 1
            for row, phoneme in zip(rows[-1], (above, below), strict=True):
                row.append(
                    text(
                        (phoneme.lower() if self.header.language == "en" else phoneme) or "·", _ALIGNED[kind]
                    ).truncate(cells, pad=True)
                )
        for both in rows:
            yield from (
                head + fit(Content(" " * spaced).join(row), room) for head, row in zip(heads, both, strict=True)
            )

    def _reasons(self, width: int) -> list[Content]:
        """Every cue's share of the log odds, the strongest first, or the paper's rules in words."""
        selection, method = self.step.selection, self.step.turn.method
        if method.name == "paper":
            rules = self.say("paper_rules", first=method.threshold, second=method.word_threshold)
            return wrap(Content.styled(rules, MUTED), width)
        terms = strongest_cues(self.step)
        if not terms:
            return []
        labels = {name: text(f"  {label_of(self.say, 'cue', name)}") for name, _ in terms}
        needed = max(label.cell_length for label in labels.values()) + _TERM_CELLS
        columns, cells = 1 + (width >= 2 * needed), []
        for name, term in terms:
            style = GOOD if term > 0 else BAD
            length = text("━" * min(round(abs(term) * 1.5) or 1, 8), style)
            cells.append(
                fit(labels[name], max(width // 2, needed) - _TERM_CELLS)
                + right(text(f"{term:+.1f}", style), 5)
                + " "
                + fit(length, 9)
            )
        rows = ceil(len(cells) / columns)
        heading = self.say("cues_heading", name=selection.favourite, total=sum(term for _, term in terms))
        return [text(heading, MUTED), *(Content().join(cells[row::rows]) for row in range(rows))]


def strongest_cues(step: Step) -> list[tuple[str, float]]:
    verdict = step.selection.verdicts.get(step.selection.favourite or "")
    terms = verdict.terms.items() if verdict else ()
    return sorted(((name, term) for name, term in terms if abs(term) >= 0.05), key=lambda pair: -abs(pair[1]))


def name_width(header: Header) -> int:
    return min(max([6, *(text(name).cell_length for name in header.recognizers)]), _LONGEST_NAME) + 3


def output_of(name: str, step: Step, header: Header, say: Labels) -> tuple[Content, Content]:
    """A recognizer's name, marked if it was selected, and its words."""
    label = text(f"▶ {name}", f"bold {CHOSEN}") if name == step.selection.selected else text(f"  {name}", MUTED)
    sound = step.sounds.get(name)
    words = shaded(sound, header.language) if sound else text(say("failed"), f"italic {MUTED}")
    return fit(label, name_width(header) - 1) + " ", words


def selection_mark(step: Step, header: Header, say: Labels) -> Content:
    """Whether the right recognizer was selected, if the log knows."""
    truth = step.utterance.truth
    if truth is None or truth.recognizer is None:
        return Content()
    true = class_of(truth.recognizer, header)
    if true == class_of(step.selection.selected, header):
        return text(" ✓", f"bold {GOOD}")
    return text(f" ✗ {say('should_be', name=true if true in header.recognizers else say('chat'))}", f"bold {BAD}")
