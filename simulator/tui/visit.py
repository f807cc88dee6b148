"""What `sasshi serve` tells the app that it starts for a browser's tab."""

import os
from pathlib import Path

import msgspec

VARIABLE = "SASSHI_VISIT"


class Visit(msgspec.Struct, frozen=True):
    #: Whether the browser prefers a light theme.
    light: bool = False
    #: The name of the conversation that the tab held before it was reloaded.
    conversation: str = ""
    #: Someone beyond loopback, who may open no file of the host's but the logs that are offered.
    is_guest: bool = False
    logs: tuple[str, ...] = ()

    @classmethod
    def from_environment(cls) -> "Visit":
        return msgspec.json.decode(os.environ.get(VARIABLE, "{}"), type=cls)

    def saved_conversation(self) -> Path | None:
        """The name comes from the browser, so it is looked up among those saved and never used as a path."""
        if not self.conversation:
            return None
        from simulator.saving.journal import saved_conversations

        return next((path for path in saved_conversations() if path.stem == self.conversation), None)
