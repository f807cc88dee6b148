import json
from collections import Counter

import pytest

from simulator.conditions import Span
from simulator.errors import UserError
from simulator.training.corpus.loading import BUNDLED, development_split, load_split, read_file

LINES = [
    'plain\tWho is it for?\tJust "me", as I [[live alone|~floor_plan=1,~floor_area]].\tsecurity',
    "plain\t\t[[うさぎを飼って|~rental_conditions=pets]]います。来月には引っ越したいと思っています。",
    "act\t\tありがとうございました\t\tact=thanks",
]
FROM_A_SPREADSHEET = [
    "tag\tagent\tcustomer\tmay\textras\t\t",
    'plain\tWho is it for?\t"Just ""me"", as I [[live alone|~floor_plan=1,~floor_area]]."\tsecurity\t\t\t',
    "\t\t\t\t\t\t",
    LINES[1] + "\t\t\t\t",
    LINES[2] + "\t\t",
]


def write(path, lines, encoding="utf-8", newline="\n"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes((newline.join(lines) + newline).encode(encoding))
    return path


def batches(examples):
    return {example.batch for example in examples}


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp932", "\r")])
def test_a_spreadsheets_file_reads_as_a_clean_one(tmp_path, encoding, newline):
    clean = list(read_file(write(tmp_path / "clean.tsv", LINES), "b"))
    assert clean[0].marks[0].evidence == (Span("customer", 16, 26, "live alone"),)
    assert list(read_file(write(tmp_path / "saved.tsv", FROM_A_SPREADSHEET, encoding, newline), "b")) == clean


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("plain,,I live alone", "tab-separated"),
        ("plain\t\tI [[live alone|~floor_plan", "mark is broken"),
        ("I [[bake|~kitchen]]\t\tplain", "in that order"),
        ("plain\t\t" + "a" * 4001, "4,000 characters"),
    ],
    ids=["commas", "mark", "order", "long"],
)
def test_a_bad_line_is_named(tmp_path, line, cause):
    with pytest.raises(UserError, match=f"bad.tsv, line 3: .*{cause}"):
        load_split([write(tmp_path / "bad.tsv", ["# a comment", LINES[0], line])])


def test_offsets_follow_their_utterances_when_these_are_joined(tmp_path):
    said = [("user", "🐕はい。"), ("system", "はい。"), ("system", "奥様と？"), ("user", "妻と二人です")]
    evidence = [{"utterance": 2, "start": 0, "end": 3}, {"start": 0, "end": 4}]
    line = {
        "dialogue": 7,
        "utterances": [{"speaker": speaker, "text": text} for speaker, text in said],
        "labels": [{"field": "間取り", "value": 1, "evidence": evidence}],
    }
    (example,) = read_file(write(tmp_path / "d.jsonl", [json.dumps(line)]), "d.jsonl")
    assert (example.chunk.customer, example.batch) == ("🐕はい。 妻と二人です", "dialogue 7")
    assert example.marks[0].evidence == (Span("agent", 4, 7, "奥様と"), Span("customer", 5, 9, "妻と二人"))
    assert (example.marks[0].mode, example.marks[0].value) == ("implicit", "1")


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"tags": []}, "missing required field `labels`"),
        ({"labels": [{"field": "f", "evidence": [{"start": 2, "end": 9}]}]}, "does not fit"),
        ({"labels": [{"field": "f", "evidence": [{"start": 0, "end": 1, "text": "dog"}]}]}, "is 'a', not 'dog'"),
        ({"labels": [{"field": "f", "evidence": [{"start": 0, "end": 1, "utterance": 2}]}]}, "no utterance"),
    ],
)
def test_a_bad_record_is_named(tmp_path, changes, cause):
    with pytest.raises(UserError, match=f"d.jsonl, line 1: .*{cause}"):
        load_split([write(tmp_path / "d.jsonl", [json.dumps({"customer": "a dog", **changes})])])


def test_the_bundled_split_is_the_listed_one_and_added_lines_are_learnt(tmp_path):
    train, test = load_split([BUNDLED, write(tmp_path / "mine.tsv", LINES)], seed=5)
    assert {"en/lives-05.tsv", "ja/wishes-05.tsv", "en/selves-06.tsv", "ja/acts-06.tsv"} <= batches(test)
    assert {"en/lives-06.tsv", "en/selves-05.tsv", "ja/acts-05.tsv", "mine.tsv"} <= batches(train)
    assert not batches(train) & batches(test)


def test_dialogues_split_nine_to_one_by_profile_and_seed(dialogues):
    train, test = load_split([dialogues], seed=1)
    assert (len(batches(train)), len(batches(test))) == (36, 4)
    assert Counter(example.profile for example in test) == {"p0": 12, "p1": 12}
    assert load_split([dialogues], seed=1).test == test != load_split([dialogues], seed=2).test


def test_batch_names_hold_no_more_of_the_path_than_tells_them_apart(tmp_path):
    for name in ("a/lines.tsv", "b/lines.tsv", "b/more.tsv", "b/.hidden.tsv"):
        write(tmp_path / name, LINES)
    train, test = load_split([tmp_path, tmp_path / "b" / "more.tsv"])
    assert batches(train + test) == {"a/lines.tsv", "b/lines.tsv", "more.tsv"}
    assert (len(train), len(test)) == (6, 3)


def test_a_lone_file_still_has_a_test_split(tmp_path):
    train, test = load_split([write(tmp_path / "one.tsv", LINES * 10)])
    assert (len(train), len(test)) == (27, 3)


def test_the_papers_protocol_keeps_implicit_chunks_only(tmp_path):
    mixed = "mixed\t\t[[Under 90k|!rent=90000]], and I [[bake|~kitchen]]."
    path = write(tmp_path / "one.tsv", [mixed, "explicit\t\t[[Under 90k|!rent=90000]]", LINES[2], "none\t\tI'm tall."])
    train, test = load_split([path], protocol="paper")
    (example,) = train + test
    assert [mark.field for mark in example.marks] == ["kitchen"]
    assert "rent" in example.may


def test_the_development_set_is_200_chunks_of_surrounding_facilities(tmp_path):
    lines = ["plain\t\tI [[jog|~surrounding_facilities]]"] * 1100 + [LINES[0]] * 1200
    field, (rest, development) = development_split(list(read_file(write(tmp_path / "a.tsv", lines), "a")), seed=0)
    assert (field, len(rest), len(development)) == ("surrounding_facilities", 2100, 200)
    assert {example.chunk.customer for example in development} == {"I jog"}
