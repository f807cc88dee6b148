"""The model of what an utterance asks for, from the bundled phrasings. None of them is in a recording."""

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from simulator.language import LANGUAGES, Language
from simulator.paths import bundled
from simulator.speech.grammar.frames import read_frames
from simulator.speech.grammar.julian import choose_grammars, read_grammars
from simulator.speech.logs.readers.json_values import split_text
from simulator.speech.orders.gist import CHAT, GistModel, gist_path, terms
from simulator.speech.orders.wording import wording
from simulator.speech.recording.script import DEFAULT_GRAMMARS
from simulator.speech.resolution.keywords import Keywords
from simulator.speech.selection.sounds import Sound


def write_gists() -> None:
    """Replaces the bundled models."""
    for language in LANGUAGES:
        fit_gist(language).save(gist_path(language))


def fit_gist(language: Language) -> GistModel:
    folder = choose_grammars(DEFAULT_GRAMMARS, language)
    keywords = Keywords(language, read_frames(folder, read_grammars(folder)))
    robot = wording(language).compiled["robot"]
    examples, meanings = [], []
    for path in sorted(bundled("ogss", "phrasings").glob(f"*.{language}.tsv")):
        for line in path.read_text(encoding="utf-8").splitlines():
            meaning, text = line.split("\t")
            said = split_text(text)
            unnamed = tuple(word for word in said if meaning == CHAT or not robot.search(word.word.lower()))
            # Not every recognizer writes stops, and an order is one whether or not it names the robot.
            for own, has_stops in ((said, True), (said, False), (unnamed, True)):
                words, stops = tuple(word.word for word in own), tuple(word.stop for word in own if has_stops)
                examples.append(list(terms(Sound(words, (), "", (), stops), keywords.of_medium(words), language)))
                meanings.append(meaning)
    counter = CountVectorizer(analyzer=list, min_df=4)
    model = LogisticRegression(C=1.5, max_iter=300).fit(counter.fit_transform(examples), meanings)
    weights = np.vstack([model.coef_.T, model.intercept_])
    return GistModel(counter.get_feature_names_out().tolist(), model.classes_.tolist(), weights)
