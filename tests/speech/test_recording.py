import json
import math
import re
import shutil

import numpy as np
import pytest
import soundfile

from simulator.cli.main import main
from simulator.errors import UserError
from simulator.speech.grammar.automaton import Rule
from simulator.speech.grammar.frames import read_frames
from simulator.speech.grammar.julian import Entry, Grammar, find_grammars, read_grammars
from simulator.speech.logs.format import Truth
from simulator.speech.logs.opening import open_logs
from simulator.speech.recording import lattice
from simulator.speech.recording.audio import RATE, add_noise
from simulator.speech.recording.constraint import START, Constraint
from simulator.speech.recording.medium import derive_medium
from simulator.speech.recording.script import read_takes
from simulator.speech.recording.voices import VOICES

QUICK = ["--model", "openai/whisper-tiny", "--noise", "40", "--window", "30", "--threads", "1", "--json"]


def write(path, text, encoding="utf-8"):
    path.write_text(text, encoding=encoding)
    return path


def read(log):
    return [json.loads(line) for line in log.read_text(encoding="utf-8").splitlines()]


def said(output):
    return [word["word"] for word in output]


def test_a_script_is_recorded_for_real_and_resumes(tmp_path, capsys):
    script = write(
        tmp_path / "s.tsv", "transcript\tclass\n窓を開けてください。\tpatient\nありがとうございます。\tchat\n"
    )
    log = tmp_path / "s.jsonl"
    command = ["record", str(script), "--into", str(log), *QUICK]
    assert main(command) == 0
    header, order, chat = read(log)
    assert list(header["recognizers"]) == ["gen", "nurse", "patient", "question", "system", "medium"]
    assert "whisper-tiny" in header["source"] and "synthesised" in header["source"]
    assert said(order["outputs"]["patient"]) == ["窓", "を", "開けて", "ください"]
    assert order["outputs"]["patient"][0]["phones"] == "m a d o"
    least_sure = {name: min(word["confidence"] for word in order["outputs"][name]) for name in ("patient", "system")}
    assert least_sure["system"] < least_sure["patient"]
    assert said(chat["outputs"]["gen"])[0] == "ありがとう"
    assert chat["truth"]["recognizer"] == "gen"

    whole = log.read_bytes()
    log.write_bytes(whole[:-40])
    assert main(command) == 0
    assert json.loads(capsys.readouterr().out.splitlines()[-1]) == {"log": str(log), "recorded": 1, "kept": 1}
    assert log.read_bytes() == whole

    assert main([*command, "--noise", "5"]) == 2
    assert "other settings" in capsys.readouterr().err
    write(script, "窓を閉めて。\n")
    assert main(command) == 2
    assert "s-001 has changed" in capsys.readouterr().err
    assert log.read_bytes() == whole


def test_a_log_finds_its_own_grammars_from_anywhere(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(find_grammars("julius-sample", "ja"), tmp_path / "a" / "mine").parent)
    script = write(tmp_path / "s.txt", "止まって。")
    assert main(["record", str(script), "--into", "../s.jsonl", "--grammars", "mine", *QUICK]) == 0
    monkeypatch.chdir(tmp_path)
    assert open_logs([tmp_path / "s.jsonl"])[0].meaning.frames
    (tmp_path / "a" / "mine").rename(tmp_path / "mine")
    assert open_logs([tmp_path / "s.jsonl"])[0].meaning.frames


def test_an_english_wav_file_is_recorded_for_real(tmp_path):
    speech = add_noise(VOICES["en"][0].say("Please bring me the remote control.", threads=1), 40, seed=0)
    soundfile.write(tmp_path / "one.wav", np.repeat(np.c_[speech, speech], 3, axis=0), 3 * RATE)
    assert main(["record", str(tmp_path), "--language", "en", "--into", str(tmp_path / "log"), *QUICK]) == 0
    _, utterance = read(tmp_path / "log")
    assert (utterance["id"], "truth" in utterance) == ("one", False)
    for name in ("gen", "patient", "medium"):
        assert said(utterance["outputs"][name])[-2:] == ["remote", "control"]
    assert utterance["outputs"]["patient"][-1]["phones"] == "K AH N T R OW L"


@pytest.mark.parametrize(
    ("name", "text", "options", "message"),
    [
        ("a.wav", "not audio", ["--language", "en"], "a.wav: not audio"),
        ("a.wav", "not audio", [], "Add --language"),
        ("a.tsv", "transcript\tclass\nStop\trobot", [], "a.tsv:2: no grammar is named robot"),
        ("a.txt", "Stop", ["--noise", "loud"], "--noise"),
        ("a.txt", "Stop", [], "not a log that can be resumed"),
    ],
)
def test_mistakes_are_refused_and_other_files_left_alone(tmp_path, capsys, name, text, options, message):
    notes = write(tmp_path / "notes", "my notes\n")
    assert main(["record", str(write(tmp_path / name, text)), "--into", str(notes), *options]) == 2
    assert message in capsys.readouterr().err
    assert notes.read_text(encoding="utf-8") == "my notes\n"


@pytest.mark.parametrize(("delimiter", "encoding"), [("\t", "utf-16"), (",", "cp932"), (";", "utf-8-sig")])
def test_a_script_may_come_from_a_spreadsheet(tmp_path, delimiter, encoding):
    rows = [
        ["Ward 3"],
        [],
        ["Speaker", "Transcript", "antecedents"],
        ["木村", "それを取って", '"obj=水; loc=机"'],
        ["", ""],
    ]
    (take,) = read_takes([write(tmp_path / "ward.csv", "\n".join(map(delimiter.join, rows)), encoding)])
    assert (take.id, take.speaker) == ("ward-001", "木村")
    assert take.truth == Truth("それを取って", antecedents={"obj": "水", "loc": "机"})


def test_a_script_may_be_plain_sentences(tmp_path):
    takes = read_takes([write(tmp_path / "a.txt", "# greetings\nHello, robot.\n\nStop.\n")])
    assert [take.text for take in takes] == ["Hello, robot.", "Stop."]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "a.tsv: nothing to record or replay"),
        ("Stop\tsystem", "a.tsv:1: a table needs a header"),
        ("Stop\n" + "la " * 100, "a.tsv:2: a transcript needs words"),
        ("id,transcript\n1,Stop\n1,Go", "a.tsv:3: the id 1 is already"),
        ('transcript\n"Robot,\nstop"', "a.tsv:2: a quoted cell does not end"),
        ("id,transcript\n1,Robot, stop", "a.tsv:2: more cells than the header"),
        ("transcript,antecedents\nGet it,juice", "a.tsv:2: cannot read the antecedent juice"),
    ],
)
def test_a_mistake_in_a_script_names_its_line(tmp_path, text, message):
    with pytest.raises(UserError, match=re.escape(message)):
        read_takes([write(tmp_path / "a.tsv", text)])


def test_noise_has_the_level_asked_for():
    mixed = add_noise(np.sin(np.arange(5 * RATE, dtype=np.float32)), 20, seed=1)
    assert 20 * math.log10(mixed[RATE:-RATE].std() / mixed[: RATE // 4].std()) == pytest.approx(20, abs=1)


def test_tokens_may_split_a_character_or_span_words():
    grammar = Grammar("g", [Rule("S", ("N", "P"), "")], [Entry("水", "N", ""), Entry("を", "P", "")])
    water, marker = "水".encode(), "を".encode()
    pieces = [water[:1], water[1:], water + marker, marker, "。".encode()]
    beginnings = frozenset(piece[:length] for piece in pieces for length in range(1, 7))
    constraint = Constraint(grammar, {piece: token for token, piece in enumerate(pieces)}, beginnings)
    first = constraint.moves(START)
    assert {token: constraint.is_complete(state) for token, state in first.items()} == {0: False, 2: True}
    assert list(constraint.moves(first[0])) == [1]
    assert list(constraint.moves(first[2])) == [4]


def test_rival_words_share_the_posterior():
    nodes = [(0, "!NULL"), (0.1, "table"), (0.1, "cable"), (0.9, "!SENT_END")]
    links = [(0, 1, 0), (0, 2, 0), (1, 3, 0), (2, 3, -20 * math.log(3))]
    lines = [f"I={number} t={time} W={word}" for number, (time, word) in enumerate(nodes)]
    lines += [f"J={number} S={start} E={end} a={score}" for number, (start, end, score) in enumerate(links)]
    arcs = lattice.read_arcs("\n".join(["start=0", "end=3", *lines]))
    assert [lattice.confidence(arcs, word, 0.5) for word in ("table", "cable")] == pytest.approx([0.75, 0.25])


def test_the_medium_grammar_has_every_word_in_looser_patterns():
    folder = find_grammars("care", "ja")
    grammars = read_grammars(folder)
    frames = read_frames(folder, grammars)
    medium = derive_medium(grammars.values(), frames)
    assert {entry.text for entry in medium.vocabulary.entries} == {entry.text for entry in frames.vocabulary.entries}
    words = ["カルテ", "が", "冷蔵庫", "に", "飲みたい"]
    assert [match.entry.category for match in medium.parse(words)] == ["N", "PP", "N", "PP", "V"]
    assert not any(grammar.parse(words) for grammar in grammars.values())
