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


@pytest.mark.parametrize(
    "words",
    [
        "Robot, don't open the window.",
        "Robot, please do not turn off the light.",
        "Robot, never throw away the newspaper.",
        "Robot, I closed the window.",
        "Please do not, under any circumstances, open the window.",
        "Yesterday, the nurse said, open the window.",
        "ロボット、電気を消さないで。",
        "ロボット、看護師さんは呼ばないで。",
        "ロボ、窓は開けるな。",
    ],
)
def test_a_ban_or_a_report_is_no_order_even_when_said_to_the_robot(say, words):
    assert say(words).frame is None


@pytest.mark.parametrize("words", ["Take the towel, please, to Mr. Kimura.", "Take the towel at 8 a.m. to Mr. Kimura."])
def test_a_pause_that_ends_no_clause_loses_no_argument(say, words):
    assert say(words).slots()["dest"] == "Mr. Kimura"
