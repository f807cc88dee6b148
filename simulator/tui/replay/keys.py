"""The tab's keys."""

from collections.abc import Iterator

from textual.binding import Binding

from simulator.tui.labels import Labels

#: Each label, with its keys as they are shown and its actions by key. A narrow footer keeps the first ones.
KEYS = {
    "play": ("␣", {"space": "play"}),
    "step": ("←→", {"right": "step", "left": "move(-1)"}),
    "explain": ("?", {"question_mark": "explain"}),
    "figures": ("f", {"f": "figures"}),
    "open": ("o", {"o": "open"}),
    "details": ("d", {"d": "details"}),
    "error": ("e", {"e": "error(1)", "E": "error(-1)"}),
    "method": ("m", {"m": "method"}),
    "tune": ("t", {"t": "tune"}),
    "speed": ("s", {"s": "speed"}),
    "complete": ("l", {"l": "complete"}),
    "go": ("g", {"g": "ask_place"}),
    "ends": ("Home End", {"home": "go_to(0)", "end": "go_to(-1)"}),
    "leap": ("PgUp PgDn", {"pageup": "move(-10)", "pagedown": "move(10)"}),
    "arrows": ("↑↓", {"up": "up_or_down(-1)", "down": "up_or_down(1)"}),
    "turn": ("+ -", {"plus,equals_sign": "turn(1)", "minus": "turn(-1)"}),
    "reset": ("r", {"r": "reset"}),
}
_IN_FOOTER = 10


def bindings(say: Labels, *, figures: bool) -> Iterator[Binding]:
    for rank, (label, (shown, actions)) in enumerate(KEYS.items()):
        name = "words" if label == "figures" and figures else label
        for position, (keys, action) in enumerate(actions.items()):
            for other, key in enumerate(keys.split(",")):
                show = rank < _IN_FOOTER and position == other == 0
                yield Binding(key, action, say(f"key_{name}") if show else "", show=show, key_display=shown)
