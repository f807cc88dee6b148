"""Orders as people give them, through scripts of plain text."""

import pytest
from msgspec.structs import replace

from simulator.language.tokens import tokenize
from simulator.speech.logs.format import Utterance, Word
from simulator.speech.logs.opening import Options, open_logs
from simulator.speech.method import load_method
from simulator.speech.replay.steps import Replayer


@pytest.fixture
def script(tmp_path):
    def script(*lines, grammars="care"):
        """A line may begin with its speaker and a tab."""
        rows = (line if "\t" in line else f"\t{line}" for line in lines)
        (tmp_path / "s.tsv").write_text("\n".join(["speaker\ttranscript", *rows]), encoding="utf-8")
        return open_logs([tmp_path / "s.tsv"], Options(grammars=grammars))[0]

    return script


@pytest.fixture
def say(script):
    return lambda *lines, **how: list(script(*lines, **how).steps(load_method("refined")))[-1]


@pytest.fixture
def hear(script):
    def hear(sure, **outputs):
        """One utterance, whose generalist is this sure of each word."""
        words = {
            name: tuple(Word(token.text, None, sure if name == "gen" else 1.0) for token in tokenize(text))
            for name, text in outputs.items()
        }
        opened = script(outputs["gen"])
        header = replace(opened.log.header, recognizers=opened.log.header.recognizers | {"medium": "medium"})
        return Replayer(header, opened.meaning, load_method("refined")).step(Utterance(id="", outputs=words))

    return hear


def frames(step):
    return [(frame.verb, step.slots(order)) for order, frame in enumerate(step.turn.frames)]


@pytest.mark.parametrize(
    ("lines", "selected", "verb", "slots"),
    [
        (
            ["Mrs. Ito lost her hat.", "Right, hand it to her then."],
            "nurse",
            "carry",
            {"obj": "hat", "dest": "Mrs. Ito"},
        ),
        (["The tea has gone cold. Could you warm it up?"], "patient", "warm", {"obj": "tea"}),
        (["Robot, would you mind closing the window, dear?"], "patient", "close", {"obj": "window"}),
        (["Grab me the old blue towels."], "patient", "bring", {"obj": "towel"}),
        (["Take Mr. Kimura to the lounge."], "nurse", "guide", {"agt": "Mr. Kimura", "dest": "lounge"}),
        (["Hang on, have we got any milk?"], "question", "ask_whether", {"obj": "milk"}),
        (["新聞が来てたよ。", "そうそう、じゃあそれ持ってきて。"], "patient", "bring", {"obj": "新聞"}),
        (["タオルが汚れてるから、洗っといてね。"], "nurse", "wash", {"obj": "タオル"}),
        (["ロボちゃん、窓を開けてあげてくれる？"], "patient", "open", {"obj": "窓"}),
        (["Robot, turn the light off on your way out."], "patient", "turn_off", {"obj": "light"}),
        (["Robot, turn the light on off you go."], "patient", "turn_on", {"obj": "light"}),
        (["Stop, stop!"], "system", "stop", {}),
        (["冷蔵庫に何か入ってる？"], "question", "ask_contents", {"loc": "冷蔵庫"}),
        (["おい、窓を閉めろ。"], "patient", "close", {"obj": "窓"}),
        (["ロボちゃん、お茶ちょうだい。"], "patient", "bring", {"obj": "お茶"}),
        (["ねえ、先生って何時ごろ来るんだっけ。"], "question", "ask_arrival", {"agt": "先生"}),
    ],
)
def test_an_order_is_found_inside_its_utterance(say, lines, selected, verb, slots):
    step = say(*lines)
    assert (step.selection.selected, frames(step)) == (selected, [(verb, slots)])


@pytest.mark.parametrize(
    "line",
    [
        "I'll go and get the towel myself.",
        "Whatever you do, don't open the window.",
        "She asked me to close the door.",
        "Go ahead, take your time.",
        "That's where I put the key.",
        "娘がケーキを持ってきてくれたの。",
        "窓は開けないでね。",
        "床が滑るから気をつけてね。",
        "メガネがどこにもない。",
        "電気を消して寝ました。",
    ],
)
def test_an_orders_verb_in_chat_orders_nothing(say, line):
    assert not say(line).selection.is_order


@pytest.mark.parametrize(
    ("line", "noun", "place"),
    [
        ("Pick up the cup and take it to the kitchen.", "cup", "kitchen"),
        ("コップを拾って、台所に運んで。", "コップ", "台所"),
    ],
)
def test_two_orders_in_a_row(say, line, noun, place):
    step = say(line)
    assert (step.selection.selected, step.frame.verb) == ("patient", "pick_up")
    assert step.as_json()["then"] == [{"verb": "carry", "slots": {"obj": noun, "dest": place}}]


def test_synonyms_serve_any_grammar_that_has_one_of_their_words(say):
    step = say("The compressor is too loud.", "Robot, kill it, please.", grammars="workshop")
    assert frames(step) == [("turn_off", {"obj": "compressor"})]


def test_a_clearly_heard_verb_is_not_swapped_for_the_specialists(hear):
    assert frames(hear(0.95, gen="please go to the door", patient="please close the door")) == [
        ("go", {"dest": "door"})
    ]
    assert "close" not in dict(frames(hear(0.95, gen="please paint the door", patient="please close the door")))


def test_an_unknown_noun_is_kept_if_clearly_heard_and_mended_if_not(hear):
    outputs = {"gen": "please bring me the coffin", "patient": "please bring me the coffee", "medium": "the coffee"}
    assert frames(hear(0.97, **outputs)) == [("bring", {"obj": "coffin"})]
    assert frames(hear(0.5, **outputs)) == [("bring", {"obj": "coffee"})]


def test_a_verb_that_only_the_medium_recognizer_heard_rightly(hear):
    outputs = {"gen": "could you wish the towel for me"}
    assert not hear(0.6, **outputs).frame
    assert frames(hear(0.6, **outputs, medium="wash the towel")) == [("wash", {"obj": "towel"})]


@pytest.mark.parametrize(
    ("lines", "question"),
    [
        (["There is cake and tea.", "Bring it to me."], "The cake or the tea?"),
        (["ケーキとお茶があるよ。", "それを取って。"], "ケーキですか、お茶ですか？"),
        (["I dropped my harmonica.", "Pick it up."], "Do you mean the harmonica?"),
        (["The towel is wet.", "I want to drink it."], "What do you mean?"),
        (["Mr. Kimura is asleep.", "Wake her up."], "Who do you mean?"),
    ],
)
def test_with_two_close_candidates_or_no_fit_one_it_asks(say, lines, question):
    (anaphor,) = say(*lines).as_json()["anaphors"]
    assert (anaphor["antecedent"], anaphor["question"]) == (None, question)


@pytest.mark.parametrize(
    ("lines", "antecedent"),
    [
        (["The towels are dry.", "The blanket is not.", "Put them away."], "towel"),
        (["My son is here.", "So is my daughter.", "Call him."], "son"),
        (["The doctor is late.", "Tanaka\tMr. Tanaka is my name.", "Tanaka\tCall him."], "doctor"),
    ],
    ids=["number", "gender", "the speaker"],
)
def test_a_pronoun_agrees_with_its_antecedent(say, lines, antecedent):
    assert list(say(*lines).antecedents.values()) == [antecedent]


def test_a_pronoun_in_chat_keeps_its_noun_in_mind(say):
    def distance(remark):
        return say("I had a scarf.", "What a day.", remark, "Bring it to me.").resolutions[0].candidates[0].distance

    assert (distance("My wife knitted it."), distance("My wife knits.")) == (1, 3)
