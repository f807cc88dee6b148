import pytest

from simulator.training.job import Job
from simulator.training.neural import fit as neural
from simulator.understanding.corpus import parse_line
from simulator.understanding.models.neural import NeuralModel

LINES = [
    "-\t\tI [[keep bees|~hives]].",
    "-\t\t[[蜂を飼って|~hives]]います",
    "-\t\tI want [[a moat|!water]].",
    "-\t\t{smalltalk: Nice weather}",
    "-\tA moat?\tCertainly.\t\tanswer=yes",
    "-\tA moat?\tNever.\t\tanswer=no",
]


class StoppedError(Exception):
    pass


def test_it_learns_new_fields_and_resumes_to_the_same_weights(tmp_path, monkeypatch):
    monkeypatch.setattr(neural, "_HEAD_RATE", 0.02)
    monkeypatch.setattr(neural, "_CHUNKS_A_STAGE", len(LINES))
    examples = [parse_line(line, "batch") for line in LINES]
    whole, broken = tmp_path / "whole", tmp_path / "broken"
    whole.mkdir()
    broken.mkdir()
    neural.train(Job(examples, whole, epochs=24, encoder="small"))

    def interrupt(done, total):
        if done > total / 2:
            raise StoppedError

    with pytest.raises(StoppedError):
        neural.train(Job(examples, broken, epochs=24, encoder="small", report=interrupt))
    reports = []
    neural.train(
        Job(examples, broken, epochs=24, encoder="small", report=lambda done, total: reports.append(done / total))
    )

    assert min(reports) > 0.45
    assert (broken / "encoder-1.data").read_bytes() == (whole / "encoder-1.data").read_bytes()
    model = NeuralModel(whole)
    for example in examples:
        tagging = model.tag(example.chunk)
        assert [(m.field, m.mode, m.evidence) for m in tagging.marks] == [
            (m.field, m.mode, m.evidence) for m in example.marks
        ]
        assert (tagging.answer, tagging.act) == (example.answer, example.act)
