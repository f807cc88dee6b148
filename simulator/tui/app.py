"""The app: two tabs, the keys that work everywhere, and loading the engine behind the first frame."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from textual import on, work
from textual.app import App, ComposeResult, SystemCommand
from textual.binding import Binding, BindingType
from textual.containers import Container
from textual.content import Content
from textual.screen import Screen

from simulator.errors import UserError
from simulator.language import Language
from simulator.tui import commands
from simulator.tui.dialogue import views
from simulator.tui.dialogue.pane import DialoguePane
from simulator.tui.labels import Labels
from simulator.tui.launch import Options
from simulator.tui.themes import DARK, LIGHT
from simulator.tui.widgets.bars import Hint, KeyBar, TabBar
from simulator.tui.widgets.sheets import picker

if TYPE_CHECKING:
    from simulator.customers.profile import Profile
    from simulator.saving.saved_conversation import SavedConversation
    from simulator.tui.replay.pane import ReplayPane

_KEYS = {
    "f1": "help", "f2,ctrl+t": "tab", "f3": "profile", "f4": "compare", "f5": "query", "f6": "play", "f7": "step",
    "f8": "speed", "ctrl+z": "undo", "ctrl+n": "restart", "ctrl+l": "language", "escape": "leave",
}  # fmt: skip
_HINTS = {
    "F1": "help", "F2": "tab", "F3": "profile", "F4": "compare", "F5": "query", "^P": "command_palette", "^Z": "undo",
    "^N": "restart",
}  # fmt: skip


class SasshiApp(App[UserError | None]):
    TITLE = "sasshi"
    CSS_PATH = Path(__file__).with_suffix(".tcss")
    AUTO_FOCUS = "Composer, .sheet"
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (110, "-wide")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [Binding(keys, action, show=False) for keys, action in _KEYS.items()]

    def __init__(self, options: Options) -> None:
        super().__init__()
        self.options = options
        self.dialogue = DialoguePane(options.language or "en")
        self.replay: ReplayPane | None = None
        self._tabs, self._keys, self._body = TabBar(), KeyBar(), Container(self.dialogue, id="body")
        self.register_theme(DARK)
        self.register_theme(LIGHT)
        self.theme = DARK.name

    @property
    def language(self) -> Language:
        return self.dialogue.language

    @property
    def labels(self) -> Labels:
        return Labels("dialogue", self.language)

    def compose(self) -> ComposeResult:
        yield from (self._tabs, self._body, self._keys)

    async def on_mount(self) -> None:
        self.theme_changed_signal.subscribe(self, lambda _: self.dialogue.show())
        self.screen.bindings_updated_signal.subscribe(self, self._follow_replay_keys)
        self.refresh_chrome()
        if self.options.replay:
            await self.show_tab("replay")
        self.call_after_refresh(self._load)

    @work(thread=True)
    def _load(self) -> None:
        try:
            profile, sitting = self.options.load_profile(), self.options.begin()
        except (UserError, OSError) as error:
            self.call_from_thread(self.exit, UserError(str(error)))
        else:
            self.call_from_thread(self.engine_loaded, sitting, profile)

    def engine_loaded(self, sitting: SavedConversation, profile: Profile | None) -> None:
        self.begin(sitting)
        if profile:
            self.dialogue.customer_bar.seat(profile)
            self.dialogue.customer_bar.play()

    def begin(self, sitting: SavedConversation) -> None:
        if sitting.notice:
            self.notify(sitting.notice, severity="warning", markup=False)
        self.dialogue.begin(sitting)

    def pick(self, title: str, options: Sequence[Content], then: Callable[[int], object]) -> None:
        self.push_screen(
            picker(self.labels(title), self.labels("close"), options),
            lambda index: None if index is None else self.attempt(partial(then, index)),
        )

    def attempt(self, action: Callable[[], object]) -> None:
        """Shows a mistake of the user's as a message, where the command line would exit."""
        try:
            action()
        except (UserError, OSError) as error:
            self.notify(str(error), severity="error", markup=False)

    async def show_tab(self, tab: str) -> None:
        if tab == "replay" and self.replay is None:
            from simulator.tui.bridge import BridgedReplay

            logs, options = self.options.replay or ((), None)
            self.replay = BridgedReplay(logs, options, self.language)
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
        self._keys.show(self.key_hints(), ("^Q", self.labels("key_quit"), "app.quit"))

    def key_hints(self) -> list[Hint]:
        hints = [(key, self.labels(f"key_{action}"), f"app.{action}") for key, action in _HINTS.items()]
        if self.dialogue.display:
            return hints
        return [("F2", self.labels("dialogue"), "app.tab")] + [
            (self.get_key_display(binding), binding.description, f"app.simulate_key('{binding.key}')")
            for node, binding, _, _ in self.screen.active_bindings.values()
            if node is self.replay and binding.show
        ]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("help", "tab", "leave"):
            return len(self.screen_stack) == 1
        if action in (*_KEYS.values(), "model"):
            usable_here = self.dialogue.display or action == "language"
            return len(self.screen_stack) == 1 and self.dialogue.sitting is not None and usable_here
        return True

    def get_system_commands(self, screen: Screen[object]) -> Iterable[SystemCommand]:
        return commands.palette(self)

    def action_command_palette(self) -> None:
        from textual.command import CommandPalette

        if not isinstance(self.screen, CommandPalette):
            self.push_screen(CommandPalette(placeholder=self.labels("search_commands"), id="--command-palette"))

    def action_help(self) -> None:
        self.push_screen(views.help_sheet(self.labels))

    async def action_tab(self, tab: str = "") -> None:
        await self.show_tab(tab or ("replay" if self.dialogue.display else "dialogue"))

    def action_profile(self) -> None:
        self.attempt(partial(commands.pick_profile, self))

    def action_model(self) -> None:
        commands.pick_model(self)

    def action_compare(self) -> None:
        self.attempt(self.dialogue.compare_models)

    def action_query(self) -> None:
        self.dialogue.open_query()

    def action_play(self) -> None:
        self.dialogue.customer_bar.toggle()

    def action_step(self) -> None:
        self.dialogue.customer_bar.pause()
        self.dialogue.customer_bar.step()

    def action_speed(self) -> None:
        self.dialogue.customer_bar.change_speed()

    def action_undo(self) -> None:
        self.dialogue.take_turn(lambda conversation: conversation.undo())

    def action_restart(self) -> None:
        if self.dialogue.sitting:
            self.begin(self.dialogue.sitting.anew(self.language))

    def action_language(self) -> None:
        other: Language = "en" if self.language == "ja" else "ja"
        if any(turn.customer for turn in self.dialogue.conversation.turns) or self.dialogue.customer_bar.display:
            self.dialogue.take_turn(lambda conversation: conversation.switch_language(other))
        elif self.dialogue.sitting:
            self.begin(self.dialogue.sitting.anew(other))

    def action_leave(self) -> None:
        if self.dialogue.display and self.dialogue.sitting:
            self.dialogue.show()
            self.dialogue.composer.focus()

    def resume(self, name: str) -> None:
        self.begin(replace(self.options, resume=name, language=None, model=None).begin())

    def toggle_theme(self) -> None:
        self.theme = (LIGHT if self.current_theme.dark else DARK).name

    def _fatal_error(self) -> None:
        # Textual's own report prints local variables, and with them the customer's words.
        from rich.traceback import Traceback

        self.panic(Traceback(show_locals=False))
