"""What an agent knows of terms and process. Users can edit it: see docs/conversation.md."""

import re
from functools import cache

from simulator.domain.editable import load_bundled, load_editable
from simulator.domain.fields import Named
from simulator.language.text import fold

_MOST_AT_ONCE = 2


class Subject(Named, frozen=True, forbid_unknown_fields=True):
    #: A regular expression for the questions that it answers.
    words: str
    #: Whether it holds only for homes in Japan, and what to say of homes elsewhere if so.
    japan: bool = False
    elsewhere: Named | None = None
    #: What is enough for one who does not ask what it is or why.
    brief: Named | None = None
    #: A broad subject is used only where no other fits.
    broad: bool = False
    #: Whether no listing could answer it, so that it is explained even when it is asked of one home.
    unlisted: bool = False
    #: `field=value`, where a listing may settle the matter for one home.
    feature: str = ""

    def __post_init__(self) -> None:
        _compiled(self.words)


def knowledge() -> dict[str, Subject]:
    return load_editable("knowledge.toml", dict[str, Subject])


def is_as_bundled(key: str) -> bool:
    """Whether the user has left the subject's words alone."""
    original = load_bundled("knowledge.toml", dict[str, Subject]).get(key)
    return original is not None and original.words == knowledge()[key].words


def find_subjects(text: str, *, broad: bool = True) -> tuple[str, ...]:
    """The subjects that the text asks about. Where two match the same words, the longer match wins."""
    folded, subjects = fold(text), knowledge()
    matches = {key: match for key, subject in subjects.items() if (match := _compiled(subject.words).search(folded))}
    found: list[str] = []
    for key in sorted(matches, key=lambda key: (subjects[key].broad, -len(matches[key][0]))):
        start, end = matches[key].span()
        apart = all(end <= matches[other].start() or start >= matches[other].end() for other in found)
        if apart and not (subjects[key].broad and (found or not broad)):
            found.append(key)
    return tuple(sorted(found[:_MOST_AT_ONCE], key=lambda key: matches[key].start()))


_compiled = cache(re.compile)
