"""What the commands do, for Python programs. A mistake in the input raises `UserError`."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from simulator.conditions import Condition
from simulator.customers import batch
from simulator.customers.episode import Outcome
from simulator.customers.profile import all_profiles, load_profile
from simulator.dialogue.conversation import Conversation
from simulator.dialogue.interpretation import Interpretation
from simulator.domain.market import Market
from simulator.errors import UserError
from simulator.language import Language
from simulator.listings.database import open_listings, read_market
from simulator.listings.importing.importer import import_listings
from simulator.saving.export import export_conversation
from simulator.saving.saved_conversation import begin_sitting
from simulator.speech.logs.opening import Options as ReplayOptions
from simulator.speech.logs.opening import open_logs
from simulator.speech.logs.readers.common import Damage
from simulator.speech.replay.steps import Step
from simulator.understanding.interpreter import Interpreter
from simulator.understanding.models.loading import load_model
from simulator.understanding.tagging import Chunk

__all__ = [
    "Condition", "Damage", "ReplayOptions", "UserError", "begin_sitting", "converse", "export_conversation",
    "import_listings", "interpret", "open_listings", "replay", "simulate",
]  # fmt: skip


def interpret(
    text: str, *, agent: str = "", model: str = "neural", listings: Path | None = None, language: Language | None = None
) -> Interpretation:
    """The conditions, evidence and clarification of one utterance."""
    changed = listings.stat().st_mtime_ns if listings and listings.exists() else None
    chunk, market = Chunk(agent, text), _market(listings, changed)
    return Interpretation(chunk, Interpreter(load_model(model), market).read(chunk, language), market)


def converse(*, model: str = "neural", listings: Path | None = None, language: Language = "en") -> Conversation:
    """A conversation that has been greeted and is not saved. For a saved one, use `begin_sitting`."""
    return Conversation(load_model(model), open_listings(listings), language)


def simulate(
    profiles: Sequence[str] = (),
    *,
    dialogues: int = 200,
    seed: int = 0,
    language: Language | None = None,
    model: str = "neural",
    listings: Path | None = None,
    inference: bool = True,
) -> Iterator[Outcome]:
    """Dialogues with simulated customers: the named profiles, or all."""
    appointments = batch.schedule([*map(load_profile, profiles)] or all_profiles(), language, dialogues, seed)
    return batch.run(appointments, batch.Agent(model, listings, inference))


def replay(*logs: Path, options: ReplayOptions | None = None) -> Iterator[Step | Damage]:
    """Each utterance with its selection, frame and antecedents, and each line that could not be read."""
    options = options or ReplayOptions()
    for opened in open_logs(logs, options):
        yield from opened.steps(options.settings(options.method))


@lru_cache(maxsize=4)
def _market(listings: Path | None, changed: int | None) -> Market:
    return read_market(listings)
