import json

import pytest

from simulator.cli.main import main
from simulator.paths import bundled

JULIUS = bundled("asr_logs", "julius-sample.stdout.log")
LABELS = bundled("asr_logs", "julius-sample.labels.tsv")
NATIVE = bundled("asr_logs", "julius-sample.ja.jsonl")


@pytest.fixture
def run(capfd):
    def run(*words):
        status = main(list(map(str, words)))
        return status, *capfd.readouterr()

    return run


def lines(output):
    return list(map(json.loads, output.splitlines()))


def test_json_has_the_selection_frame_and_candidates(run):
    status, output, errors = run("replay", NATIVE, "--json", "--method", "paper")
    step = lines(output)[5]
    assert (status, errors, step["selected"], step["text"]) == (0, "", "patient", "それを飲みたい")
    assert step["distances"]["patient"]["utterance"] == pytest.approx(1 / 13, abs=1e-4)
    assert step["frame"] == {"verb": "drink", "slots": {"obj": "ジュース"}}
    assert (step["anaphors"][0]["surface"], step["anaphors"][0]["candidates"][0]["word"]) == ("それ", "ジュース")


def test_the_score_is_the_last_line_and_covers_all_logs(run):
    score = lines(run("replay", NATIVE, NATIVE, "--json", "--score", "--method", "paper")[1])[-1]
    assert (score["utterances"], score["anaphors"], score["selection_errors"]) == (60, 12, 22)
    assert score["selection_f"] == pytest.approx(0.613, abs=1e-3)


def test_results_and_steps_for_people(run):
    tables = run("replay", bundled("asr_logs", "tune", "dialogues.en.jsonl"), "--score")[1]
    assert all(
        words in tables for words in ("word accuracy", "F by threshold", "mentions summed", "their own recordings")
    )
    assert "frame drink(obj=ジュース)" in run("replay", NATIVE)[1]


def test_convert_with_labels_makes_the_bundled_sample(run):
    status, output, errors = run("convert", JULIUS, "--labels", LABELS, "--grammars", "julius-sample")
    header, *utterances = lines(output)
    assert (status, errors, header["grammars"]) == (0, "", "julius-sample")
    assert utterances == lines(NATIVE.read_text(encoding="utf-8"))[1:]


@pytest.mark.parametrize("name", ["labels.csv", "labels.tsv"])
def test_the_template_reads_back_and_is_never_overwritten(run, tmp_path, name):
    assert run("convert", NATIVE, "--template", tmp_path / name)[0] == 0
    assert lines(run("convert", JULIUS, "--labels", tmp_path / name)[1])[1:] == lines(run("convert", NATIVE)[1])[1:]
    assert run("convert", NATIVE, "--template", tmp_path / name)[0] == 2


def test_labels_as_a_spreadsheet_saves_them_and_unmatched_ids(run, tmp_path):
    table = "Ward A;;\r\nID;Speaker;Class\r\nclean_00_chat.wav;木村;Chat\r\n;;\r\nghost;;nurse\r\n"
    (tmp_path / "l.csv").write_bytes(table.encode("cp932"))
    status, output, errors = run("convert", JULIUS, "--labels", tmp_path / "l.csv")
    assert (status, lines(output)[1]["speaker"], lines(output)[1]["truth"]) == (0, "木村", {"recognizer": "gen"})
    assert "no utterance has the id ghost" in errors
    assert "no row for clean_01_chat" in errors


def test_a_damaged_line_is_named_and_the_rest_goes_on(run, tmp_path):
    (tmp_path / "cut.jsonl").write_bytes(NATIVE.read_bytes()[:-40])
    status, output, errors = run("replay", tmp_path / "cut.jsonl", "--json")
    assert (status, len(lines(output))) == (2, 30)
    assert "cut.jsonl:31" in lines(output)[-1]["error"]
    assert "cut.jsonl:31" in errors


def test_a_log_without_grammars_says_why_it_has_no_frames(run):
    status, output, errors = run("replay", JULIUS, "--json")
    assert (status, lines(output)[5]["selected"], lines(output)[5]["frame"]) == (0, "patient", None)
    assert "no frames, as it names no grammars" in errors


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["missing.jsonl"], "missing.jsonl: no such file"),
        ([NATIVE, "--threshold", "nan"], "must lie between 0 and 1"),
        ([NATIVE, "--generalist", "x"], "no recognizer is named x"),
        ([NATIVE, "--labels", JULIUS], "no header of id"),
        ([NATIVE, "--grammars", "nowhere"], "no such folder of grammars"),
    ],
)
def test_a_mistake_is_one_line(run, words, message):
    status, output, errors = run("replay", *words)
    assert (status, output, len(errors.splitlines())) == (2, "", 1)
    assert message in errors


@pytest.mark.parametrize("method", ["refined", "paper"])
@pytest.mark.parametrize(
    ("text", "noun"), [("The tea is cold.\nCould you warm it up?", "tea"), ("お茶が冷めた。\n温めて。", "お茶")]
)
def test_a_script_of_plain_text_replays(run, tmp_path, method, text, noun):
    (tmp_path / "s.txt").write_text(text, encoding="utf-8")
    chat, order = lines(run("replay", tmp_path / "s.txt", "--json", "--method", method)[1])
    assert (chat["selected"], order["frame"]) == ("gen", {"verb": "warm", "slots": {"obj": noun}})
    assert "wrong" not in run("replay", tmp_path / "s.txt")[1]


@pytest.mark.parametrize("name", ["care.en", "care.en.jsonl", "asr_logs/care.en.jsonl"])
def test_a_bundled_log_opens_by_name_from_anywhere(run, tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    assert run("replay", name, "--json")[:2] == run("replay", bundled("asr_logs", "care.en.jsonl"), "--json")[:2]


def test_each_error_is_listed_with_its_cause(run, tmp_path):
    def said(heard, text=None, recognizer="gen", **antecedents):
        outputs = {"gen": [{"word": word, "confidence": 1} for word in heard.split()]}
        truth = {"text": text or heard, "recognizer": recognizer, "antecedents": antecedents}
        return {"id": heard, "outputs": outputs, "truth": truth}

    log = [
        {"language": "en", "grammars": "care", "recognizers": {"gen": "generalist", "patient": "specialist"}},
        said("my glove is gone", "my comb is gone"),
        said("please fetch it", None, "patient", obj="comb"),
        said("the pen is dry"),
        said("so is the towel"),
        said("please pick it up", None, "patient", obj="pen"),
        said("please open the door", "please open it", "patient", obj="window"),
        said("mumble", "call the nurse", "patient"),
    ]
    (path := tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, log)), encoding="utf-8")
    assert [
        (one["cause"], one["expected"], one["got"]) for one in lines(run("replay", path, "--errors", "--json")[1])
    ] == [
        ("mishearing", "comb", None),
        ("ranking", "pen", "towel"),
        ("frame", "window", "door"),
        ("selection", "patient", "chat"),
    ]
    assert "please pick it up  ranking: towel for obj=pen" in run("replay", path, "--errors")[1]
    assert run("replay", JULIUS, "--errors")[0] == 2


def test_the_score_has_intervals_and_a_paired_test(run):
    score = lines(run("replay", NATIVE, "--json", "--score")[1])[-1]
    low, high = score["intervals"]["refined"]["selection_f"]
    pair, errors = (
        score["paired"]["selection"],
        {name: one["selection_errors"] for name, one in score["methods"].items()},
    )
    assert low < score["selection_f"] < high
    assert pair["only_refined"] - pair["only_paper"] == errors["paper"] - errors["refined"]


def test_a_fit_on_ones_own_logs_serves_as_a_method(run, tmp_path):
    """On this ward, "I need…" is only talk."""
    rows = [f"I need my {noun}.\tchat" for noun in ("comb", "pen", "hat", "cane", "key", "bag")]
    (ward := tmp_path / "ward.tsv").write_text("\n".join(["transcript\tclass", *rows]), encoding="utf-8")
    (other := tmp_path / "other.txt").write_text("I need my towel.\nBring me the towel.", encoding="utf-8")
    status, output, _ = run("train", "--model", "refined", ward, "--into", tmp_path, "--json")
    before, after = (
        [step["selected"] for step in lines(run("replay", other, "--json", *how)[1])]
        for how in ([], ["--method", lines(output)[0]["file"]])
    )
    assert (status, before, after) == (0, ["patient", "patient"], ["gen", "patient"])
    (tmp_path / "notes.toml").write_text("mine = 1", encoding="utf-8")
    assert "did not write it" in run("train", "--model", "refined", NATIVE, "--into", tmp_path / "notes.toml")[2]
    assert "unknown field" in run("replay", NATIVE, "--method", tmp_path / "notes.toml")[2]
    assert "no truth" in run("train", "--model", "refined", JULIUS, "--into", tmp_path)[2]
