"""The command palette, and the pickers that it and the keys open."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Literal

from textual.app import SystemCommand
from textual.content import Content

from simulator.errors import UserError
from simulator.tui.widgets.styles import MUTED

if TYPE_CHECKING:
    from simulator.tui.app import SasshiApp

_MOST_SAVED = 30


def palette(app: SasshiApp) -> Iterator[SystemCommand]:
    actions = ("profile", "model", "compare", "query", "undo", "restart", "language", "tab", "help")
    commands: dict[str, Callable[[], object]] = {
        action: partial(app.call_later, app.run_action, action) for action in actions
    }
    if app.dialogue.sitting:
        commands["resume"] = partial(app.attempt, partial(_pick_saved, app))
        commands["export_html"] = partial(app.attempt, partial(_export, app, "html", ".html"))
        commands["export_markdown"] = partial(app.attempt, partial(_export, app, "markdown", ".md"))
    for name, run in {**commands, "theme": app.toggle_theme, "quit": app.exit}.items():
        title, _, about = app.labels(f"command_{name}").partition("|")
        yield SystemCommand(title, about, run)


def pick_profile(app: SasshiApp) -> None:
    from simulator.customers.profile import all_profiles

    profiles, language = all_profiles(), app.language

    def seat(index: int) -> None:
        app.action_restart()
        app.dialogue.customer_bar.seat(profiles[index])
        app.dialogue.customer_bar.play()

    app.pick("key_profile", [_option(p.title.name(language), p.story.name(language)) for p in profiles], seat)


def pick_model(app: SasshiApp) -> None:
    from simulator.understanding.models.loading import MODEL_KINDS

    def use(index: int) -> None:
        assert app.dialogue.sitting
        app.dialogue.sitting.use_model(MODEL_KINDS[index])
        app.refresh_chrome()

    app.pick("model", [_option(kind, app.labels(f"model_{kind}")) for kind in MODEL_KINDS], use)


def _pick_saved(app: SasshiApp) -> None:
    from simulator.saving.journal import opening_words, saved_conversations

    paths = saved_conversations()[:_MOST_SAVED]
    if not paths:
        raise UserError(app.labels("nothing_saved"))
    app.pick(
        "resume",
        [_option(path.stem, opening_words(path)) for path in paths],
        lambda index: app.resume(str(paths[index])),
    )


def _export(app: SasshiApp, style: Literal["markdown", "html"], suffix: str) -> None:
    from simulator.paths import private_folder
    from simulator.saving.export import export_conversation

    path = app.dialogue.sitting.journal.path if app.dialogue.sitting else None
    if path is None:
        raise UserError(app.labels("nothing_saved"))
    target = private_folder("exports") / path.with_suffix(suffix).name
    target.write_text(export_conversation(str(path), style)[0], encoding="utf-8")
    app.notify(app.labels("exported", path=target), markup=False, timeout=12)


def _option(title: str, about: str) -> Content:
    return Content.assemble((title, "bold"), "\n", (about, MUTED))
