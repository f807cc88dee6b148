"""Floors under the figures of the bundled recordings, and that the shipped settings are the fit's."""

import pytest

from simulator.paths import bundled
from simulator.speech.logs.opening import Options, open_logs
from simulator.speech.method import load_method
from simulator.speech.replay.paper_tables import gather_results
from simulator.training.speech.anaphora import fit_paper
from simulator.training.speech.overheard import fit_signs
from simulator.training.speech.selection import fit_cues


@pytest.mark.parametrize("language", ["en", "ja"])
def test_refined_makes_fewer_errors_than_the_paper_on_the_tuning_part(language):
    logs = open_logs(sorted(bundled("asr_logs", "tune").glob(f"*.{language}.jsonl")))
    runs = gather_results(logs, Options(), lambda *_: None).runs
    paper, refined = runs["paper"].as_json(), runs["refined"].as_json()
    assert refined["selection_f"] >= 0.96
    assert 2 * refined["selection_errors"] <= paper["selection_errors"]
    assert 1.5 * refined["anaphora_errors"] <= paper["anaphora_errors"]
    assert runs["no_medium"].resolved < runs["paper"].resolved < runs["paper_ceiling"].resolved


def test_the_shipped_weights_are_those_of_the_fit():
    logs, shipped = open_logs([bundled("asr_logs", "tune")]), load_method("refined")
    assert fit_cues(logs, frames=True) == pytest.approx(shipped.cues, abs=0.05)
    assert fit_signs(logs, shipped) == pytest.approx(shipped.signs, abs=0.05)
    assert fit_paper(logs, load_method("paper")) == load_method("paper")
