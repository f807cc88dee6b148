"""Run by an environment that holds only the wheel, outside the checkout: everything must work there without torch."""

import asyncio
import importlib.util
import json
import subprocess
import sys
from pathlib import Path

import simulator
from simulator.paths import bundled
from simulator.tui.launch import Options
from simulator.tui.tour.app import TourApp


def sasshi(*arguments: object, stdin: str = "") -> dict:
    command = [str(Path(sys.executable).with_name("sasshi")), *map(str, arguments), "--json"]
    done = subprocess.run(command, input=stdin, stdout=subprocess.PIPE, encoding="utf-8", check=True)
    return json.loads(done.stdout.splitlines()[-1])


async def play_the_tour() -> None:
    app = TourApp(Options())
    async with app.run_test() as pilot, asyncio.timeout(240):
        while not app.finished:
            await pilot.press("right")
        assert app.replay and app.replay.cursor


assert "site-packages" in simulator.__file__
assert not any(map(importlib.util.find_spec, ("torch", "sklearn", "transformers")))
for model in ("neural", "svm", "rcnn"):
    for text in ("I will live alone.", "一人暮らしの予定です"):
        assert "floor_plan" in [found["field"] for found in sasshi("interpret", text, "--model", model)["conditions"]]
assert 0 < sasshi("chat", stdin="I will live alone.\nYes\n")["matches"] < 20_000
assert sasshi("simulate", "student", "--dialogues", 2)["success"] == 1
for language in ("en", "ja"):
    assert sasshi("replay", bundled("asr_logs", f"care.{language}.jsonl"), "--score")["anaphors"] > 0
asyncio.run(play_the_tour())
print("The wheel runs the three models, the dialogue, a replay and the tour.")
