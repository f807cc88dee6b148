import numpy as np
import pytest

from simulator.domain.knowledge import knowledge
from simulator.language import LANGUAGES
from simulator.paths import bundled
from simulator.training.subjects import fit
from simulator.understanding.models.linear import Linear
from simulator.understanding.subjects import NONE, model_path, subjects_asked


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("what is key money, and what is the deposit?", ("key_money", "deposit")),
        ("could my friend sleep over now and then?", ("guests",)),
        ("how far is the nearest bakery?", ()),
        ("友達を泊めても平気ですか", ("guests",)),
    ],
)
def test_a_question_gets_the_explanations_that_it_calls_for(question, expected):
    assert subjects_asked(question) == expected


def test_words_that_a_user_has_edited_decide(tmp_path, monkeypatch):
    monkeypatch.setenv("SASSHI_HOME", str(tmp_path))
    edited = bundled("knowledge.toml").read_text(encoding="utf-8")
    edited += '\n[bread]\nwords = "bakery"\nen = "Try the high street."\nja = "商店街にございます。"\n'
    (tmp_path / "knowledge.toml").write_text(edited, encoding="utf-8")
    assert subjects_asked("how far is the nearest bakery?") == ("bread",)


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_bundled_classifier_is_fitted_on_the_bundled_questions(language):
    stored, fitted = Linear.load(model_path(language)), fit(language)
    assert {*stored.classes} == {NONE, *knowledge()}
    assert stored.rows == fitted.rows
    assert np.abs(stored.weights - fitted.weights).max() < 0.1
