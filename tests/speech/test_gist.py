"""Pauses and the gist, which find orders that no list of wordings has."""

import pytest

from simulator.speech.logs.opening import Options, open_logs
from simulator.speech.logs.readers.json_values import split_text
from simulator.speech.method import load_method


@pytest.fixture
def say(tmp_path):
    def say(*lines, grammars="care"):
        (tmp_path / "s.txt").write_text("\n".join(lines), encoding="utf-8")
        [opened] = open_logs([tmp_path / "s.txt"], Options(grammars=grammars))
        return list(opened.steps(load_method("refined")))[-1]

    return say


@pytest.mark.parametrize(
    ("text", "stops"),
    [("Well, ask Mr. Ito. Is he in?", [",", "", "", ".", "", "", "?"]), ("はい、どこ？", [",", "?"])],
)
def test_a_words_stop_is_the_mark_after_it_unless_it_is_a_title(text, stops):
    assert [word.stop for word in split_text(text)] == stops


@pytest.mark.parametrize(
    ("lines", "verb", "noun"),
    [
        (["My soup is cold.", "Robot, zap it in the microwave."], "warm", "soup"),
        (["この包み紙はもういらない。", "ロボちゃん、ポイしといて。"], "throw_away", "包み紙"),
    ],
)
def test_a_verb_that_no_list_has_is_found_by_its_gist(say, lines, verb, noun):
    step = say(*lines)
    assert (step.frame.verb, step.slots()["obj"]) == (verb, noun)


@pytest.mark.parametrize("order", ["Robot, paint the door.", "Robot, iron the towel.", "ロボ、歌を歌って。"])
def test_an_order_for_something_else_gets_no_verb(say, order):
    step = say(order)
    assert not (step.frame and step.frame.verb)


def test_a_counter_is_no_book(say):
    assert say("冷蔵庫にサイダーがあるよ。", "一本持ってきて。").slots()["obj"] == "サイダー"
