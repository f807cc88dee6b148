"""Fitting the classifier of what a question is about. Run as a module, it replaces the bundled one."""

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.svm import LinearSVC

from simulator.language import LANGUAGES, Language
from simulator.understanding.models.linear import Linear
from simulator.understanding.subjects import features, model_path

#: Weights are kept in these steps, so that most are 0 and the file is small.
_STEP = 1 / 16


def labelled_questions(language: Language) -> list[list[str]]:
    """Each subject with a question on it."""
    lines = model_path(language).with_suffix(".tsv").read_text(encoding="utf-8").splitlines()
    return [line.split("\t") for line in lines]


def fit(language: Language) -> Linear:
    subjects, questions = zip(*labelled_questions(language), strict=True)
    found = [features(question) for question in questions]
    counter = CountVectorizer(analyzer=list, min_df=3)
    rows = counter.fit_transform(found).multiply(1 / np.sqrt([[len(own)] for own in found]))
    svm = LinearSVC(C=0.7, fit_intercept=False, random_state=0).fit(rows, subjects)
    weights = np.vstack([np.round(svm.coef_.T / _STEP) * _STEP, np.zeros(len(svm.classes_))])
    return Linear(counter.get_feature_names_out().tolist(), svm.classes_.tolist(), weights)


if __name__ == "__main__":
    for language in LANGUAGES:
        fit(language).save(model_path(language))
