"""Floors under the simulation, a little below what the bundled model achieves. Raise them as the agent gets better."""

from simulator.customers import batch
from simulator.customers.profile import all_profiles


def test_every_profile_in_both_languages_with_inference_and_without():
    appointments = batch.schedule(all_profiles(), None, 32, seed=0)
    inferring, baseline = (
        batch.Figures.of(list(batch.run(appointments, batch.Agent("neural", inference=inference))))
        for inference in (True, False)
    )
    assert inferring.success >= 0.9
    assert inferring.mean_turns <= 10.5
    assert inferring.wrong_share <= 0.13
    assert inferring.inferences_right >= 85
    assert inferring.unserved <= 6
    assert inferring.loops <= 1 and inferring.empty_turns == 0
    assert inferring.turns_saved(baseline) >= -0.4
    # The saving must not come from a worse baseline.
    assert baseline.success >= 0.9 and baseline.mean_turns <= 8.2
