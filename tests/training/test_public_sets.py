"""The public sets' formats, with lines of our own."""

import json

import pytest

from simulator.errors import UserError
from simulator.training.corpus.loading import BUNDLED, load_split, read_file

CIRCA = """id\tcontext\tquestion-X\tcanquestion-X\tanswer-Y\tjudgements\tgoldstandard1\tgoldstandard2
0\tX asks about food.\tIs soup fine?\tSoup is fine.\t"Warming, on a day like this.\tYes\tYes\tYes
1\tX asks about food.\tIs soup fine?\tSoup is fine.\tAsk me later.\tNA\tNA\tOther
2\tY has just told X that he/she is thinking of buying a flat in New York.\tIs it big?\tIt is big.\tTiny.\tNo\tNo\tNo
"""


def read(tmp_path, name, text):
    (tmp_path / name).write_text(text, encoding="utf-8")
    return list(read_file(tmp_path / name, name))


def test_circa_gives_answers_but_not_from_the_scenario_that_is_tested_on(tmp_path):
    [example] = read(tmp_path, "circa.tsv", CIRCA)
    assert (example.chunk.customer, example.answer, example.covers) == (
        '"Warming, on a day like this.',
        "yes",
        {"answer"},
    )


def test_the_accommodation_corpus_gives_answers_but_not_its_neither(tmp_path):
    utterances = [{"name": "agent", "text": "朝食は付けますか?"}, {"name": "user", "text": "朝は食べません。"}]
    records = [
        {"docid": {"id": "asdc.sup.yn_multi.1"}, "meta": {"instruction": kind}, "utterances": utterances}
        for kind in ("NO", "NYNN")
    ]
    assert [example.answer for example in read(tmp_path, "yn.jsonl", "\n".join(map(json.dumps, records)))] == ["no"]


def test_schema_guided_dialogues_give_acts_and_fields_without_spans(tmp_path):
    def turn(speaker, utterance, *actions):
        actions = [{"act": act, "slot": slot, "values": []} for act, slot in actions]
        return {"speaker": speaker, "utterance": utterance, "frames": [{"service": "Homes_1", "actions": actions}]}

    turns = [turn("SYSTEM", "Here is one. Any good?"), turn("USER", "Are newts allowed?", ("REQUEST", "pets_allowed"))]
    [example] = read(tmp_path, "sgd.json", json.dumps([{"dialogue_id": "1", "turns": turns}], indent=2))
    assert (example.chunk.agent, example.act, example.marks[0].field) == ("Any good?", "ask", "rental_conditions")
    assert "answer" not in example.covers
    with pytest.raises(UserError, match="damaged"):
        read(tmp_path, "cut.json", '[{"dialogue_id": "1", "tur')


def test_a_public_set_is_never_held_out(tmp_path):
    read(tmp_path, "circa.tsv", CIRCA)
    with_it, without = load_split([BUNDLED, tmp_path / "circa.tsv"]), load_split()
    assert (len(with_it.train), with_it.test) == (len(without.train) + 1, without.test)
