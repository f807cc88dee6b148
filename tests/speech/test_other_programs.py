"""What each common recognizer program writes, in the shape that its source gives it."""

import json
import math
from pathlib import Path

import pytest

from simulator.speech.logs.format import Utterance
from simulator.speech.logs.readers.files import read_logs

TEXT = " A well-lit room, that's 2."
PIECES = [
    (" A", 0.9),
    (" well", 0.8),
    ("-lit", 0.8),
    (" room", 0.7),
    (",", 0.1),
    (" that", 0.6),
    ("'s", 0.6),
    (" 2.", 0.5),
]
WHOLE = [("A", 0.9), ("well-lit", 0.8), ("room,", 0.7), ("that's", 0.6), ("2.", 0.5)]
HEARD = [("A", 0.9), ("well-lit", 0.8), ("room", 0.7), ("that's", 0.6), ("2", 0.5)]


def keyed(pieces, text, confidence):
    return [{text: piece, confidence: chance} for piece, chance in pieces]


def read(folder, content, name="x.json"):
    content = content if isinstance(content, str | bytes) else json.dumps(content)
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    (log,) = read_logs([folder / name])
    assert all(isinstance(entry, Utterance) for entry in log.entries)
    return log


def words(log):
    return [[(word.word, word.confidence) for word in out or ()] for one in log.entries for out in one.outputs.values()]


@pytest.mark.parametrize(
    "content",
    [
        {"segments": [{"id": 0, "text": TEXT, "tokens": [1, 2], "words": keyed(PIECES, "word", "probability")}]},
        {"segments": [{"words": keyed(PIECES, "word", "probability")}]},
        {"result": {}, "transcription": [{"text": TEXT, "tokens": keyed([("[_BEG_]", 0), *PIECES], "text", "p")}]},
        [{"id": 1, "start": 0, "text": TEXT, "words": keyed(PIECES, "word", "probability")}],
        [{"start": 0, "text": TEXT, "words": [[0, 1, *piece] for piece in PIECES]}],
        {"segments": [{"text": TEXT, "words": keyed(WHOLE, "word", "score")}], "word_segments": []},
        {"segments": [{"text": TEXT, "words": keyed([("[*]", 0), *WHOLE], "text", "confidence")}]},
    ],
    ids=["whisper", "no text", "whisper.cpp", "faster-whisper", "tuples", "WhisperX", "whisper-timestamped"],
)
def test_every_whisper_gives_whole_words_with_their_confidences(tmp_path, content):
    log = read(tmp_path, content)
    assert (words(log), list(log.header.recognizers.values())) == ([HEARD], ["generalist"])


def test_a_word_that_whisperx_could_not_align_has_no_confidence(tmp_path):
    segment = {"text": "room 2", "words": [{"word": "room", "score": 0.5}, {"word": "2"}]}
    assert words(read(tmp_path, {"segments": [segment]})) == [[("room", 0.5), ("2", None)]]


def test_whisper_cpp_splits_a_character_between_tokens(tmp_path):
    tokens = keyed([("<1>", 0.4), ("<2>", 0.4), ("を", 0.9), ("開けて", 0.8)], "text", "p")
    content = json.dumps(
        {"systeminfo": "", "transcription": [{"text": "窓を開けて", "tokens": tokens}]}, ensure_ascii=False
    )
    raw = content.encode().replace(b"<1>", "窓".encode()[:2]).replace(b"<2>", "窓".encode()[2:])
    assert words(read(tmp_path, raw)) == [[("窓", 0.4), ("を", 0.9), ("開け", 0.8), ("て", 0.8)]]


def test_vosk_as_its_transcriber_writes_it_and_among_its_log_lines(tmp_path):
    said = [("turn", 0.9), ("left", 0.8)]
    transcript = {"monologues": [{"terms": keyed(said, "text", "confidence")}] * 2, "text": ["turn left"] * 2}
    assert words(read(tmp_path, transcript)) == [said, said]
    remark = "LOG (VoskAPI:ReadDataFiles():model.cc:213) Decoding params beam=10\n"
    result = json.dumps({"result": keyed(said, "word", "conf"), "text": "turn left"}, indent=1) + "\n"
    assert words(read(tmp_path, remark + result + remark + result, "vosk.log")) == [said, said]


def test_two_named_files_in_one_folder_are_one_utterance(tmp_path):
    read(tmp_path, {"segments": [{"text": "bring the tea"}]}, "free.json")
    read(tmp_path, {"text": "bring tea"}, "p.json")
    (log,) = read_logs([Path(f"gen={tmp_path / 'free.json'}"), Path(f"patient={tmp_path / 'p.json'}")])
    (utterance,) = log.entries
    assert {name: len(output) for name, output in utterance.outputs.items()} == {"gen": 3, "patient": 2}


def test_julius_with_a_word_list_and_an_input_that_was_cut_short(tmp_path):
    result = "sentence1: でんき\nwseq1: でんき\nphseq1: silB d e N k i silE\ncmscore1: 0.930\n"
    log = read(tmp_path, f"{result}<input teminated by request>\n{result}", "a.log")
    assert (words(log), log.header.recognizers) == ([[("でんき", 0.93)], [], [("でんき", 0.93)]], {"a": "specialist"})


def test_julius_first_pass_guesses_are_no_utterances(tmp_path):
    heads = [("PHYPO", 'PASS="1" FRAME="30"'), ("SHYPO", 'PASS="1"'), ("SHYPO", 'RANK="1" GRAM="0"')]
    messages = (f'<RECOGOUT>\n<{tag} {rest}>\n<WHYPO WORD="お茶"/>\n</{tag}>\n</RECOGOUT>\n.\n' for tag, rest in heads)
    assert words(read(tmp_path, "".join(messages), "a.xml")) == [[("お茶", None)]]


def test_ctm_keeps_the_first_alternative_and_reads_log_scores(tmp_path):
    rows = ["0.1 0.2 BRING 0", "* * <ALT_BEGIN>", "0.4 0.3 TEA -1.5", "* * <ALT>", "0.4 0.3 KEY -3", "* * <ALT_END>"]
    log = read(tmp_path, "".join(f"u1 A {row}\n" for row in [*rows, "0.8 0.1 NOW 0"]), "a.ctm")
    assert words(log) == [[("BRING", 1), ("TEA", round(math.exp(-1.5), 4)), ("NOW", 1)]]
