import numpy as np
import pytest
import torch

from simulator.errors import UserError
from simulator.training.corpus.loading import load_split
from simulator.training.job import Job
from simulator.training.paper.rcnn import Network, expected_penalty
from simulator.training.paper.vectors import build_vectors
from simulator.training.run import train_model
from simulator.understanding.corpus import parse_line
from simulator.understanding.models.linear import Linear, load_arrays
from simulator.understanding.models.rcnn import RcnnModel
from simulator.understanding.models.rcnn_network import NUMPY, encode, generate, shapes
from simulator.understanding.models.svm import BagClassifier, SvmModel
from simulator.understanding.models.words import words_of
from simulator.understanding.tagging import Chunk

TALK = [
    "plain\t\tI [[own a dog|~rental_conditions=pets]].",
    "plain\t\tI [[play the piano|~rental_conditions=instruments]].",
    "plain\t\t[[車で通勤|~parking=car]]します",
    "explicit\t\tUnder [[80000 yen|!rent=80000]] please.",
    "explicit\t\tForget [[the balcony|-room_facilities=balcony]].",
    "act\t\tHas it got [[a balcony|?room_facilities=balcony]]?\t\tact=ask",
    "act\t\tThank you.\t\tact=thanks",
    "answer\tIs that fine?\tYes, sure.\t\tanswer=yes",
    "answer\tIs that fine?\tNo, never.\t\tanswer=no",
]


def test_the_bag_holds_content_words_with_numbers_and_names_abstracted():
    bag = words_of(Chunk("Any dogs in Nakano?", "東京で2匹を飼っています")).bag
    assert [word for word in bag if word] == ["dog", "PROP", "PROP", "NUM", "飼う", "居る"]


def test_evidence_is_the_words_whose_normalised_weight_passes_the_threshold():
    # Normalised, the weights are 1, 0.6, 0.5 and 0.
    weights = np.array([[3], [1.4], [1], [-1], [-2]], np.float32)
    classifier = BagClassifier(Linear(["dog", "big", "walk", "hate"], ["pets"], weights))
    words = words_of(Chunk("A dog?", "I walk big dogs"))
    judgement = classifier.judge(words.bag, 0.58)
    assert judgement.margins == pytest.approx([3.4])
    spans = words.spans(judgement.evidence(0))
    assert [(span.speaker, span.text) for span in spans] == [("customer", "big dogs"), ("agent", "dog")]
    assert classifier.judge(words.bag, None).evidence(0) == [6]


def test_the_svm_also_learns_values_modes_answers_and_acts(tmp_path):
    examples = [parse_line(line, "talk") for line in TALK]
    train_model("svm", Job(examples * 8, tmp_path))
    model = SvmModel(tmp_path)
    for example in examples:
        tagging = model.tag(example.chunk)
        assert (tagging.answer, tagging.act) == (example.answer, example.act)
        true = [(mark.field, mark.mode, None if mark.field == "rent" else mark.value) for mark in example.marks]
        assert [(mark.field, mark.mode, mark.value) for mark in tagging.marks] == true


def test_the_cell_follows_its_equations_and_skips_unselected_words():
    weights = {name: np.zeros((1, *shape)) for name, shape in shapes(1, 1).items()}
    weights |= {f"encoder_{name}": np.full((1, 1, 1), n) for name, n in (("first", 1), ("second", 2), ("out", 1))}
    inputs, selected = np.reshape([1.0, 9, 3], (1, 3, 1, 1)), np.reshape([1.0, 0, 1], (1, 3, 1, 1))
    # λ = ½. After the first word c¹ = ½ and c² = 1; after the third, c² = ½ + ½(½ + 6).
    assert np.arctanh(encode(NUMPY, weights, inputs, selected).item()) == pytest.approx(3.75)


def test_numpy_agrees_with_torch_and_padding_changes_nothing():
    torch.manual_seed(0)
    network, inputs = Network(2, 8).requires_grad_(False), torch.randn(1, 5, 1, 8)
    for weight in network.parameters():
        weight.normal_(0, 0.3)
    padded = torch.cat([torch.zeros(1, 3, 1, 8), inputs], dim=1)
    expected = generate(torch, dict(network.weights), padded)[:, 3:].numpy()
    assert generate(NUMPY, network.arrays(), inputs.numpy()) == pytest.approx(expected, abs=1e-5)


def test_the_penalty_counts_words_and_breaks():
    selection = torch.tensor([1.0, 1, 0, 0, 1]).view(1, 5, 1)
    assert expected_penalty(selection, torch.tensor([[0.021, 0.003]])).item() == pytest.approx(3 * 0.021 + 3 * 0.003)


def test_the_rcnn_finds_evidence_that_it_was_never_shown(dialogues, vectors, tmp_path):
    train, test = load_split([dialogues])
    unmarked = [parse_line(f"-\t{e.chunk.agent}\t[[{e.chunk.customer}|~{e.marks[0].field}]]") for e in train]
    train_model("rcnn", Job(unmarked, tmp_path, epochs=20, vectors=vectors))
    model = RcnnModel(tmp_path)
    marks = [model.tag(example.chunk).marks for example in test]
    assert [[mark.field for mark in some] for some in marks] == [[example.marks[0].field] for example in test]
    for (mark,), example in zip(marks, test, strict=True):
        # In this corpus any Japanese word gives its field away.
        if example.chunk.customer.isascii():
            quoted = [word for span in mark.evidence for word in span.text.split()]
            assert example.marks[0].evidence[0].text in quoted and len(quoted) <= 4


def test_an_interrupted_run_keeps_the_old_model_and_resumes_to_the_same_weights(dialogues, vectors, tmp_path):
    examples, reported = load_split([dialogues]).train[:48], []

    def train(folder, epochs, report=lambda done, total: None):
        train_model("rcnn", Job(examples, tmp_path / folder, epochs=epochs, vectors=vectors, report=report))

    def interrupt(done, total):
        if done > 0.8 * total:
            raise KeyboardInterrupt

    def files(folder):
        return {path.name: path.read_bytes() for path in (tmp_path / folder).iterdir() if path.is_file()}

    train("broken", 1)
    old = files("broken")
    with pytest.raises(KeyboardInterrupt):
        train("broken", 3, interrupt)
    assert files("broken") == old
    train("broken", 3, lambda done, total: reported.append(done / total))
    train("whole", 3)
    assert reported[0] > 2 / 3
    assert files("broken") == files("whole") != old
    assert not (tmp_path / "broken" / ".training").exists()
    assert load_arrays(tmp_path / "whole" / "network.npz")[0]["penalties"] == [0.021, 0.003]


def test_wide_vectors_are_reduced_to_200_dimensions(tmp_path):
    rows = np.random.default_rng(0).normal(size=(3, 300))
    lines = [f"{word} {' '.join(map(str, row))}" for word, row in zip(["Dog", "cat", "ferret"], rows, strict=True)]
    (tmp_path / "glove.txt").write_text("\n".join(lines), encoding="utf-8")
    vectors = build_vectors([words_of(Chunk("", "dog cat"))] * 2, tmp_path / "glove.txt")
    _, ferret, stoat, weasel = vectors.rows(words_of(Chunk("", "ferrets stoats weasels")))
    assert ferret != stoat == weasel
    assert vectors.matrix([ferret]).shape == (1, 200)


@pytest.mark.parametrize(
    ("text", "cause"), [("dog 1 2\ncat 1", "line 2: expected a word and 2"), ("犬 1 2", "too few")]
)
def test_unusable_vectors_are_refused(tmp_path, text, cause):
    (tmp_path / "bad.txt").write_text(text, encoding="utf-8")
    with pytest.raises(UserError, match=cause):
        build_vectors([words_of(Chunk("", "dog cat"))] * 2, tmp_path / "bad.txt")
