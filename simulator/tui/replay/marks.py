"""The few marks that every panel of the tab is drawn with. Whatever comes from a log goes through `text`."""

from collections.abc import Callable, Sequence
from string import Formatter
from typing import NamedTuple

from textual.content import Content

from simulator.language import Language
from simulator.language.text import printable
from simulator.speech.selection.sounds import Sound
from simulator.tui.labels import Labels
from simulator.tui.widgets.wrapping import wrap

MUTED, CHOSEN, GOOD, BAD, MARKED = "$foreground 62%", "$text-primary", "$text-success", "$text-error", "$text-accent"
ANTECEDENT = f"bold reverse {MARKED}"


class Picture(NamedTuple):
    """What a panel shows: `draw` takes its width and height, and gives its lines."""

    title: Content
    draw: Callable[[int, int], Sequence[Content]]
    subtitle: Content = Content()


def paragraphs(title: Content, *parts: Content) -> Picture:
    return Picture(title, lambda width, height: [line for part in parts for line in wrap(part, width)])


def text(value: object, style: str = "") -> Content:
    return Content.assemble((printable(str(value)), style))


def phrase(say: Labels, key: str, /, **values: Content | str) -> Content:
    """A label whose values keep their own styles."""
    parts = []
    for literal, name, _, _ in Formatter().parse(say(key, **{name: f"{{{name}}}" for name in values})):
        value = values[name] if name else ""
        parts += [text(literal), value if isinstance(value, Content) else text(value)]
    return Content().join(parts)


def label_of(say: Labels, kind: str, name: str) -> str:
    """The label of a cue, a factor or a slot. One that has none, such as a user's own slot, goes by its name."""
    return say(f"{kind}_{name}") if f"{kind}_{name}" in say else name.replace("_", " ")


def fit(content: Content, width: int) -> Content:
    return content.truncate(max(width, 1), ellipsis=True, pad=True)


def right(content: Content, width: int) -> Content:
    return content.pad_left(max(width - content.cell_length, 0))


def spread(left: Content, end: Content, width: int) -> Content:
    """One part at each edge. The left gives way."""
    return fit(left, width - end.cell_length - 1) + " " + end


def dotted(*parts: Content | str | None) -> Content:
    return text(" · ", MUTED).join(part if isinstance(part, Content) else text(part) for part in parts if part)


def shade(confidence: float | None) -> str:
    """Sure words are bold, and doubtful ones slant and fade into the background, be it dark or light."""
    if confidence is None:
        return ""
    if confidence >= 0.85:
        return "bold"
    return "$foreground 88%" if confidence >= 0.5 else f"italic $foreground {65 if confidence >= 0.25 else 48}%"


def shaded(sound: Sound, language: Language) -> Content:
    return spaced(list(map(text, sound.words, map(shade, sound.confidences))), language)


def spaced(words: Sequence[Content], language: Language) -> Content:
    return Content(" " if language == "en" else "").join(words)


def shades(say: Labels) -> Content:
    """The legend of `shade`, drawn in its own shades."""
    return phrase(say, "shades", sure=text(say("sure"), shade(1)), unsure=text(say("unsure"), shade(0.3)))


def bar(value: float, cells: int, style: str, threshold: float | None = None) -> Content:
    """A share from 0 to 1, with a tick at the threshold."""
    filled = round(min(max(value, 0), 1) * cells)
    marks = [("━", style)] * filled + [("┄", "$foreground 25%")] * (cells - filled)
    if threshold is not None:
        marks[min(int(threshold * cells), cells - 1)] = ("╋" if value >= threshold else "┃", MARKED)
    return Content.assemble(*marks)


def figure(value: float) -> str:
    """Short, and never rounded to nothing."""
    return f"{value:.2f}" if value >= 0.01 or value == 0 else f"{value:.0e}".replace("e-0", "e-")
