import pytest

from simulator import api
from simulator.errors import UserError
from simulator.paths import bundled
from simulator.training.corpus.loading import load_split
from simulator.understanding.models.loading import MODEL_KINDS, load_model, read_manifest


def found(text, **options):
    return {(c.field, c.value) for c in api.interpret(text, **options).reading.conditions}


@pytest.mark.parametrize("model", MODEL_KINDS)
@pytest.mark.parametrize("text", ["I will live alone.", "一人暮らしの予定です"])
def test_every_model_takes_the_papers_hint(model, text):
    assert ("floor_plan", 1) in found(text, model=model)


@pytest.mark.parametrize(
    ("text", "clarification"),
    [
        ("I will live alone.", "As you live alone, one bedroom is large enough, isn't it?"),
        ("I've got two cats", "As you have two cats, you'll need a place that allows pets, won't you?"),
        ("猫を飼ってます", "猫を飼っていらっしゃるので、ペット可の物件がよろしいですよね？"),
        ("Two bedrooms, please.", None),
    ],
)
def test_clarifications(text, clarification):
    assert api.interpret(text).clarification == clarification


@pytest.mark.parametrize(
    "text",
    ["I don't own a car.", "We had a parrot when I was small.", "My cousin has a drum kit.", "犬は飼っていません"],
)
def test_denied_past_and_other_peoples_facts_imply_nothing(text):
    assert found(text) == set()


@pytest.mark.parametrize(
    "text", ["🐈🐈 ｲﾇを飼っています、家賃は８．５万円まで㎡", "👨‍👩‍👧 ﬁne. I   have a DOG 🐕 <s> </s>"]
)
def test_offsets_count_the_text_as_given(text):
    spans = [span for condition in api.interpret(text).reading.conditions for span in condition.evidence]
    assert any("ｲﾇ" in span.text or "DOG" in span.text for span in spans)
    assert all(text[span.start : span.end] == span.text for span in spans)


def test_a_long_turn_is_read_to_its_end():
    assert ("rental_conditions", "pets") in found("It has been a long week at the office. " * 60 + "I have a cat.")


def test_a_turn_past_the_limit_is_refused():
    with pytest.raises(UserError, match="4,000 characters"):
        api.interpret("a" * 4001)


@pytest.mark.parametrize(("model", "megabytes"), [("neural", 125), ("rcnn", 10), ("svm", 10)])
def test_the_weights_are_small_and_never_saw_the_test_split(model, megabytes):
    assert sum(path.stat().st_size for path in bundled("models", model).iterdir()) <= megabytes * 10**6
    learnt, split = set(read_manifest(model).batches), load_split()
    assert len(learnt & {example.batch for example in split.train}) > 200
    assert learnt.isdisjoint(example.batch for example in split.test)


def test_a_damaged_model_is_named(tmp_path):
    (tmp_path / "model.json").write_bytes(bundled("models", "neural", "model.json").read_bytes())
    with pytest.raises(UserError, match="damaged"):
        load_model(str(tmp_path))
