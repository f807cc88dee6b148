import pytest

from simulator.dialogue.conversation import Conversation


@pytest.fixture
def play(scripted, demo):
    """Plays turns in the corpus's markup behind a model that is never wrong. A pair is a turn and its extras."""

    def run(*turns, listings=demo, language="en"):
        conversation = Conversation(scripted, listings, language)
        for turn in turns:
            conversation.say(scripted.teach(*turn) if isinstance(turn, tuple) else scripted.teach(turn))
        return conversation

    return run
