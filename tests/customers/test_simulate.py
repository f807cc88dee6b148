import json

import pytest

from simulator.cli.main import main
from simulator.customers import batch
from simulator.customers.episode import count_loops, failure
from simulator.customers.profile import load_profile
from simulator.dialogue.events import Question, Viewing
from simulator.dialogue.state import State
from simulator.dialogue.turn import Turn


def simulate(capsys, *words):
    assert main(["simulate", "--json", *map(str, words)]) == 0
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


def test_success_is_a_suitable_home_chosen_or_to_be_viewed(demo):
    profile = load_profile("student")
    good = demo.search(profile.needs).homes[0].id
    dear = demo.search([profile.needs[1].but(op=">=", value=200000)]).homes[0].id
    assert failure(profile, State(chosen=good), demo) is None
    assert failure(profile, State(viewings=(Viewing(dear), Viewing(good))), demo) is None
    assert "home to view misses" in failure(profile, State(viewings=(Viewing(dear),)), demo)
    assert "chosen home misses" in failure(profile, State(chosen=dear, viewings=(Viewing(good),)), demo)
    assert "no home" in failure(profile, State(shortlist=(good,)), demo)


def test_loops_are_found_even_when_two_questions_alternate():
    def loops(questions, said="No."):
        states = [State(question=Question("topic", text, raised=turn)) for turn, text in enumerate(questions)]
        return count_loops([Turn("…", (), 0, said)] * len(states), states)

    assert [loops("aab"), loops("aaa"), loops("ababa"), loops("aaa", "Why?")] == [0, 1, 1, 0]
    assert count_loops([Turn("…", (), 0, "Keep it.")] * 3, [State()] * 3) == 0


def test_profiles_and_languages_take_turns(write_profile):
    english = load_profile(write_profile('title = "Me"\n[[need]]\nfield = "rent"\nvalue = 90000'))
    planned = batch.schedule([load_profile("student"), english], None, 4, seed=0)
    assert [(profile.key, language, seed) for profile, language, seed in planned] == [
        ("student", "en", 0),
        ("student", "ja", 0),
        ("mine", "en", 0),
        ("student", "en", 1),
    ]


def test_a_seed_gives_the_same_dialogues_on_any_number_of_cores():
    def talk(seed, jobs):
        return list(batch.run(batch.schedule([load_profile("dog-owner")], None, 2, seed), batch.Agent(), jobs))

    assert talk(1, 1) == talk(1, 2)
    assert [outcome.lines for outcome in talk(1, 1)] != [outcome.lines for outcome in talk(2, 1)]


def test_the_report_and_its_transcripts(capsys, tmp_path):
    row, total = simulate(capsys, "couple-who-cook", "--dialogues", 2, "--transcripts", tmp_path / "all")
    transcripts = [path.read_text(encoding="utf-8") for path in sorted((tmp_path / "all").iterdir())]
    assert (row["profile"], total["dialogues"], list(total["languages"])) == ("couple-who-cook", 2, ["en", "ja"])
    assert total["success"] == sum(text.startswith("Succeeded") for text in transcripts) / 2
    assert total["mean_turns"] == sum(text.count("\nCustomer") for text in transcripts) / 2
    assert total["inferences_right"] > 0


def test_without_inference_nothing_is_inferred(capsys, tmp_path):
    total = simulate(capsys, "student", "--dialogues", 2, "--no-inference", "--transcripts", tmp_path)[-1]
    assert (total["inferences_right"], total["inferences_wrong"], total["inference"]) == (0, 0, False)


def test_comparing_holds_the_same_dialogues_both_ways(capsys, tmp_path):
    words = ("student", "--dialogues", 2, "--transcripts", tmp_path)
    total = simulate(capsys, *words, "--compare")[-1]
    assert len(list(tmp_path.glob("*.txt"))) == len(list(tmp_path.glob("no-inference/*.txt"))) == 2
    own, without = simulate(capsys, *words)[-1], simulate(capsys, *words, "--no-inference")[-1]
    assert total["mean_turns"] == own["mean_turns"]
    assert total["no_inference"].items() <= without.items()
    assert total["turns_saved"] == pytest.approx(1 - own["mean_turns"] / without["mean_turns"], abs=1e-4)
    assert main(["simulate", *map(str, words), "--compare"]) == 0
    assert capsys.readouterr().out.splitlines()[-3].split()[-1] == f"{total['turns_saved']:.0%}"


def test_failed_transcripts_are_saved_unasked(capsys, tmp_path, monkeypatch):
    monkeypatch.setattr("simulator.customers.episode.MOST_TURNS", 1)
    monkeypatch.setattr("simulator.paths.private_folder", lambda name: tmp_path)
    total = simulate(capsys, "student", "--dialogues", 1)[-1]
    (saved,) = tmp_path.glob("*/student.en.0.txt")
    assert (total["success"], total["transcripts"]) == (0, str(saved.parent))
    assert saved.read_text(encoding="utf-8").startswith("Failed: no home or viewing")


def test_a_profile_that_no_home_suits_is_refused(capsys, write_profile):
    assert main(["simulate", str(write_profile('[[need]]\nfield = "rent"\nvalue = 5'))]) == 2
    assert "no home meets all of its needs" in capsys.readouterr().err
