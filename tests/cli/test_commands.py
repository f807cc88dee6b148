import json
import subprocess
import sys

import pytest

from simulator import api
from simulator.cli.main import COMMANDS, main
from simulator.paths import bundled


def lines(done):
    return [json.loads(line) for line in done.stdout.split("\n") if line]


def test_interpret_answers_every_line_and_exits_2_after_a_bad_one(sasshi):
    good = json.dumps({"agent": "Who will be living there?", "customer": "I will live alone."})
    stdin = "\n".join(
        [f"\ufeff{good}\r", "", "{nope", '{"customer": 5}', json.dumps({"customer": "a" * 300_000}), good]
    )
    done = sasshi("interpret", "--input", "-", "--json", stdin=stdin, PYTHONIOENCODING="ascii", LC_ALL="C")
    first, *bad, last = lines(done)
    assert (done.returncode, done.stderr) == (2, "")
    assert [line["error"].split(":")[1] for line in bad] == ["2", "3", "4", "5"]
    assert first == last
    assert first["conditions"][0] | {"score": 1} == {
        "field": "floor_plan", "op": "=", "value": 1, "implicit": True, "score": 1, "strength": "must",
        "evidence": [{"speaker": "customer", "start": 7, "end": 17, "text": "live alone"}],
    }  # fmt: skip


def test_interpret_prints_no_escape_code_of_the_users(sasshi):
    done = sasshi("interpret", "I have a cat \x1b[2J [/] [bold]")
    assert "pets allowed" in done.stdout
    assert "[/] [bold]" in done.stdout
    assert "\x1b" not in done.stdout


def test_chat_greets_asks_again_and_keeps_state(sasshi, home):
    done = sasshi("chat", "--json", "--language", "ja", stdin="一人暮らしの予定です\n\nはい\n")
    greeting, proposal, blank, confirmed = lines(done)
    assert (done.returncode, greeting["language"], greeting["state"]) == (0, "ja", [])
    assert "error" in blank
    assert blank["reply"] == proposal["reply"] == proposal["clarification"]
    statuses = [{entry["field"]: entry["status"] for entry in turn["state"]} for turn in (proposal, confirmed)]
    assert [status["floor_plan"] for status in statuses] == ["proposed", "confirmed"]
    assert [(fact["kind"], fact["people"]) for fact in confirmed["facts"]] == [("household", 1)]
    assert [move["move"] for move in proposal["moves"]] == ["tell"]
    assert confirmed["matches"] < proposal["matches"] == greeting["matches"]


def test_a_closed_pipe_is_silent():
    command = [sys.executable, "-m", "simulator", "interpret", "--input", "-", "--json", "--model", "svm"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        process.stdin.write(b'{"customer": "hello"}\n' * 50)
        process.stdin.close()
        assert process.stderr.read() == b""


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["interpret", "hi", "--model", "nope"], "not a model"),
        (["interpret", "--input", "missing.jsonl"], "missing.jsonl"),
        (["interpret", " "], "empty"),
        (["chat", "--listings", "missing.db"], "missing.db"),
        (["chat", "--resume"], "No conversation"),
        (["export", "nope"], "no such conversation"),
        (["serve", "--port", "0"], "--port"),
        (["intrepret"], "sasshi --help"),
        ([], "needs a terminal"),
    ],
)
def test_a_mistake_is_one_line(home, capsys, arguments, cause):
    assert main(arguments) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line


def test_export_never_overwrites(sasshi, home, tmp_path):
    sasshi("chat", stdin="under 90k\n")
    assert main(["export", "-o", str(tmp_path / "talk.html")]) == 0
    assert "<mark" in (tmp_path / "talk.html").read_text(encoding="utf-8")
    assert main(["export", "-o", str(tmp_path / "talk.html")]) == 2


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(capsys, command):
    with pytest.raises(SystemExit, match="0"):
        main([command, "--help"])
    assert f"sasshi {command}" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("code", "absent"),
    [
        ("import simulator.cli.main, simulator.cli.app", ["rich", "textual", "numpy", "msgspec"]),
        ("import simulator.tui.app", ["numpy", "onnxruntime", "duckdb", "fugashi"]),
        (
            "from simulator import api; [api.interpret('犬', model=m) for m in ('neural', 'svm', 'rcnn')]",
            ["torch", "sklearn", "rich"],
        ),
        ("import simulator.tui.app", ["simulator.listings", "simulator.dialogue", "rapidfuzz"]),
    ],
)
def test_start_up_imports_nothing_heavy(code, absent):
    done = subprocess.run(
        [sys.executable, "-c", f"{code}\nimport sys; print(*sys.modules)"], capture_output=True, check=True
    )
    assert not set(absent) & set(done.stdout.decode().split())


def test_nothing_connects_to_the_network(home):
    code = f"""
import sys
sys.addaudithook(lambda event, details: event in ("socket.connect", "socket.getaddrinfo") and print(event, details))
from simulator import api
from pathlib import Path
api.converse().say("I will live alone.")
list(api.replay(Path({str(bundled("asr_logs", "care.en.jsonl"))!r})))
import os
print(os.environ["ORT_DISABLE_TELEMETRY"])
"""
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout.split() == [b"1"]


def test_the_api_does_what_the_commands_do():
    assert api.converse(language="ja").say("家賃は8万円まで").matches > 0
    assert [outcome.failure for outcome in api.simulate(["student"], dialogues=2)] == [None, None]
    steps = api.replay(bundled("asr_logs", "julius-sample.ja.jsonl"), options=api.ReplayOptions("paper"))
    assert sum(not isinstance(step, api.Damage) for step in steps) == 30


def test_chat_gives_the_homes_the_shortlist_the_viewings_and_the_questions(sasshi, home):
    turns = "under 90k\nshow me homes\nCan I view number 2 on Saturday?\nAre the neighbours noisy at night in winter?\n"
    _, _, listed, booked, asked = lines(sasshi("chat", "--json", stdin=turns))
    second = listed["homes"][1]
    assert [line[:3] for line in listed["reply"].split("\n")[1:4]] == ["1. ", "2. ", "3. "]
    assert (booked["shortlist"], [viewing["home"] for viewing in booked["viewings"]]) == ([second], [second])
    assert (asked["homes"], asked["chosen"]) == ([second], None)
