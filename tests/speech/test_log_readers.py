import json
import re
import unicodedata
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from simulator.errors import UserError
from simulator.paths import bundled
from simulator.speech.logs.format import Utterance, Word
from simulator.speech.logs.opening import open_logs
from simulator.speech.logs.readers.common import Damage
from simulator.speech.logs.readers.files import read_logs
from simulator.speech.method import load_method

SAMPLE = bundled("asr_logs", "julius-sample.stdout.log")
NATIVE = bundled("asr_logs", "julius-sample.ja.jsonl")
MODULE = """<INPUT STATUS="STARTREC" TIME="1"/>
.
<RECOGOUT ID="SR01" NAME="dictate">
  <SHYPO RANK="1" SCORE="-1.0">
    <WHYPO WORD="[s]" CLASSID="<s>" PHONE="sp_S" CM="0.9"/>
    <WHYPO WORD="急" CLASSID="急+名詞"
       PHONE="ky_B u:_E" CM="0.25"/>
    <WHYPO WORD="。" CLASSID="&lt;/s&gt;" PHONE="silE" CM="1.000"/>
  </SHYPO>
  <SHYPO RANK="2" SCORE="-2.0">
    <WHYPO WORD="九" CLASSID="九" PHONE="ky u:" CM="0.1"/>
  </SHYPO>
</RECOGOUT>
.
<RECOGFAIL ID="SR02" NAME="orders"/>
.
"""
MICROPHONE = """<<< please speak >>>\rpass1_best: <s> 水\rpass1_best: <s> 水 を </s>
sentence1: <s> 水 を </s>
wseq1: 0 2 3 1
=== begin forced alignment ===
[   0   12]  -21.0  0	[<s>]
=== end forced alignment ===
sentence2: <s> 本 を </s>
<input rejected by short input>
sentence1: <s> 本 </s>
"""
CTM = ";; a comment\nu1 1 0.5 0.2 it 0.5\nu1 1 0.1 0.3 bring 1.2\nu1 1 0.7 0.1 <sil> 1\nu2 1 0.1 0.3 stop(2)\n"


def write(folder, name, content, encoding="utf-8"):
    path = folder / name
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(content.encode(encoding) if isinstance(content, str) else content)
    return path


def whisper(text):
    words = [{"word": f" {word}", "probability": 0.5} for word in text.split()]
    return json.dumps({"text": text, "segments": [{"id": 0, "text": text, "words": words}]})


def heard(log):
    return {
        entry.id: {name: output and " ".join(word.word for word in output) for name, output in entry.outputs.items()}
        for entry in log.entries
        if isinstance(entry, Utterance)
    }


def damage(log):
    return [entry.message for entry in log.entries if isinstance(entry, Damage)]


def without_stops(utterance):
    outputs = utterance.outputs.items()
    return {name: words and [(word.word, word.phones, word.confidence) for word in words] for name, words in outputs}


def test_julius_output_gives_roles_words_phonemes_and_confidences():
    (log,) = read_logs([SAMPLE])
    assert (log.header.language, len(log.entries)) == ("ja", 30)
    assert (log.header.named("generalist"), log.header.named("medium")) == (["gen"], ["medium"])
    assert log.entries[0].outputs["gen"][0] == Word("机", "ts u k u e", 0.77)
    assert heard(log)["clean_03_chat"]["gen"] == "ありがとう"
    assert log.entries[3].outputs["nurse"] is None
    native = read_logs([NATIVE])[0]
    assert [without_stops(entry) for entry in log.entries] == [without_stops(entry) for entry in native.entries]


@pytest.mark.parametrize("encoding", ["cp932", "euc_jp", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("source", [SAMPLE, NATIVE])
def test_any_encoding_and_line_end_reads_the_same(tmp_path, source, encoding):
    path = write(tmp_path, "saved.log", source.read_text(encoding="utf-8").replace("\n", "\r\n"), encoding)
    assert list(read_logs([path])[0].entries) == list(read_logs([source])[0].entries)


def test_outfiles_are_one_utterance_each_in_counting_order(tmp_path):
    for name, word in (("u10", "本"), ("u2", "水")):
        write(tmp_path, f"{name}.out", f"[#1 gen]\nsentence1:  {word} 。\n[#2 nurse]\n<search failed>\n", "cp932")
    assert list(heard(read_logs([tmp_path])[0]).items()) == [
        ("u2", {"gen": "水", "nurse": None}),
        ("u10", {"gen": "本", "nurse": None}),
    ]


def test_a_microphone_with_progress_n_best_and_rejection(tmp_path):
    (log,) = read_logs([write(tmp_path, "patient.log", MICROPHONE)])
    assert heard(log) == {"u1": {"patient": "水 を"}, "u2": {"patient": None}, "u3": {"patient": "本"}}


def test_multigramout_gives_a_recognizer_for_each_grammar(tmp_path):
    text = """STAT: Gram #0 question registered
STAT: Gram #1 nurse registered
STAT: composing recognizer instance SR00 _default (AM00 _default, LM00 _default)
Stat: adin_file: input speechfile: C:\\wav\\a.wav
sentence1: <s> 運んで </s>
grammar1: 1
sentence2: <s> どこ </s>
grammar2: 0
Stat: adin_file: input speechfile: C:\\wav\\b.wav
sentence1: <s> いつ </s>
grammar1: 0
"""
    (log,) = read_logs([write(tmp_path, "all.log", "STAT: *** loading LM00 _default\n" + text)])
    assert heard(log) == {"a": {"nurse": "運んで", "question": "どこ"}, "b": {"nurse": None, "question": "いつ"}}


def test_module_mode_unescaped_and_wrapped(tmp_path):
    (log,) = read_logs([write(tmp_path, "module.xml", MODULE * 2)])
    assert log.header.recognizers == {"dictate": "generalist", "orders": "specialist"}
    assert [entry.outputs for entry in log.entries] == [
        {"dictate": (Word("急", "ky_B u:_E", 0.25, "."),), "orders": None}
    ] * 2


def test_one_ctm_for_each_recognizer_meets_whisper_by_id(tmp_path):
    files = [write(tmp_path, "patient.ctm", CTM), write(tmp_path, "whisper/u1.json", whisper("Bring it, 50cm."))]
    (log,) = read_logs(files)
    assert log.header.recognizers == {"patient": "specialist", "whisper": "generalist"}
    assert heard(log) == {
        "u1": {"patient": "bring it", "whisper": "Bring it 50cm"},
        "u2": {"patient": "stop", "whisper": None},
    }
    assert [word.confidence for word in log.entries[0].outputs["patient"]] == [1.0, 0.5]


def test_one_ctm_names_all_recognizers_in_its_channel_column(tmp_path):
    (log,) = read_logs([write(tmp_path, "all.ctm", "a gen 0 1 hello\na nurse 0 1 carry\n")])
    assert heard(log) == {"a": {"gen": "hello", "nurse": "carry"}}


def test_vosk_results_go_by_position_and_alternatives_have_no_confidence(tmp_path):
    results = [
        {"partial": "br"},
        {"result": [{"word": "bring", "conf": 0.9}], "text": "bring"},
        {"alternatives": [{"confidence": 312.4, "result": [{"word": "halt"}], "text": "halt"}]},
    ]
    vosk = write(tmp_path, "x.json", "\n".join(json.dumps(result, indent=2) for result in results))
    (log,) = read_logs([Path(f"free={vosk}"), write(tmp_path, "patient.ctm", CTM)], {"generalist": "free"})
    assert [entry.outputs["free"] for entry in log.entries] == [(Word("bring", None, 0.9),), (Word("halt"),)]
    assert list(heard(log)) == ["u1", "u2"]


def test_japanese_whisper_tokens_become_words(tmp_path):
    words = [
        {"word": piece, "probability": chance} for piece, chance in (("リモ", 0.2), ("コン", 0.4), ("を", 1), ("。", 1))
    ]
    (log,) = read_logs([write(tmp_path, "gen.json", json.dumps({"segments": [{"words": words}]}))])
    assert log.entries[0].outputs["gen"] == (Word("リモコン", None, 0.3), Word("を", None, 1.0, "."))


def test_roles_that_the_files_do_not_show_are_asked_for(tmp_path):
    files = [write(tmp_path, name, CTM) for name in ("a.ctm", "b.ctm")]
    with pytest.raises(UserError, match="which of a, b is the generalist"):
        read_logs(files)
    with pytest.raises(UserError, match="no recognizer is named c"):
        read_logs(files, {"generalist": "c"})
    assert read_logs(files, {"generalist": "b"})[0].header.recognizers == {"a": "specialist", "b": "generalist"}


def test_a_log_cut_inside_a_character_gives_the_rest_and_names_the_line(tmp_path):
    data = SAMPLE.read_bytes()
    cut = data[: data.index("sentence1: <s> それ を 木村さん".encode()) + 17]
    (log,) = read_logs([write(tmp_path, "cut.log", cut)])
    assert heard(log)["clean_02_nurse"]["patient"] == "冷蔵庫 の 中 の 本 を 持ってきて"
    assert heard(log)["clean_02_nurse"]["nurse"] is None
    assert f"cut.log:{cut.count(10) + 1}: the log ends in the middle of sentence1" in damage(log)[0]


@pytest.mark.parametrize(
    ("name", "content", "utterances", "line"),
    [
        ("a.xml", MODULE + MODULE[:200], 2, 19),
        ("a.ctm", CTM + "u3 1 zero\n", 2, 6),
        ("a.json", '{"text": "a"}\n{"text": \n{"text": "b"}\n', 2, 2),
        ("a.jsonl", NATIVE.read_text(encoding="utf-8").replace('{"id":"clean_01', '\n{"id"'), 29, 4),
    ],
    ids=["module", "ctm", "vosk", "native"],
)
def test_damage_is_named_and_the_rest_is_read(tmp_path, name, content, utterances, line):
    (log,) = read_logs([write(tmp_path, name, content)])
    assert len(heard(log)) == utterances
    assert re.search(rf"{name}:{line}: ", damage(log)[0])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        (bytes(range(256)), "not a log that sasshi knows"),
        ('{"id": "u1", "outputs": {}}', "not a log's header"),
        ('{"format": "sasshi-asr-log", "version": 2, "language": "en", "recognizers": {}}', "Upgrade sasshi"),
    ],
    ids=["empty", "binary", "headless", "newer"],
)
def test_what_is_no_log_is_refused(tmp_path, content, message):
    with pytest.raises(UserError, match=message):
        read_logs([write(tmp_path, "x.jsonl", content)])


SOURCES = [
    MODULE,
    MICROPHONE,
    CTM,
    whisper("bring it"),
    "".join(NATIVE.read_text(encoding="utf-8").splitlines(True)[:4]),
]


@settings(
    derandomize=True, max_examples=150, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture]
)
@given(source=st.sampled_from(SOURCES), at=st.floats(0, 1), length=st.integers(0, 60), noise=st.binary(max_size=8))
def test_no_damage_crashes_a_replay(tmp_path, source, at, length, noise):
    data = source.encode()
    cut = int(at * len(data))
    try:
        (opened,) = open_logs([write(tmp_path, "gen.log", data[:cut] + noise + data[cut + length :])])
    except UserError as error:
        assert "gen.log" in str(error)
    else:
        assert len(list(opened.steps(load_method("refined")))) == len(opened.log.entries)


def test_decomposed_kana_are_read_as_composed(tmp_path):
    clean = bundled("asr_logs", "care.ja.jsonl")
    decomposed = unicodedata.normalize("NFD", clean.read_text(encoding="utf-8"))
    (ours,), (theirs,) = open_logs([clean]), open_logs([write(tmp_path, "nfd.jsonl", decomposed.encode())])
    assert "\u3099" in decomposed
    assert [(one.outputs, one.truth) for one in theirs.log.entries] == [
        (one.outputs, one.truth) for one in ours.log.entries
    ]
