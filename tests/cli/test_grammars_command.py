import json
import shutil

import pytest

from simulator.cli.main import main
from simulator.paths import bundled


@pytest.mark.parametrize("name", sorted(folder.name for folder in bundled("grammars").iterdir()))
def test_the_bundled_grammars_have_no_mistakes(name, capsys):
    assert main(["grammars", "check", name]) == 0, capsys.readouterr().out


@pytest.mark.parametrize(
    ("right", "wrong", "problem"),
    [
        ('required = ["agt"]', 'required = ["agnt"]', "agnt is no slot. Write agt."),
        ("fillers.dest =", "fillers.goal =", "goal is no slot"),
        ('THEM = { role = "obj" }', 'THEM = { role = "thing" }', "thing is no role. Write obj or loc or agt."),
        ('words = ["LOCK_V"]', 'words = ["OPEN_V"]', "OPEN_V is under both verbs.open and verbs.lock"),
        ('fillers.obj = ["PIECE_N"]', 'fillers.obj = ["NOW"]', "NOW has no role"),
        ('language = "en"', 'language = "ja"', "not in the language ja"),
    ],
)
def test_a_mistake_in_frames_toml_is_placed_and_a_replay_points_to_it(tmp_path, capsys, right, wrong, problem):
    frames = shutil.copytree(bundled("grammars", "workshop", "en"), tmp_path / "g") / "frames.toml"
    text = frames.read_text(encoding="utf-8")
    frames.write_text(text.replace(right, wrong, 1), encoding="utf-8")
    assert main(["grammars", "check", str(frames.parent), "--json"]) == 1
    (found,) = map(json.loads, capsys.readouterr().out.splitlines())
    line = text[: text.index(right)].count("\n") + 1
    assert (found["where"], problem in found["problem"]) == (f"{frames}:{line}", True)
    (tmp_path / "s.txt").write_text("Stop.", encoding="utf-8")
    assert main(["replay", str(tmp_path / "s.txt"), "--grammars", str(frames.parent)]) == 0
    assert "sasshi grammars check" in capsys.readouterr().err


def test_the_lines_that_no_grammar_covers_are_listed(tmp_path, capsys):
    rows = ["transcript,class,antecedents", "Open the door.,patient", "Nice day.,chat", "Open the door.,nurse", "Sing."]
    (script := tmp_path / "s.csv").write_text("\n".join([*rows, "Wash it.,nurse,obj=towl"]), encoding="utf-8")
    assert main(["grammars", "check", "care", str(script)]) == 1
    assert capsys.readouterr().out.replace(f"{script}:", "").splitlines() == [
        "4: no sentence of nurse, and refined takes it as an order to patient: Open the door.",
        "5: no sentence of any grammar, and refined takes it as chat: Sing.",
        "6: the antecedent towl is no noun of the grammars. Spell it as they do.",
        "Grammars checked: 8. Findings: 3.",
    ]
