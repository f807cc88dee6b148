"""Models and implications that users made with the first release."""

import shutil
from pathlib import Path

import msgspec
import numpy as np
import pytest

from simulator import api
from simulator.understanding.models.decoding import Decoder, Labels
from simulator.understanding.models.pieces import Piece
from simulator.understanding.tagging import UNSCORED, Chunk

FOLDER = Path(__file__).with_name("format-1")


@pytest.mark.parametrize("act", ["choose", "cheaper", None])
def test_a_neural_models_one_act_becomes_a_move(act):
    labels = msgspec.json.decode((FOLDER / "labels.json").read_bytes(), type=Labels)
    tokens, turn = np.full((1, len(labels.topics) + 7), -9, np.float32), np.zeros(3 + len(labels.acts), np.float32)
    tokens[0, [labels.topics.index("parking"), labels.topics.index("parking=car"), len(labels.topics) + 1]] = 9
    turn[[1, 3 + labels.acts.index(act)]] = 9
    tagging = Decoder(labels).decode(Chunk("Well?", "garage"), [Piece(5, "customer", 0, 6)], tokens, turn)
    assert (tagging.marks[0].field, tagging.marks[0].mode, tagging.marks[0].value) == ("parking", "explicit", "car")
    assert (tagging.answer, tagging.act) == ("yes", act)
    assert all(clause.score == UNSCORED for clause in tagging.clauses)


def test_edited_implications_still_load(home):
    home.mkdir()
    edited = Path(shutil.copy(FOLDER / "implications.toml", home))
    edited.write_text(edited.read_text(encoding="utf-8").replace("0.3333", "0.25"), encoding="utf-8")
    assert api.interpret("I take home 240,000 a month").reading.conditions[0].value == 60_000
