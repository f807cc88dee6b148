import re

import pytest

from simulator.errors import UserError
from simulator.speech.grammar.julian import choose_grammars, find_grammars, read_grammar, read_grammars

VOCA = "% NS_B\n<s> silB\n% NS_E\n</s> silE\n% OBJ\n水 m i z u\nお茶 o ch a\n% WO\nを o\n% GET\n取って t o q t e\n"
RULES = "# orders\nS : NS_B OBJ WO GET NS_E\nS:NS_B GET NS_E  # with a zero pronoun\n"


@pytest.fixture
def read(tmp_path):
    def write_and_read(rules=RULES, voca=VOCA, encoding="utf-8", newline="\n"):
        (tmp_path / "g.grammar").write_text(rules, encoding=encoding, newline=newline)
        (tmp_path / "g.voca").write_text(voca, encoding=encoding, newline=newline)
        return read_grammar(tmp_path / "g.grammar")

    return write_and_read


def categories(grammar, words):
    matches = grammar.parse(words.split())
    return matches and " ".join(match.entry.category for match in matches)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932", "euc_jp"])
def test_a_sentence_gets_its_categories_however_the_files_were_saved(read, encoding):
    grammar = read(encoding=encoding, newline="\r\n")
    assert categories(grammar, "お茶 を 取って") == "OBJ WO GET"
    assert categories(grammar, "取って") == "GET"
    assert categories(grammar, "お茶 を") is None


def test_a_word_may_cover_several_of_an_output(read):
    spans = [(match.entry.text, match.start, match.end) for match in read().parse(["お", "茶", "を", "取っ", "て"])]
    assert spans == [("お茶", 0, 2), ("を", 2, 3), ("取って", 3, 5)]


@pytest.mark.parametrize("rule", ["LIST : LIST OBJ", "LIST : OBJ LIST"])
def test_recursion_at_either_edge_is_a_loop(read, rule):
    grammar = read(f"S : NS_B LIST GET NS_E\nLIST : OBJ\n{rule}\n")
    assert categories(grammar, "水 お茶 水 取って") == "OBJ OBJ OBJ GET"
    assert categories(grammar, "取って") is None


@pytest.mark.parametrize(
    ("rules", "voca", "message"),
    [
        ("S : NS_B GET NS_E\nS : NS_B DRINK NS_E", VOCA, "g.grammar:2: DRINK has no rule and no words"),
        ("\nS NS_B GET NS_E", VOCA, "g.grammar:2: not a rule"),
        ("# T : GET", VOCA, "g.grammar:1: no rules"),
        ("S : GET\nS : OBJ S WO", VOCA, "g.grammar:2: S recurs in the middle"),
        ("S : S GET", VOCA, "g.grammar:1: no sentence can end"),
        ("S : GET\nGET : OBJ", VOCA, "g.grammar:2: GET is also a category"),
        (RULES, "\nmizu m i z u\n" + VOCA, "g.voca:2: a word before any category"),
        (RULES, "%\n" + VOCA, "g.voca:1: a category needs one name"),
        ("S : A0\nA30 : GET\n" + "".join(f"A{n} : A{n + 1} A{n + 1}\n" for n in range(30)), VOCA, "Split the grammar"),
    ],
)
def test_a_mistake_names_its_file_and_line(read, rules, voca, message):
    with pytest.raises(UserError, match=re.escape(message)):
        read(rules, voca)


def test_missing_files_are_named(tmp_path):
    with pytest.raises(UserError, match=r"no \.grammar file"):
        read_grammars(tmp_path)
    (tmp_path / "g.grammar").write_text(RULES, encoding="utf-8")
    with pytest.raises(UserError, match=r"Put g\.voca beside it"):
        read_grammars(tmp_path)


def test_a_header_names_only_bundled_folders():
    assert find_grammars("care", "ja").parts[-2:] == ("care", "ja")
    assert find_grammars("../grammars/care", "ja") is None
    with pytest.raises(UserError, match=r"care, .*realestate"):
        choose_grammars("nowhere", "en")


@pytest.mark.parametrize("language", ["en", "ja"])
def test_the_care_grammars_are_about_the_papers_size(language):
    grammars = read_grammars(find_grammars("care", language))
    assert list(grammars) == ["nurse", "patient", "question", "system"]
    for grammar in grammars.values():
        assert 160 <= len({entry.text for entry in grammar.vocabulary.entries}) <= 220
        assert 90 <= sum(rule.symbol == "S" for rule in grammar.rules) <= 160
        assert 40 <= len(grammar.vocabulary.categories) <= 70


def test_without_s_the_first_rule_is_the_start(read):
    assert read("TOP : NS_B REST NS_E\nREST : W W", "% NS_B\n<s> silB\n% NS_E\n</s> silE\n% W\nはい").parse(
        ["はい"] * 2
    )


def test_a_category_that_holds_a_pause_may_be_skipped_or_said(read):
    grammar = read("S : W F W", "% W\nはい h a i\n% F\n<sp> sp\nえー e:")
    assert grammar.parse(["はい", "はい"]) and grammar.parse(["はい", "えー", "はい"])
    assert not grammar.parse(["はい"])
