"""A conversation together with its file."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from simulator.dialogue.conversation import Conversation
from simulator.language import Language
from simulator.listings.database import open_listings
from simulator.saving.journal import Header, Journal, find_conversation, read_journal
from simulator.understanding.models.loading import MODEL_KINDS, load_model


@dataclass
class SavedConversation:
    conversation: Conversation
    journal: Journal
    #: The model's name or folder.
    model: str
    #: What the user should know about the file that was resumed.
    notice: str | None = None

    def save(self) -> str | None:
        """Saves what is new. If that fails, says why; the turns stay in memory for the next try."""
        try:
            self.journal.save(self.conversation.turns)
        except OSError as error:
            return f"The conversation could not be saved ({error.strerror}). It is tried again at each turn."
        return None

    def anew(self, language: Language) -> "SavedConversation":
        """A new conversation with the same model and listings."""
        conversation = Conversation(self.conversation.model, self.conversation.listings, language)
        return SavedConversation(conversation, Journal(self.journal.header), self.model)

    def use_model(self, name: str) -> None:
        """For the turns to come."""
        self.conversation.model, self.model = load_model(name), name
        if self.journal.header.model != _saved_name(name):
            self.journal = Journal(replace(self.journal.header, model=_saved_name(name)))


def _saved_name(model: str) -> str:
    return model if model in MODEL_KINDS else str(Path(model).resolve())


def begin_sitting(
    *,
    model: str | None = None,
    listings: Path | None = None,
    language: Language | None = None,
    resume: str | None = None,
) -> SavedConversation:
    """A new conversation, or a saved one. That goes on with its own model and listings unless others are given."""
    journal, turns, notice = read_journal(find_conversation(resume)) if resume else (Journal(Header()), [], None)
    saved = journal.header
    model = model or saved.model
    listings = listings or (Path(saved.listings) if saved.listings else None)
    # Much of this is native code, which loads side by side.
    with ThreadPoolExecutor() as pool:
        loading = pool.submit(load_model, model)
        homes = open_listings(listings)
    conversation = Conversation(loading.result(), homes, language or "en", turns=turns)
    header = Header(
        model=_saved_name(model),
        listings=str(listings.resolve()) if listings else None,
        listings_changed=listings.stat().st_mtime_ns if listings else None,
    )
    if turns and (header.listings, header.listings_changed) != (saved.listings, saved.listings_changed):
        conversation.forget_homes()
    if language and language != conversation.state.language:
        conversation.switch_language(language)
    return SavedConversation(conversation, journal if header == saved else Journal(header), model, notice)
