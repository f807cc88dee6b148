import re
import shutil
from functools import cache

import pytest

from simulator.errors import UserError
from simulator.paths import bundled
from simulator.speech.grammar.frames import read_frames
from simulator.speech.grammar.julian import find_grammars, read_grammars
from simulator.speech.resolution.keywords import Keywords


@cache
def frames(language, name="care"):
    folder = find_grammars(name, language)
    return read_frames(folder, read_grammars(folder))


@pytest.mark.parametrize(
    ("language", "recognizer", "words", "verb", "slots", "anaphors"),
    [
        ("en", "patient", "get the remote control on the bed", "bring", {"obj": "remote control", "loc": "bed"}, {}),
        ("en", "patient", "turn it off", "turn_off", {}, {"obj": "it"}),
        ("en", "nurse", "carry it to Mr. Kimura", "carry", {"dest": "Mr. Kimura"}, {"obj": "it"}),
        ("en", "nurse", "take them there", "carry", {}, {"obj": "them", "dest": "there"}),
        ("en", "system", "move left by ten steps", "move", {"direction": "left", "amount": "ten steps"}, {}),
        ("en", "patient", "um just warm the old soup", "warm", {"obj": "soup"}, {}),
        ("ja", "patient", "それ を 飲みたい", "drink", {}, {"obj": "それ"}),
        ("ja", "patient", "取って くれる", "bring", {}, {"obj": None}),
        ("ja", "nurse", "棚 の 上 に 置いて", "put", {"dest": "棚", "position": "上"}, {"obj": None}),
        ("ja", "nurse", "木村さん に 薬 を 渡して", "carry", {"dest": "木村さん", "obj": "薬"}, {}),
        ("ja", "question", "どこにいる", "ask_where_person", {}, {"agt": None}),
    ],
)
def test_a_specialists_words_become_a_frame(language, recognizer, words, verb, slots, anaphors):
    frame = frames(language).frame(recognizer, words.split())
    assert (frame.verb, frame.slots) == (verb, slots)
    assert {anaphor.slot: anaphor.surface for anaphor in frame.anaphors} == anaphors


def test_life_facts_have_frames():
    assert frames("en", "realestate").frame("request", ["I", "will", "live", "alone"]).slots == {"household": "alone"}
    assert frames("ja", "realestate").frame("request", ["犬", "を", "飼っています"]).slots == {"owned": "犬"}


def test_what_a_verb_takes():
    takes = frames("ja").takes
    assert [takes("drink", "obj", noun) for noun in ("ジュース", "薬", "新聞", "宇宙")] == [True, True, False, None]
    assert takes("stop", "obj", "ジュース") is None


def test_what_a_pronoun_never_stands_for():
    (it,) = frames("en").frame("patient", ["get", "it"]).anaphors
    assert [frames("en").forbids(it, noun) for noun in ("tea", "glasses", "moon")] == [False, True, False]


def found(keywords):
    return [(keyword.text, keyword.role, keyword.marker) for keyword in keywords]


def test_the_generalists_keywords_take_the_grammars_spelling():
    keywords = Keywords("ja", frames("ja")).of_generalist(["冷蔵", "庫", "の", "上", "に", "眼鏡", "と", "花束", "が"])
    assert found(keywords) == [("冷蔵庫", "loc", "に"), ("メガネ", "obj", "と"), ("花束", "obj", "が")]


def test_surface_rules_need_no_grammars():
    words = ["Mr", "Smith", "left", "a", "parcel", "in", "the", "lobby"]
    assert found(Keywords("en", None).of_generalist(words)) == [
        ("Mr Smith", "agt", ""),
        ("parcel", "obj", ""),
        ("lobby", "loc", "in"),
    ]
    assert found(Keywords("ja", None).of_generalist(["高橋", "さん", "が", "今日", "来る"])) == [
        ("高橋さん", "agt", "が")
    ]


def test_the_medium_recognizers_keywords_are_its_nouns():
    keywords = Keywords("en", frames("en")).of_medium(["stop", "remote", "control", "it", "under", "bed"])
    assert found(keywords) == [("remote control", "obj", ""), ("bed", "loc", "under")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('language = "en"\n[verbs]\n[roles]\nobj = ["DRNK_N"]', "frames.toml:4: DRNK_N is no class"),
        ('language = "en"\n[roles\n', "line 2"),
        ('language = "en"\n[roles]\n[verbs.eat]\nwords = ["eat"]\nneeds = []', "unknown field `needs`"),
    ],
)
def test_mistakes_in_frames_toml_are_placed(tmp_path, text, message):
    (tmp_path / "frames.toml").write_text(text, encoding="utf-8")
    with pytest.raises(UserError, match=re.escape(message)):
        read_frames(tmp_path, frames("en").grammars)


def test_a_folder_may_have_no_frames(tmp_path):
    shutil.copytree(bundled("grammars", "care", "en"), tmp_path / "own", ignore=shutil.ignore_patterns("*.toml"))
    assert read_frames(tmp_path / "own", read_grammars(tmp_path / "own")) is None
