"""The tab's keys, and the sheets that explain them and a step in full."""

from collections.abc import Iterator
from functools import partial

from textual.binding import Binding
from textual.content import Content

from simulator.speech.logs.opening import OpenLog
from simulator.speech.replay.steps import Step
from simulator.tui.labels import Labels
from simulator.tui.replay.frame_panel import Understanding
from simulator.tui.replay.history_panel import Earlier
from simulator.tui.replay.marks import MARKED, MUTED, fit, text
from simulator.tui.replay.selection_panel import Hearing
from simulator.tui.widgets.sheets import Overlay, sheet
from simulator.tui.widgets.wrapping import wrap

#: Each label, with its keys as they are shown and its actions by key. A narrow footer keeps the first ones.
KEYS = {
    "play": ("␣", {"space": "play"}),
    "step": ("←→", {"right": "step", "left": "move(-1)"}),
    "keys": ("?", {"question_mark": "keys"}),
    "error": ("e", {"e": "error(1)", "E": "error(-1)"}),
    "method": ("m", {"m": "method"}),
    "open": ("o", {"o": "open"}),
    "tune": ("t", {"t": "tune"}),
    "details": ("d", {"d,enter": "details"}),
    "speed": ("s", {"s": "speed"}),
    "agent": ("a", {"a": "tell_agent"}),
    "go": ("g", {"g": "ask_place"}),
    "ends": ("Home End", {"home": "go_to(0)", "end": "go_to(-1)"}),
    "leap": ("PgUp PgDn", {"pageup": "move(-10)", "pagedown": "move(10)"}),
    "hold": ("↑↓", {"up": "hold_next(-1)", "down": "hold_next(1)"}),
    "turn": ("+ -", {"plus,equals_sign": "turn(1)", "minus": "turn(-1)"}),
    "reset": ("r", {"r": "reset"}),
}
_IN_FOOTER = 10
_TALL = 60


def bindings(say: Labels) -> Iterator[Binding]:
    for rank, (label, (shown, actions)) in enumerate(KEYS.items()):
        for position, (keys, action) in enumerate(actions.items()):
            for other, key in enumerate(keys.split(",")):
                show = rank < _IN_FOOTER and position == other == 0
                yield Binding(key, action, say(f"key_{label}") if show else "", show=show, key_display=shown)


def keys_sheet(say: Labels) -> Overlay:
    def draw(width: int) -> list[Content]:
        lines = [
            fit(text(shown, f"bold {MARKED}"), 11) + text(say(f"help_{label}")) for label, (shown, _) in KEYS.items()
        ]
        return [*lines, Content(), *wrap(text(say("legend"), MUTED), width)]

    return sheet(say("keys_title"), say("close"), draw)


def details_sheet(step: Step, opened: OpenLog, say: Labels) -> Overlay:
    return sheet(say("details_title"), say("close"), partial(_details, step, opened, say), wide=True)


def _details(step: Step, opened: OpenLog, say: Labels, width: int) -> list[Content]:
    lines = []
    for view in (
        Hearing(step, opened.log.header, say, True),
        Understanding(step, opened, say, True, _TALL),
        Earlier(step, say, True),
    ):
        title, draw, subtitle = view.picture
        lines += [title, *draw(width, _TALL), *([subtitle] if subtitle else []), Content()]
    for note in (opened.log.header.source, *opened.remarks):
        lines += wrap(text(note, MUTED), width)
    return lines
