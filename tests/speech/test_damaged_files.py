"""Whatever happens to a file, its parser gives a result or a message that names the file."""

import json
import shutil

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from simulator.errors import UserError
from simulator.paths import bundled
from simulator.speech.logs.opening import Options, open_logs
from simulator.speech.method import METHODS, load_method
from simulator.speech.recording.script import read_takes
from simulator.speech.replay.paper_tables import gather_results

SEEDED = settings(
    derandomize=True, max_examples=60, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture]
)
MARKS = [mark.encode() for mark in ('"', "\t", ",", ";", "=", ":", "%", "#", "[", "]", "\n", "\r", "\0", "S", "あ")]
EDITS = st.lists(
    st.tuples(st.floats(0, 1), st.integers(0, 40), st.binary(max_size=6) | st.sampled_from(MARKS)),
    min_size=1,
    max_size=3,
)
ODD_VALUES = st.sampled_from([None, True, -1, 1e300, 10**400, "", " ", "nan", "\ud800", "\0", [], [None], {}, {"a": 1}])
WORDS = [("bring", 0.1), ("it", 0.5)]
DOCUMENTS = {
    "vosk": [{"text": "bring it", "result": [{"word": word, "conf": 0.9, "start": at} for word, at in WORDS]}],
    "vosk_alternatives": [{"alternatives": [{"text": "bring it", "confidence": 212.0, "result": [{"word": "it"}]}]}],
    "whisper": [
        {
            "text": " Bring it.",
            "language": "en",
            "segments": [{"id": 0, "text": " Bring it.", "words": [{"word": " Bring", "probability": 0.9}]}],
        }
    ],
    "native": [
        {"language": "en", "grammars": "care", "recognizers": {"gen": "generalist", "patient": "specialist"}},
        *(
            {
                "id": noun,
                "outputs": {
                    name: [{"word": "get", "phones": "G EH T", "confidence": 0.9}, {"word": noun, "confidence": 0.5}]
                    for name in ("gen", "patient")
                },
                "truth": {"text": f"get {noun}", "recognizer": "patient", "antecedents": {"obj": "tea"}},
            }
            for noun in ("tea", "it")
        ),
    ],
}


def damaged(data, edits):
    for at, length, noise in edits:
        cut = int(at * len(data))
        data = data[:cut] + noise + data[cut + length :]
    return data


def places(value):
    """Every container in a JSON value, with each of its keys."""
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    return [place for key in keys for place in ((value, key), *places(value[key]))]


def replays_or_names(culprit, log, options=None):
    try:
        (opened,) = open_logs([log], options)
    except UserError as error:
        assert str(culprit) in str(error)
        return
    for method in METHODS:
        steps = list(opened.steps(load_method(method)))
        assert len(steps) == len(opened.log.entries)
        json.dumps([step.as_json() for step in steps if hasattr(step, "as_json")], allow_nan=False)


@pytest.fixture
def short_log(tmp_path):
    lines = bundled("asr_logs", "julius-sample.ja.jsonl").read_bytes().splitlines(keepends=True)
    (tmp_path / "short.jsonl").write_bytes(b"".join(lines[:9]))
    return tmp_path / "short.jsonl"


@pytest.mark.parametrize("name", ["patient.grammar", "patient.voca", "frames.toml"])
@SEEDED
@given(edits=EDITS)
def test_damaged_grammars(tmp_path_factory, short_log, name, edits):
    folder = tmp_path_factory.mktemp("grammars")
    shutil.copytree(bundled("grammars", "julius-sample", "ja"), folder, dirs_exist_ok=True)
    (folder / name).write_bytes(damaged((folder / name).read_bytes(), edits))
    replays_or_names(folder, short_log, Options(grammars=str(folder)))


@SEEDED
@given(edits=EDITS)
def test_damaged_labels(tmp_path, short_log, edits):
    labels = tmp_path / "labels.tsv"
    rows = bundled("asr_logs", "julius-sample.labels.tsv").read_bytes().splitlines(keepends=True)
    labels.write_bytes(damaged(b"".join(rows[:9]), edits))
    try:
        logs = open_logs([short_log], Options(labels=labels))
    except UserError as error:
        assert str(labels) in str(error)
    else:
        assert gather_results(logs, Options(), lambda *_: None).runs["refined"].as_json()["utterances"] == 8


@SEEDED
@given(edits=EDITS, language=st.sampled_from(["en", "ja"]))
def test_damaged_scripts(tmp_path, edits, language):
    script = tmp_path / "script.tsv"
    script.write_bytes(damaged(bundled("asr_logs", "scripts", f"care.{language}.tsv").read_bytes(), edits))
    try:
        takes = read_takes([script])
    except UserError as error:
        assert str(script) in str(error)
    else:
        assert takes and all(take.id and take.text for take in takes)


@pytest.mark.parametrize("kind", DOCUMENTS)
@SEEDED
@given(edits=EDITS)
def test_damaged_json(tmp_path, kind, edits):
    log = tmp_path / "gen.json"
    log.write_bytes(damaged("\n".join(map(json.dumps, DOCUMENTS[kind])).encode(), edits))
    replays_or_names(log.name, log)


@pytest.mark.parametrize("kind", DOCUMENTS)
@settings(SEEDED, max_examples=120)
@given(data=st.data(), value=ODD_VALUES)
def test_json_with_a_value_of_the_wrong_kind(tmp_path, kind, data, value):
    document, log = json.loads(json.dumps(DOCUMENTS[kind])), tmp_path / "gen.json"
    container, key = data.draw(st.sampled_from(places(document)))
    container[key] = value
    log.write_text("\n".join(map(json.dumps, document)), encoding="utf-8")
    replays_or_names(log.name, log)


@SEEDED
@given(edits=EDITS)
def test_damaged_julius_output(tmp_path, edits):
    _, *inputs = bundled("asr_logs", "julius-sample.stdout.log").read_bytes().split(b"input speechfile:")
    log = tmp_path / "julius.log"
    log.write_bytes(damaged(b"input speechfile:".join([b"", *inputs[:2]]), edits))
    replays_or_names(log.name, log)


@pytest.mark.parametrize("stump", ["sco", "[#4 sys"])
def test_a_lone_result_that_is_cut_off_says_so(tmp_path, stump):
    log = tmp_path / "u1.out"
    log.write_text(f"[#1 gen]\nsentence1: <s> bring it </s>\n{stump}", encoding="utf-8")
    utterance, damage = open_logs([log])[0].log.entries
    assert [word.word for word in utterance.outputs["gen"]] == ["bring", "it"]
    assert "u1.out:3: the log ends in the middle of a line" in damage.message


def test_a_native_log_saved_as_one_list_is_told_what_its_first_line_should_be(tmp_path):
    log = tmp_path / "list.json"
    log.write_text(json.dumps([{"format": "sasshi-asr-log"}, *DOCUMENTS["native"][1:]], indent=1), encoding="utf-8")
    with pytest.raises(UserError, match=r"list\.json:1: not a log's header"):
        open_logs([log])


def test_a_speaker_typed_in_two_ways_is_one_speaker(tmp_path):
    log, labels = tmp_path / "log.jsonl", tmp_path / "labels.csv"
    log.write_text("\n".join(map(json.dumps, DOCUMENTS["native"])), encoding="utf-8")
    labels.write_text("id,speaker,dialogue\ntea,Kimura,1.1\nit,ＫＩＭＵＲＡ.,11\n", encoding="utf-8")
    entries = open_logs([log], Options(labels=labels))[0].log.entries
    assert [(entry.speaker, entry.dialogue) for entry in entries] == [("Kimura", "1.1"), ("Kimura", "11")]
