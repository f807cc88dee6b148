"""The sheet that explains the tab, and the one that shows an utterance with nothing cut off."""

from textual.content import Content

from simulator.speech.logs.opening import OpenLog
from simulator.speech.method import DIALS
from simulator.speech.replay.steps import Step
from simulator.speech.selection.cues import Cues
from simulator.tui.labels import Labels
from simulator.tui.replay.board import agent_picture
from simulator.tui.replay.customer_speech import Answer
from simulator.tui.replay.frame_panel import FrameFigures
from simulator.tui.replay.history_panel import History
from simulator.tui.replay.keys import KEYS
from simulator.tui.replay.marks import MARKED, MUTED, dotted, label_of, text
from simulator.tui.replay.plain_meaning import PlainMeaning
from simulator.tui.replay.plain_selection import PlainSelection
from simulator.tui.replay.selection_panel import SelectionFigures
from simulator.tui.widgets.sheets import Overlay, sheet
from simulator.tui.widgets.wrapping import named_rows, wrap

_WORDS = ("recognizer", "generalist", "specialist", "medium", "shades", "chat", "methods", "marks", "counts", "ago")
_FIGURES = ("phonemes", "distances", "doubt", "log_odds", "rules", "f", "anaphor", "frame", "score", "powers", "logs", "signs")  # fmt: skip
_FACTORS = ("confidence", "distance", "situation", "repeats", "role", "verb", "pronoun", "number", "unknown", "case", "order", "here", "followed")  # fmt: skip
_ANY_HEIGHT = 10_000


def explanation(say: Labels) -> Overlay:
    roles = {role: say(f"the_{role}") for role in ("generalist", "medium")}
    sides = {name: [key for side in ("for", "against") if (key := f"{side}_{name}") in say] for name in Cues._fields}
    sections = {
        "words_title": [(say(f"term_{term}"), say(f"means_{term}")) for term in _WORDS],
        "keys_title": [(shown, say(f"help_{label}")) for label, (shown, _) in KEYS.items()],
        "figures_title": [(say(f"term_{term}"), say(f"means_{term}")) for term in _FIGURES],
        "cues_title": [
            (
                label_of(say, "cue", name),
                "\n".join(f"{'+' if key[0] == 'f' else '−'} {say(key, **roles)}" for key in keys),
            )
            for name, keys in sides.items()
        ],
        "factors_title": [(label_of(say, "factor", name), say(f"lost_{name}")) for name in _FACTORS],
        "dials_title": [(label_of(say, "dial", name), label_of(say, "sets", name)) for name in DIALS],
    }

    def draw(width: int) -> list[Content]:
        lines = wrap(text(say("introduction")), width)
        for title, rows in sections.items():
            named = [(text(term, f"bold {MARKED}"), Content(meaning)) for term, meaning in rows]
            lines += [Content(), *wrap(text(say(title), "bold"), width), *named_rows(named, width)]
        return lines

    return sheet(say("explanation_title"), say("scroll_or_close"), draw)


def details(step: Step, opened: OpenLog, answer: Answer | Content, say: Labels) -> Overlay:
    header = opened.log.header
    selection = PlainSelection(step, header, say, True)
    pictures = [
        *([agent_picture(answer, say, roomy=True)] if opened.is_real_estate else []),
        selection.heard,
        selection.belief,
        PlainMeaning(step, opened, say, True).picture,
        History(step, say, True, True).picture,
        SelectionFigures(step, header, say, True).picture,
        FrameFigures(step, opened, say, True).picture,
    ]
    notes = (dotted(opened.log.name, ", ".join(header.recognizers)), *map(text, (header.source, *opened.remarks)))

    def draw(width: int) -> list[Content]:
        lines = []
        for title, body, subtitle in pictures:
            lines += [*wrap(title, width), *body(width, _ANY_HEIGHT), *(wrap(subtitle, width) if subtitle else ())]
            lines.append(Content())
        return lines + [line for note in notes for line in wrap(note.stylize_before(MUTED), width)]

    return sheet(say("details_title"), say("scroll_or_close"), draw, wide=True)
