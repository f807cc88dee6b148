"""The command palette."""

from textual.await_complete import AwaitComplete
from textual.command import CommandPalette


class Palette(CommandPalette):
    def dismiss(self, result: None = None) -> AwaitComplete:
        # On a double click or a second Enter, Textual's own would close the screen beneath it too, and crash.
        return super().dismiss(result) if self.is_active else AwaitComplete()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        # Paging crashes while the list is empty.
        return parameters not in (("page_up",), ("page_down",))
