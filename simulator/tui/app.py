"""The app: two tabs, the keys that work everywhere, and loading the engine behind the first frame."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache, cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar
from urllib.parse import urlencode

from textual import events, on, work
from textual.app import App, ComposeResult, SystemCommand
from textual.binding import Binding, BindingType
from textual.containers import Container
from textual.screen import Screen

from simulator.errors import UserError
from simulator.language import Language
from simulator.tui.dialogue.pane import DialoguePane
from simulator.tui.labels import Labels
from simulator.tui.launch import Options
from simulator.tui.themes import DARK, LIGHT
from simulator.tui.widgets.bars import Hint, KeyBar, TabBar
from simulator.tui.widgets.palette import Palette
from simulator.tui.widgets.sheets import Overlay

if TYPE_CHECKING:
    from simulator.customers.profile import Profile
    from simulator.saving.saved_conversation import SavedConversation
    from simulator.tui.replay.pane import ReplayPane

#: Browsers keep Ctrl+N and Ctrl+T for themselves, so these are only second keys.
_KEYS = {
    "f1": "help", "f2,ctrl+t": "tab", "f3": "do('profile')", "f4": "do('compare')", "f5": "do('query')", "f6": "play",
    "f7": "do('step')", "f8": "do('speed')", "ctrl+g": "do('map')", "ctrl+s": "do('side_by_side')",
    "ctrl+z": "do('undo')", "ctrl+o,ctrl+n": "do('restart')", "ctrl+l": "language", "escape": "leave",
    "pageup": "page(-1)", "pagedown": "page(1)", "tab": "focus_next", "shift+tab": "focus_previous",
}  # fmt: skip
#: A narrow bar keeps the first ones.
_HINTS = {
    "F1": "help", "F2": "tab", "F3": "profile", "^P": "command_palette", "^G": "map", "^S": "side_by_side",
    "^O": "restart", "^Z": "undo", "F4": "compare", "F5": "query",
}  # fmt: skip


class SasshiApp(App[UserError | None]):
    TITLE = "sasshi"
    CSS_PATH = Path(__file__).with_suffix(".tcss")
    AUTO_FOCUS = "Composer"
    # Textual's selection crashes on a click that meets a closing sheet. Terminals select with Shift held down.
    ALLOW_SELECT = False
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (100, "-medium"), (130, "-wide")]  # noqa: RUF012
    # With priority, they keep their place among keys that come in a burst.
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(keys, action, show=False, priority=True) for keys, action in _KEYS.items()
    ]

    def __init__(self, options: Options) -> None:
        super().__init__()
        self.options = options
        self.dialogue = pane = DialoguePane(options.language or "en")
        self.replay: ReplayPane | None = None
        self._tabs, self._keys, self._body = TabBar(), KeyBar(), Container(pane, id="body")
        self._told_page = ""
        self.register_theme(DARK)
        self.register_theme(LIGHT)
        self.theme = (LIGHT if options.visit.light else DARK).name

    @cached_property
    def _commands(self) -> dict[str, Callable[[], object]]:
        """What can be done on the Dialogue tab, once it has loaded. The palette lists those with a `command_` label."""
        from simulator.tui.dialogue import commands

        pane = self.dialogue
        return {
            "profile": partial(commands.pick_profile, pane),
            "map": partial(commands.open_map, pane),
            "side_by_side": pane.open_side_by_side,
            "handover": partial(commands.open_handover, pane),
            "model": partial(commands.pick_model, pane),
            "compare": partial(commands.compare_models, pane),
            "query": partial(commands.open_query, pane),
            "undo": partial(pane.take_turn, lambda conversation: conversation.undo()),
            "restart": partial(commands.restart, pane),
            "resume": partial(commands.pick_saved, pane, self.options),
            "export_html": partial(commands.export, pane, "html"),
            "export_markdown": partial(commands.export, pane, "markdown"),
            "export_handover": partial(commands.export, pane, "handover"),
            "step": partial(commands.step_customer, pane),
            "speed": pane.customer_bar.change_speed,
        }

    @property
    def language(self) -> Language:
        return self.dialogue.language

    @property
    def labels(self) -> Labels:
        return self.dialogue.labels

    @property
    def takes_typing(self) -> bool:
        return self.dialogue.display and (len(self.screen_stack) == 1 or isinstance(self.screen, Overlay))

    def compose(self) -> ComposeResult:
        yield from (self._tabs, self._body, self._keys)

    async def on_mount(self) -> None:
        self.theme_changed_signal.subscribe(self, lambda _: self.dialogue.show())
        self.screen.bindings_updated_signal.subscribe(self, self._follow_replay_keys)
        self.refresh_chrome()
        if self.options.replay:
            await self.show_tab("replay")
        self.call_after_refresh(self._load)

    async def on_event(self, event: events.Event) -> None:
        """Whatever is typed goes to the input, past any panel that has the focus and any sheet that is open."""
        if isinstance(event, events.AppBlur) and self.is_web:
            # A page starts out blurred, and an input method needs the input to have the focus before any key.
            return
        text = _typed(event)
        if text is not None and self.takes_typing:
            await self.close_sheets()
            self.screen.set_focus(self.dialogue.composer)
            if text:
                self.dialogue.composer.take(text)
                return
        await super().on_event(event)

    async def close_sheets(self) -> None:
        while len(self.screen_stack) > 1:
            await self.pop_screen()

    @work(thread=True)
    def _load(self) -> None:
        try:
            profile, sitting = self.options.load_profile(), self.options.begin()
        except (UserError, OSError) as error:
            self.call_from_thread(self.exit, UserError(str(error)))
        else:
            self.call_from_thread(self.engine_loaded, sitting, profile)

    def engine_loaded(self, sitting: SavedConversation, profile: Profile | None) -> None:
        self.dialogue.begin(sitting)
        if profile:
            self.dialogue.seat(profile)
            self.dialogue.customer_bar.play()

    async def show_tab(self, tab: str) -> None:
        if tab == "replay" and self.replay is None:
            from simulator.tui.bridge import BridgedReplay

            logs, options = self.options.replay or (list(map(Path, self.options.visit.logs)), None)
            self.replay = BridgedReplay(logs, options, self.language)
            self.replay.may_open_paths = not self.options.visit.is_guest
            await self._body.mount(self.replay)
        self.dialogue.display = tab == "dialogue"
        if self.replay:
            self.replay.display = tab == "replay"
            self.dialogue.customer_bar.pause() if tab == "replay" else self.replay.pause()
        self.set_focus(self.replay if tab == "replay" else self.dialogue.composer)
        self.refresh_chrome()

    @on(DialoguePane.Shown)
    def _follow_dialogue(self) -> None:
        self.refresh_chrome()
        if self.is_web and self.dialogue.sitting:
            # The page colours its edges to match, and asks for this conversation if it is reloaded.
            path = self.dialogue.sitting.journal.path
            news = urlencode({"background": self.current_theme.background, "conversation": path.stem if path else ""})
            if news != self._told_page:
                self._told_page = news
                self.open_url(f"sasshi:?{news}")

    def _follow_replay_keys(self, screen: Screen[object]) -> None:
        if screen.is_active and not self.dialogue.display:
            self.refresh_chrome()

    def refresh_chrome(self) -> None:
        sitting = self.dialogue.sitting
        self._tabs.show(
            self.labels, "dialogue" if self.dialogue.display else "replay", sitting.model if sitting else None
        )
        if self.replay and self.replay.language != self.language:
            self.replay.set_language(self.language)
        self._keys.show(self.key_hints(), None if self.is_web else ("^Q", self.labels("key_quit"), "app.quit"))

    def key_hints(self) -> list[Hint]:
        if self.dialogue.display:
            return [(key, self.labels(f"key_{name}"), f"app.{self._action(name)}") for key, name in _HINTS.items()]
        return [("F2", self.labels("dialogue"), "app.tab")] + [
            (self.get_key_display(binding), binding.description, f"app.simulate_key('{binding.key}')")
            for node, binding, _, _ in self.screen_stack[0].active_bindings.values()
            if node is self.replay and binding.show
        ]

    def _action(self, name: str) -> str:
        return name if hasattr(self, f"action_{name}") else f"do('{name}')"

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        is_uncovered, is_loaded = len(self.screen_stack) == 1, self.dialogue.sitting is not None
        match action:
            case "help" | "tab":
                return is_uncovered
            case "language":
                return is_uncovered and is_loaded
            case "do" | "leave" | "page":
                return is_uncovered and is_loaded and self.dialogue.display
            case "play":
                return self.dialogue.display
        return True

    def get_system_commands(self, screen: Screen[object]) -> Iterator[SystemCommand]:
        names = [*self._commands] if self.dialogue.sitting and self.dialogue.display else []
        for name in [*names, "language", "tab", "help", "toggle_theme", "quit"]:
            if f"command_{name}" in self.labels:
                title, _, about = self.labels(f"command_{name}").partition("|")
                # Cached, so that a double click runs it once.
                yield SystemCommand(title, about, cache(partial(self.call_later, self.run_action, self._action(name))))

    async def action_command_palette(self) -> None:  # type: ignore[override]
        if len(self.screen_stack) == 1:
            await self.push_screen(Palette(placeholder=self.labels("search_commands"), id="--command-palette"))

    def action_do(self, command: str) -> None:
        self.dialogue.attempt(self._commands[command])

    def action_help(self) -> None:
        from simulator.tui.dialogue.sheets import help_sheet

        self.push_screen(help_sheet(self.labels))

    async def action_tab(self, tab: str = "") -> None:
        await self.show_tab(tab or ("replay" if self.dialogue.display else "dialogue"))

    def action_play(self) -> None:
        self.dialogue.customer_bar.toggle()

    def action_language(self) -> None:
        from simulator.tui.dialogue.commands import switch_language

        switch_language(self.dialogue)

    def action_page(self, step: int) -> None:
        transcript = self.dialogue.transcript
        transcript.scroll_relative(y=step * (transcript.size.height - 2), animate=False, immediate=True)

    def action_leave(self) -> None:
        self.dialogue.show()
        self.set_focus(self.dialogue.composer)

    def action_toggle_theme(self) -> None:
        self.theme = (LIGHT if self.current_theme.dark else DARK).name

    def _fatal_error(self) -> None:
        # Textual's own report prints local variables, and with them the customer's words.
        from rich.traceback import Traceback

        self.panic(Traceback(show_locals=False))


def _typed(event: events.Event) -> str | None:
    """The text of a key or a paste. Backspace is typing too, and has none."""
    if isinstance(event, events.Paste) and not event.is_forwarded:
        return event.text or None
    if isinstance(event, events.Key) and not event.is_forwarded:
        return event.character if event.is_printable else "" if event.key == "backspace" else None
    return None
