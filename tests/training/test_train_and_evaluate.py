import json
import subprocess
import sys

import pytest

from simulator.understanding.models.linear import load_arrays

WITHOUT_THE_EXTRA = """
import sys
sys.modules.update(dict.fromkeys(["torch", "sklearn", "scipy", "transformers", "onnx"]))
from simulator.cli.main import main
sys.exit(main())
"""


def without_the_extra(*words):
    command = [sys.executable, "-c", WITHOUT_THE_EXTRA, *map(str, words)]
    return subprocess.run(command, capture_output=True, encoding="utf-8")


def records(output):
    return [json.loads(line) for line in output.splitlines()]


def test_a_researchers_corpus_from_training_to_tables(sasshi, dialogues, vectors, tmp_path):
    corpus, svm, rcnn = ("--corpus", dialogues, "--protocol", "paper"), tmp_path / "home/models/svm", tmp_path / "r"
    status, output, errors = sasshi("train", "--model", "svm", *corpus, "--seed", 3)
    assert status == 0
    assert "216 chunks" in output and str(svm) in output and "駐車場" in errors
    assert dialogues.parent.name not in (svm / "model.json").read_text(encoding="utf-8")
    options = ("--seed", 3, "--epochs", 2, "--vectors", vectors, "--into", rcnn, "--json")
    assert records(sasshi("train", "--model", "rcnn", *corpus, *options)[1])[0]["held_out"] == 24
    assert load_arrays(rcnn / "network.npz")[0]["fields"] == ["animals", "music", "駐車場"]

    done = without_the_extra("evaluate", *corpus, "--model", svm, rcnn, "--json")
    results = records(done.stdout)
    assert [result["model"] for result in results] == [f"{svm} (svm1)", str(svm), str(rcnn)]
    assert [result["trained_on_test"] for result in results] == [[], [], []]
    assert (results[1]["fields"]["animals"]["chunks"], results[1]["all"]["f"]) == (8, 1)
    assert results[1]["fields"]["animals"]["word_f"] == 1

    output = sasshi("evaluate", *corpus, "--model", svm)[1]
    assert all(words in output for words in ("Table 2", "Table 6", "駐車場", "1.000", "24 chunks in 4 batches"))
    (reading,) = records(sasshi("interpret", "My old violin", "--model", svm, "--json")[1])
    assert [(c["field"], c["evidence"][0]["text"]) for c in reading["conditions"]] == [("music", "violin")]


def test_the_papers_protocol_tunes_the_threshold(sasshi, tmp_path):
    # "walk" is evidence but tells nothing, so its weight is 0: halfway between those of "fear" and "dogs".
    lines = ["I [[walk dogs|~a]]", "My [[dogs|~a]]", "I [[walk|~b]]", "[[Me|~b]]", "I [[fear|~b]] dogs"]
    (tmp_path / "c.tsv").write_text("".join(f"-\t\t{line}\n" for line in (lines + lines[:2]) * 20), encoding="utf-8")
    scores = []
    for protocol in ("default", "paper"):
        corpus = ("--corpus", tmp_path / "c.tsv", "--protocol", protocol)
        sasshi("train", "--model", "svm", *corpus, "--into", tmp_path / protocol)
        results = records(sasshi("evaluate", *corpus, "--model", tmp_path / protocol, "--json")[1])
        scores.append(results[1]["fields"]["a"]["word_f"])
    assert scores == [0.8, 1]


def test_testing_on_trained_batches_is_flagged_and_errors_are_listed(sasshi, dialogues, tmp_path):
    sasshi("train", "--model", "svm", "--corpus", dialogues, "--into", tmp_path / "m")
    _, output, errors = sasshi("evaluate", "--model", tmp_path / "m", "--corpus", dialogues, "--whole")
    assert "trained on 36 of the test batches" in errors and "* was trained on some" in output
    (tmp_path / "own.tsv").write_text("trap\t\tI hate that \x1b[31m[/] dog\n", encoding="utf-8")
    own = ("--corpus", tmp_path / "own.tsv", "--whole", "--errors")
    assert "spurious animals “dog”: I hate that  [31m[/] dog" in sasshi("evaluate", "--model", tmp_path / "m", *own)[1]


def test_retraining_keeps_other_files_and_never_replaces_another_kind(sasshi, dialogues, tmp_path):
    command = ("train", "--corpus", dialogues, "--into", tmp_path / "m", "--model")
    sasshi(*command, "svm")
    (tmp_path / "m" / "notes.txt").write_text("mine", encoding="utf-8")
    assert sasshi(*command, "svm", "--seed", 4)[0] == 0
    assert (tmp_path / "m" / "notes.txt").read_text(encoding="utf-8") == "mine"
    status, _, errors = sasshi(*command, "rcnn")
    assert status == 2 and "holds the svm model" in errors
    assert json.loads((tmp_path / "m" / "model.json").read_bytes())["seed"] == 4


def test_a_foreign_folder_is_left_alone(sasshi, dialogues, tmp_path):
    (tmp_path / "model.json").write_text('{"mine": true}', encoding="utf-8")
    status, _, errors = sasshi("train", "--model", "svm", "--corpus", dialogues, "--into", tmp_path)
    assert status == 2 and "other things than a model" in errors
    assert [path.read_text(encoding="utf-8") for path in tmp_path.iterdir()] == ['{"mine": true}']


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["train", "--epochs", "0"], "1 or more"),
        (["train", "--model", "svm", "--vectors", "v.txt"], "RCNN alone"),
        (["train", "--corpus", "no-such.tsv"], "no-such.tsv"),
        (["evaluate", "--model", "no-such"], "not a model"),
    ],
)
def test_mistakes_get_one_line(sasshi, words, cause):
    status, output, errors = sasshi(*words)
    assert (status, output, errors.count("\n")) == (2, "", 1)
    assert cause in errors


def test_training_without_the_extra_says_how_to_install_it(dialogues, tmp_path):
    done = without_the_extra("train", "--corpus", dialogues, "--into", tmp_path / "m")
    assert done.returncode == 2 and "pip install '.[train]'" in done.stderr
    assert not (tmp_path / "m").exists()
