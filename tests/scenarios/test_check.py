import json

import pytest

from simulator.cli.main import main
from simulator.scenarios.files import bundled_files, read_scenarios
from simulator.scenarios.playing import play
from simulator.training.corpus.loading import load_split
from simulator.training.evaluation.report import Evaluation
from simulator.understanding.models.loading import load_model

LISTED = ["under 90k", "show me homes"]


@pytest.fixture
def check(tmp_path, capsys):
    def run(turns, expect, *options):
        path = tmp_path / "mine.jsonl"
        scenario = {"id": "one", "language": "en", "kind": "[bold]kind", "turns": turns, "expect": expect}
        path.write_text(json.dumps(scenario) + "\r\n\r\n", encoding="utf-8-sig")
        return main(["check", str(path), *options]), *capsys.readouterr()

    return run


@pytest.mark.parametrize(
    ("turns", "passes", "fails"),
    [
        (["under 90k"], {"held": "rent", "op": "<=", "min": 90_000, "max": 90_000}, {"held": "rent", "value": 80_000}),
        (["I have a cat"], {"not_held": "rental_conditions"}, {"absent": "rental_conditions", "like": "pet"}),
        (["I have a cat", "no"], {"absent": "rental_conditions"}, {"not_rejected": "rental_conditions"}),
        (LISTED, {"reply": r"(?m)^3\. "}, {"not_reply": "HOMES"}),
        ([*LISTED, "cheaper"], {"understood": True}, {"search": "unchanged"}),
        ([*LISTED, "I'll take number 2"], {"chosen": True, "number": 2}, {"chosen": True, "number": 1}),
    ],
)
def test_each_check_can_pass_and_fail(check, turns, passes, fails):
    assert check(turns, [passes])[0] == 0
    status, out, _ = check(turns, [fails], "--json")
    assert (status, json.loads(out.split("\n")[0])["failed"]) == (1, [fails])


def test_a_failure_is_shown_as_a_transcript_above_the_table(check):
    _, out, _ = check(["under 90k"], [{"held": "parking"}])
    assert all(words in out for words in ("> under 90k", "rent up to ¥90,000", "[bold]kind", "0/1", "0 of 1 passed"))


@pytest.mark.parametrize("mistake", [{"held": "rnet"}, {"hold": "rent"}, {"reply": "("}, {}])
def test_a_mistake_is_named_with_its_line(check, mistake):
    status, out, errors = check(["hello"], [mistake])
    assert (status, out, "mine.jsonl:1: " in errors) == (2, "", True)


@pytest.mark.parametrize("path", bundled_files(), ids=lambda path: path.stem)
def test_the_floor_under_the_bundled_scenarios(demo, path):
    results = [play(scenario, load_model("neural"), demo) for scenario in read_scenarios(path)]
    assert sum(not result.failed for result in results) >= 0.85 * len(results)
    assert not any(result.is_false_close for result in results)


def test_the_floor_under_the_held_out_split():
    evaluation = Evaluation(load_model("neural"), load_split().test[::4])
    assert evaluation.figures().f >= 0.84
    assert evaluation.turn_figures().false_alarms <= 0.08
