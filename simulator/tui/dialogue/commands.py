"""What the keys and the palette do on the Dialogue tab, besides taking turns. Each may raise UserError."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime
from io import StringIO
from typing import TYPE_CHECKING

from textual.content import Content

from simulator.errors import UserError
from simulator.language import Language
from simulator.paths import private_folder
from simulator.tui.dialogue import sheets
from simulator.tui.dialogue.pane import DialoguePane
from simulator.tui.dialogue.panels.map import map_sheet
from simulator.tui.launch import Options
from simulator.tui.widgets.sheets import picker
from simulator.tui.widgets.styles import MUTED
from simulator.understanding.models.loading import MODEL_KINDS, load_model
from simulator.understanding.tagging import Chunk

if TYPE_CHECKING:
    from simulator.saving.export import Style

_MOST_SAVED = 30
_ENDINGS = {"html": ".html", "markdown": ".md", "handover": "-handover.md"}


def restart(pane: DialoguePane, language: Language | None = None) -> None:
    assert pane.sitting
    pane.begin(pane.sitting.anew(language or pane.language))


def switch_language(pane: DialoguePane) -> None:
    other: Language = "en" if pane.language == "ja" else "ja"
    if len(pane.conversation.turns) > 1 or pane.customer_bar.display:
        pane.take_turn(lambda conversation: conversation.switch_language(other))
    else:
        restart(pane, other)


def step_customer(pane: DialoguePane) -> None:
    pane.customer_bar.pause()
    pane.let_customer_speak()


def pick_profile(pane: DialoguePane) -> None:
    from simulator.customers.profile import all_profiles

    def seat(index: int) -> None:
        restart(pane)
        pane.seat(profiles[index])
        pane.customer_bar.play()

    profiles = all_profiles()
    _pick(pane, "key_profile", [(p.title.name(pane.language), p.story.name(pane.language)) for p in profiles], seat)


def pick_model(pane: DialoguePane) -> None:
    def use(index: int) -> None:
        assert pane.sitting
        pane.sitting.use_model(MODEL_KINDS[index])
        pane.show()

    _pick(pane, "model", [(kind, pane.labels(f"model_{kind}")) for kind in MODEL_KINDS], use)


def pick_saved(pane: DialoguePane, options: Options) -> None:
    from simulator.saving.journal import opening_words, saved_conversations

    def resume(index: int) -> None:
        pane.begin(replace(options, resume=str(paths[index]), language=None, model=None).begin())

    if not (paths := saved_conversations()[:_MOST_SAVED]):
        raise UserError(pane.labels("nothing_saved"))
    _pick(pane, "resume", [(path.stem, opening_words(path)) for path in paths], resume)


def open_query(pane: DialoguePane) -> None:
    pane.app.push_screen(sheets.query_sheet(pane.scene.results, pane.labels))


def open_map(pane: DialoguePane) -> None:
    if pane.conversation.listings.density.extent() is None:
        raise UserError(pane.labels("no_coordinates"))
    pane.app.push_screen(map_sheet(pane.scene))


def open_handover(pane: DialoguePane) -> None:
    pane.ask(sheets.handover_sheet(_as_text(pane, "handover"), pane.labels), lambda _: export(pane, "handover"))


def compare_models(pane: DialoguePane) -> None:
    """On what is being typed, or else on the selected turn."""
    from simulator.understanding.interpreter import Interpreter

    assert pane.sitting
    turn, typed, current = pane.scene.turn, pane.composer.value, pane.sitting.model
    chunk = pane.conversation.chunk(typed) if typed.strip() else Chunk(turn.agent, turn.customer or "")
    if not chunk.customer:
        raise UserError(pane.labels("nothing_to_compare"))
    models = {name: load_model(name) for name in MODEL_KINDS} | {current: pane.conversation.model}
    market = pane.conversation.listings.market
    readings = {name: Interpreter(model, market).read(chunk, pane.language) for name, model in models.items()}
    pane.app.push_screen(sheets.models_sheet(chunk, readings, current, pane.painter))


def export(pane: DialoguePane, style: Style) -> None:
    """A download in a browser, and otherwise a file in the data folder."""
    if len(pane.own_turns) < 2:
        raise UserError(pane.labels("nothing_to_export"))
    text, name = _as_text(pane, style), f"sasshi-{datetime.now():%Y-%m-%d-%H%M%S}{_ENDINGS[style]}"
    if pane.app.is_web:
        pane.app.deliver_text(StringIO(text), save_filename=name, encoding="utf-8")
        pane.notify(pane.labels("downloaded", name=name), markup=False)
    else:
        (target := private_folder("exports") / name).write_text(text, encoding="utf-8")
        pane.notify(pane.labels("exported", path=target), markup=False, timeout=12)


def _as_text(pane: DialoguePane, style: Style) -> str:
    from simulator.saving.export import export_turns

    # Not from the saved file, to which another copy of the app may have added.
    listings = pane.conversation.listings
    return export_turns(pane.own_turns, style, listings.market, listings)


def _pick(pane: DialoguePane, title: str, options: Sequence[tuple[str, str]], then: Callable[[int], object]) -> None:
    rows = [Content.assemble((name, "bold"), "\n", (about, MUTED)) for name, about in options]
    pane.ask(picker(pane.labels(title), pane.labels("close"), rows), then)
