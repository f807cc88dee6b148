"""The bundled logs are what their scripts and grammars say they are."""

import io

import msgspec
import pytest

from simulator.paths import bundled
from simulator.speech.grammar.frames import read_frames
from simulator.speech.grammar.julian import find_grammars, read_grammars, spelling
from simulator.speech.logs.format import Header, Utterance, Word, write_log
from simulator.speech.recording.script import read_takes

SCRIPTS = bundled("asr_logs", "scripts")


def takes(part, language):
    return read_takes(sorted(SCRIPTS.glob(f"{part}/*.{language}.tsv")))


def test_a_log_is_written_in_the_documented_form():
    stream = io.BytesIO()
    utterance = Utterance(id="u7", outputs={"gen": (Word("それ", confidence=0.77),), "nurse": None})
    write_log(stream, [Header(language="ja", recognizers={"gen": "generalist"}), utterance])
    header, line = stream.getvalue().decode().splitlines()
    assert header.startswith('{"format":"sasshi-asr-log","version":1,"language":"ja"')
    assert line == '{"id":"u7","outputs":{"gen":[{"word":"それ","confidence":0.77}],"nurse":null}}'


@pytest.mark.parametrize("language", ["en", "ja"])
def test_the_test_part_is_large_enough_and_shares_no_sentence_with_the_tuning_part(language):
    test, tune = takes("test", language), takes("tune", language)
    assert len(test) >= 400
    assert sum(len(take.truth.antecedents) for take in test) >= 150
    assert {spelling(take.text) for take in test} & {spelling(take.text) for take in tune} == set()


@pytest.mark.parametrize("script", sorted(path.relative_to(SCRIPTS).as_posix() for path in SCRIPTS.rglob("*.tsv")))
def test_each_script_has_its_whole_log(script):
    first, *lines = bundled("asr_logs", script).with_suffix(".jsonl").read_bytes().splitlines()
    header = msgspec.json.decode(first, type=Header)
    utterances = [msgspec.json.decode(line, type=Utterance) for line in lines]
    assert [(each.id, each.truth.text, each.truth.antecedents) for each in utterances] == [
        (take.id, take.text, take.truth.antecedents) for take in read_takes([SCRIPTS / script])
    ]
    folder = find_grammars(header.grammars, header.language)
    grammars = read_grammars(folder)
    frames = read_frames(folder, grammars)
    for utterance in utterances:
        assert all(map(frames.role, utterance.truth.antecedents.values()))
        for name, grammar in grammars.items():
            output = utterance.outputs[name]
            assert output is None or grammar.parse([word.word for word in output]), (utterance.id, name)
