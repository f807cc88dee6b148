"""Opening the app."""

from __future__ import annotations

import gc
import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from simulator.errors import UserError
from simulator.language import Language
from simulator.tui.hangup import exit_on_hangup
from simulator.tui.visit import Visit

if TYPE_CHECKING:
    from simulator.customers.profile import Profile
    from simulator.saving.saved_conversation import SavedConversation


@dataclass(frozen=True)
class Options:
    language: Language | None = None
    model: str | None = None
    listings: Path | None = None
    resume: str | None = None
    profile: str | None = None
    #: Logs and their options, to open on the Replay tab.
    replay: tuple[Sequence[Path], Any] | None = None
    visit: Visit = field(default_factory=Visit)

    def begin(self) -> SavedConversation:
        from simulator.saving.saved_conversation import begin_sitting

        return begin_sitting(model=self.model, listings=self.listings, language=self.language, resume=self.resume)

    def load_profile(self) -> Profile | None:
        if self.profile is None:
            return None
        from simulator.customers.profile import load_profile

        return load_profile(self.profile)


def launch(*, tour: bool = False, **options: Any) -> int:
    """Runs the app with these `Options`, and gives the exit status."""
    # `sasshi serve` gives the app pipes and a driver of its own.
    if not (sys.stdin.isatty() and sys.stdout.isatty()) and "TEXTUAL_DRIVER" not in os.environ:
        raise UserError("The app needs a terminal. For pipes, use `sasshi chat`.")
    if tour:
        from simulator.tui.tour.app import TourApp as App
    else:
        from simulator.tui.app import SasshiApp as App  # type: ignore[assignment]

    # Most objects are made at start-up and never die. Sweeping them as often as usual would delay replies.
    gc.set_threshold(5_000, 10, 1_000)
    visit = Visit.from_environment()
    if saved := visit.saved_conversation():
        options |= {"resume": str(saved), "language": None, "model": None}
    exit_on_hangup()
    app = App(Options(**options, visit=visit))
    if error := app.run():
        raise error
    if trouble := app.dialogue.save():
        print(trouble, file=sys.stderr)
    return app.return_code or 0
