"""Floors under the figures of the bundled recordings, and that the shipped settings are the fit's."""

import pytest
from msgspec.structs import replace

from simulator.paths import bundled
from simulator.speech.logs.opening import Options, open_logs
from simulator.speech.method import load_method
from simulator.speech.replay.paper_tables import gather_results
from simulator.speech.replay.scoring import Tally
from simulator.training.speech.anaphora import fit_paper
from simulator.training.speech.selection import fit_cues

TUNE = bundled("asr_logs", "tune")


@pytest.mark.parametrize("language", ["en", "ja"])
def test_on_sentences_of_the_grammars_refined_leads_and_the_paper_reaches_its_ceiling(language):
    logs = open_logs(sorted(TUNE.glob(f"dialogues*.{language}.jsonl")))
    runs = gather_results(logs, Options(), lambda *_: None).runs
    paper, refined = runs["paper"].as_json(), runs["refined"].as_json()
    assert refined["selection_f"] >= 0.96
    assert 2 * refined["selection_errors"] <= paper["selection_errors"]
    assert refined["anaphora_errors"] < paper["anaphora_errors"]
    assert runs["no_medium"].resolved < runs["paper"].resolved
    assert runs["paper_ceiling"].anaphora_accuracy > 0.95


@pytest.mark.parametrize("language", ["en", "ja"])
def test_refined_on_dialogues_as_people_talk(language):
    tally = Tally()
    for opened in open_logs(sorted(TUNE.glob(f"talk*.{language}.jsonl"))):
        for step in opened.steps(load_method("refined")):
            tally.add(step, opened.log.header)
    assert tally.selection_f >= 0.88
    assert tally.anaphora_accuracy >= 0.7
    assert tally.chat_as_order <= 5


def test_the_shipped_weights_are_those_of_the_fit():
    logs, shipped = open_logs([TUNE]), load_method("refined")
    written = open_logs(sorted(bundled("asr_logs", "written").glob("*.tsv")))
    assert fit_cues([*logs, *written], replace(shipped, cues={}), frames=True) == pytest.approx(shipped.cues, abs=0.05)
    assert fit_paper(logs, load_method("paper")) == load_method("paper")
