import msgspec
import pytest

from simulator.language.tokens import tokenize
from simulator.paths import bundled
from simulator.speech.grammar.lexicon import Lexicon
from simulator.speech.logs.format import Header, Utterance, Word
from simulator.speech.logs.opening import Options, open_logs
from simulator.speech.method import load_method
from simulator.speech.replay.browsing import Cursor, Survey, customer_turn
from simulator.speech.replay.paper_tables import gather_results
from simulator.speech.replay.scoring import Outcome, Tally
from simulator.speech.replay.steps import Replayer
from simulator.speech.selection.distances import align, utterance_distance, word_distance
from simulator.speech.selection.sounds import encode, hear

JULIUS = bundled("asr_logs", "julius-sample.ja.jsonl")


def sound(*phones):
    return hear({"": [Word(part, part) for part in phones]}, "ja")[""]


def replay(*turns, method="refined", language="en", grammars="care"):
    """Each turn is its recognizers' texts, with any of speaker, location and dialogue. Gives the last step."""
    meaning = Lexicon(language)
    if grammars:
        meaning = open_logs([bundled("asr_logs", "tune", f"dialogues.{language}.jsonl")], Options(grammars=grammars))[
            0
        ].meaning
    roles = {
        "gen": "generalist",
        "patient": "specialist",
        "nurse": "specialist",
        "question": "specialist",
        "request": "specialist",
        "medium": "medium",
    }
    replayer = Replayer(Header(language=language, recognizers=roles), meaning, load_method(method))
    for turn in turns:
        outputs = {
            name: tuple(Word(token.text, None, 0.9) for token in tokenize(turn[name])) for name in roles if name in turn
        }
        step = replayer.step(Utterance(id="", outputs=outputs, **{key: turn[key] for key in turn.keys() - roles}))
    return step


def order(text, specialist="patient", **setting):
    return {"gen": text, specialist: text, **setting}


def test_both_distances_on_a_worked_example():
    generalist, specialist = sound("ts u k u e", "n o", "u e", "n o"), sound("ts u k u e", "n o u e", "n o")
    assert utterance_distance(generalist, specialist) == 0
    # Two identical pairs; then no–no, ue–noue and noue–no.
    assert word_distance(generalist, specialist) == pytest.approx((0 + 0 + 0 + 0.5 + 0.5) / 5)
    assert utterance_distance(sound("m i z u"), sound("m i z u", "o")) == pytest.approx(1 / 5)
    assert align(sound("m i"), sound("n i o")) == [("m", "n", "replace"), ("i", "i", "equal"), ("", "o", "insert")]


def test_other_recognizers_phonemes_meet_ours():
    assert encode("ky_B u:_I sp t-o+q cl s U o o", "ja") == encode("ky u: o q s u o:", "ja")
    assert encode("dh ax0 K AH1 P_E", "en") == encode("DH AH K AH P", "en")
    outputs = {
        "gen": [Word("50cm")],
        "system": [Word("fifty", "f ɪ f t i"), Word("centimeters", "s ɛ n t ə m i t ɚ z")],
    }
    assert utterance_distance(*hear(outputs, "en").values()) == 0


def test_the_papers_second_rule_takes_what_the_first_leaves():
    step = replay({"gen": "the newspaper please bring", "patient": "please bring the newspaper"}, method="paper")
    assert (step.selection.rule, step.selection.selected) == ("word", "patient")


@pytest.mark.parametrize("grammars", ["care", None])
@pytest.mark.parametrize(
    ("language", "chat", "misheard"),
    [
        ("en", "there is a snack on the table", "get the snack on the table"),
        ("ja", "ベッドの下にリモコンを落とした", "ベッドの下のリモコンを取って"),
    ],
)
def test_refined_keeps_chat_that_the_paper_takes_as_an_order(language, chat, misheard, grammars):
    turn, how = {"gen": chat, "patient": misheard}, {"language": language, "grammars": grammars}
    assert replay(turn, method="paper", **how).selection.selected == "patient"
    assert replay(turn, **how).selection.selected == "gen"
    assert replay(order(misheard), **how).selection.selected == "patient"


@pytest.mark.parametrize("grammars", ["care", None])
@pytest.mark.parametrize(
    ("language", "chat", "specialist", "misheard"),
    [
        ("en", "I got the remote control on the table", "patient", "get the remote control on the table"),
        ("en", "I wanted to read the letter", "patient", "I want to read the letter"),
        ("en", "have you washed the cup", "nurse", "can you wash the cup"),
        ("en", "is the snack on the table", "patient", "get the snack on the table"),
        ("ja", "窓を開けた", "patient", "窓を開けて"),
        ("ja", "パンはまだあるよ", "question", "パンはまだある"),
        ("ja", "薬は残ってません", "question", "薬は残ってる"),
        ("ja", "木村さんが食堂にいる", "question", "木村さんはどこにいる"),
    ],
)
def test_chat_that_differs_from_an_order_only_in_its_mood(language, chat, specialist, misheard, grammars):
    how = {"language": language, "grammars": grammars}
    assert replay({"gen": chat, specialist: misheard}, **how).selection.selected == "gen"
    assert replay(order(misheard, specialist), **how).selection.selected == specialist


def test_fillers_go_even_when_cut_in_two_but_a_reports_particle_stays():
    def trimmed(*words):
        return Lexicon("ja").without_fillers(hear({"": list(map(Word, words))}, "ja")[""]).words

    assert trimmed("えー", "と", "止まっ", "て", "よ") == ("止まっ", "て")
    assert trimmed("まだ", "ある", "よ") == ("まだ", "ある", "よ")


def test_specialists_find_their_grammars_under_other_names(tmp_path):
    text = JULIUS.read_text(encoding="utf-8")
    names = {name: f"gram{number}" for number, name in enumerate(("patient", "nurse", "system", "question"))}
    for name, other in names.items():
        text = text.replace(f'"{name}"', f'"{other}"')
    (tmp_path / "renamed.jsonl").write_text(text, encoding="utf-8")
    plain, renamed = (
        [
            (names.get(step.selection.selected, step.selection.selected), step.selection.margin, step.frame)
            for step in steps
        ]
        for steps in (log.steps(load_method("refined")) for log in open_logs([JULIUS, tmp_path / "renamed.jsonl"]))
    )
    assert renamed == plain


def test_the_verb_decides_what_it_stands_for():
    turns = [{"gen": "I have some juice"}, {"gen": "The towel is wet"}, order("I want to drink it")]
    assert replay(*turns, method="paper").antecedents == {"obj": "juice"}
    step = replay(*turns)
    assert step.as_json()["frame"] == {"verb": "drink", "slots": {"obj": "juice"}}
    assert "verb" in next(one for one in step.resolutions[0].candidates if one.word == "towel").factors


def test_the_paper_takes_only_the_grammars_nouns():
    turns = [{"gen": "I have some juice"}, {"gen": "What a morning"}, order("bring it to me")]
    assert replay(*turns, method="paper").antecedents == {"obj": "juice"}


def test_a_misheard_noun_is_found_by_its_sound_or_by_the_medium_recognizer():
    assert replay({"gen": "This pointment looks old"}, order("bring it to me")).antecedents == {"obj": "ointment"}
    turns = [{"gen": "I left it there", "medium": "I left scarf there"}, order("bring it to me")]
    assert replay(*turns, method="paper").antecedents == {"obj": "scarf"}


def test_each_recognizer_that_heard_a_missing_noun_makes_it_likelier():
    def belief(**others):
        turn = replay({"gen": "My scoff is on the chair", **others}).turn
        return next(turn.witnesses.belief(one) for one in turn.overheard() if one.text == "scarf")

    specialist, medium = {"question": "where is my scarf"}, {"medium": "my scarf is on the chair"}
    assert belief() < belief(**specialist) < 0.5 < belief(**specialist, **medium)


@pytest.mark.parametrize(
    ("language", "turns", "antecedent"),
    [
        ("en", ("I want my hat", "Try looking under the bag", "bring it to me"), "hat"),
        ("ja", ("帽子がない", "カバンの中を探した", "取ってください"), "帽子"),
    ],
)
def test_a_noun_that_only_says_where_yields_to_an_earlier_one(language, turns, antecedent):
    *chat, last = turns
    step = replay(*({"gen": text} for text in chat), order(last), language=language)
    assert step.antecedents == {"obj": antecedent}


def test_a_pronoun_that_two_recognizers_heard_outvotes_the_specialists_noun():
    said = "would you replace it first"
    slip = {"gen": said, "nurse": "would you replace the cart"}
    assert replay({"gen": "The pillow is wet"}, slip | {"medium": said}).antecedents == {"obj": "pillow"}


def test_a_japanese_wish_is_no_report():
    assert not Lexicon("ja").only_reports(["飲みたいのだけど"], ["飲みたい"])
    assert Lexicon("ja").only_reports(["飲んだのだけど"], ["飲みたい"])


def test_a_zero_pronoun_and_a_new_dialogue():
    turns = [{"gen": "冷蔵庫にジュースがある", "dialogue": "a"}, order("取ってください", dialogue="a")]
    (anaphor,) = replay(*turns, language="ja").as_json()["anaphors"]
    assert (anaphor["surface"], anaphor["antecedent"]) == (None, "ジュース")
    assert replay(turns[0], order("取ってください", dialogue="b"), language="ja").antecedents == {"obj": None}


def test_without_grammars_there_is_no_frame_but_pronouns_resolve():
    step = replay({"gen": "I dropped my harmonica"}, order("pick it up"), grammars=None)
    assert (step.frame, step.antecedents) == (None, {"obj": "harmonica"})


def test_the_generalists_sentence_mends_a_specialist_that_slipped():
    step = replay({"gen": "please bring me the towel", "patient": "please bring me the tea"})
    assert (step.text, step.frame.slots) == ("please bring me the tea", {"obj": "towel"})


def test_the_agent_is_told_the_place_that_there_stands_for():
    turns = [{"gen": "A friend lives in Koenji"}, order("I'd like to live there", "request")]
    assert customer_turn(replay(*turns, grammars="realestate")) == "I'd like to live in Koenji"


@pytest.mark.parametrize("method", ["paper", "refined"])
def test_results_do_not_depend_on_truth_ids_or_audio_names(method):
    (opened,) = open_logs([JULIUS])
    blind = opened.replayer(load_method(method))
    for step in opened.steps(load_method(method)):
        stripped = msgspec.structs.replace(step.utterance, id="x", audio=None, truth=None)
        assert blind.step(stripped).as_json() == step.as_json() | {"id": "x"}


def test_f_is_a_macro_mean_and_an_undetected_anaphor_is_wrong():
    tally = Tally.of(
        [Outcome("nurse", "nurse", 1, 1), Outcome("nurse", "chat", 1), Outcome("chat", "chat", spurious=1)]
    )
    tally.outcomes[Outcome(None, "nurse")] += 1
    assert (tally.selection_f, tally.anaphora_accuracy, tally.spurious) == (pytest.approx(2 / 3), 0.5, 1)


@pytest.mark.parametrize("method", ["paper", "refined"])
def test_the_sweep_equals_replaying_at_that_threshold(method):
    logs = open_logs([JULIUS])
    sweep = gather_results(logs, Options(), lambda *_: None).runs[method].sweep()
    for threshold in (0.1, 0.4, 0.7):
        again = gather_results(logs, Options(method, {"threshold": threshold}), lambda *_: None)
        assert sweep[threshold] == again.runs[method].selection_f
    assert sweep[0.1] != sweep[0.7]


def test_a_jump_gives_the_same_step_as_playing_up_to_it():
    (opened,) = open_logs([bundled("asr_logs", "tune", "dialogues.en.jsonl")])
    method = load_method("refined")
    played, cursor, survey = (
        [step.as_json() for step in opened.steps(method)],
        Cursor(opened, method),
        Survey(opened, method),
    )
    assert all(cursor.at(index).as_json() == played[index] for index in (200, 6, 5, 7, 259, 100))
    list(survey.run())
    assert survey.up_to(6).anaphors == 3
    assert survey.outcomes[survey.error_after(0)].is_error
