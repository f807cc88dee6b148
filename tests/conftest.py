import os
import subprocess
import sys

import pytest

from simulator.listings.database import open_listings
from simulator.understanding.corpus import parse_line
from simulator.understanding.tagging import Tagging


@pytest.fixture(scope="session", autouse=True)
def _away_from_the_users_data(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SASSHI_HOME", str(tmp_path_factory.mktemp("home")))
        patch.delenv("NO_COLOR", raising=False)
        yield


@pytest.fixture(scope="session")
def demo(_away_from_the_users_data):
    return open_listings()


@pytest.fixture
def home(tmp_path, monkeypatch):
    """A data folder of this test's own."""
    monkeypatch.setenv("SASSHI_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def sasshi():
    """Runs the real command in a process of its own."""

    def run(*arguments, stdin="", **environment):
        command = [sys.executable, "-m", "simulator", *map(str, arguments)]
        return subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", env=os.environ | environment)

    return run


class Scripted:
    """A model that knows the right marks, so that what follows the model is tested apart from its weights."""

    def __init__(self):
        self._taggings = {}

    def teach(self, marked, extras=""):
        """Takes a corpus's marked text, and gives it back plain."""
        example = parse_line(f"-\t\t{marked}\t\t{extras}")
        scores = {"kitchen": 0.21, "storage": 0.08, "parking": 0.02}
        self._taggings[example.chunk.customer] = Tagging(example.marks, example.answer, example.clauses, scores)
        return example.chunk.customer

    def tag(self, chunk):
        return self._taggings.get(chunk.customer, Tagging())


@pytest.fixture
def scripted():
    return Scripted()
