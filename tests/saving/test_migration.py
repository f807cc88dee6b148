"""Conversations that were saved in format 1."""

import json
from pathlib import Path

import pytest

from simulator.saving.export import export_conversation
from simulator.saving.saved_conversation import begin_sitting
from simulator.understanding.corpus import parse_line

pytestmark = pytest.mark.usefixtures("home")
SAVED = sorted(Path(__file__).with_name("format-1").glob("conversation-*.jsonl"))


@pytest.fixture(params=SAVED, ids=lambda path: path.stem)
def path(request):
    return request.param


def test_it_resumes_whole_and_goes_on_in_a_new_file(path):
    expected, before = json.loads(path.with_suffix(".expected.json").read_bytes()), path.read_bytes()
    sitting = begin_sitting(resume=str(path))
    conversation = sitting.conversation
    assert sitting.notice is None
    assert [turn.customer for turn in conversation.turns[1:]] == expected["turns"]
    assert [turn.reply for turn in conversation.turns] == [
        json.loads(line)["turn"]["reply"] for line in before.splitlines()[1:]
    ]
    assert [[c.field, c.op, c.value] for c in conversation.state.conditions] == expected["held"]
    assert all(conversation.state.grounds([e]) for e in conversation.state.having("confirmed") if e.condition.implicit)

    conversation.say("summary")
    assert sitting.save() is None
    assert begin_sitting(resume="last").conversation.turns == conversation.turns
    assert path.read_bytes() == before


def test_it_exports_in_every_format(path):
    turns = json.loads(path.with_suffix(".expected.json").read_bytes())["turns"]
    markdown, page, corpus, note = (
        export_conversation(str(path), style)[0] for style in ("markdown", "html", "corpus", "handover")
    )
    assert page.count('class="customer"') == len(turns)
    assert markdown.count("\n**") == 2 * len(turns) + 1
    assert {parse_line(line).chunk.customer for line in corpus.splitlines()[1:]} <= {*turns}
    assert note.count("\n- ") >= 4
