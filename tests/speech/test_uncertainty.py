import pytest
from scipy.stats import binomtest

from simulator.speech.replay.scoring import macro_f
from simulator.speech.replay.uncertainty import Disagreements, f_interval, share_interval


@pytest.mark.parametrize(("hits", "count"), [(0, 7), (135, 155), (20, 20)])
def test_intervals_and_the_paired_test_agree_with_scipy(hits, count):
    theirs = binomtest(hits, count)
    assert share_interval(hits, count) == pytest.approx(tuple(theirs.proportion_ci(method="wilson")), abs=1e-4)
    assert Disagreements(hits, count - hits).p == pytest.approx(theirs.pvalue)


def test_the_interval_of_f_narrows_with_more_utterances():
    few = {("chat", "chat"): 20, ("nurse", "nurse"): 15, ("nurse", "chat"): 5}
    (low, high), (higher, lower) = f_interval(few), f_interval({cell: 100 * count for cell, count in few.items()})
    assert low < higher < macro_f(few) < lower < high
    assert (f_interval({}), share_interval(0, 0), Disagreements().p) == (None, None, 1)
