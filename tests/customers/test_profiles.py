import re
import tomllib
from pathlib import Path

import pytest

from simulator.conditions import Condition
from simulator.customers.needs import need_status
from simulator.customers.profile import all_profiles, load_profile
from simulator.dialogue.events import Noted
from simulator.dialogue.state import State
from simulator.errors import UserError
from simulator.language.text import JAPANESE, fold
from simulator.paths import bundled
from simulator.training.corpus.loading import load_split

BUNDLED = sorted(bundled("profiles").glob("*.toml"))
RENT = '[[need]]\nfield = "rent"\nvalue = 90000\n'


@pytest.mark.parametrize("path", BUNDLED, ids=lambda path: path.stem)
def test_a_bundled_profile_is_bilingual_and_can_be_satisfied(path, demo):
    profile = load_profile(path)
    said = [*profile.answers.values(), *(want.hints for want in profile.wants)]
    assert all(len(wordings["en"]) == len(wordings["ja"]) for wordings in said)
    assert profile.languages == ("en", "ja")
    assert JAPANESE.search(profile.story.ja) and not JAPANESE.search(profile.story.en)
    homes = demo.search(profile.needs, limit=50).homes
    assert sum(all(demo.meets(home, need) for need in profile.needs) for home in homes) == 50


def test_the_bundled_profiles_have_every_manner():
    assert len(BUNDLED) == 16
    assert {load_profile(path).manner for path in BUNDLED} == {"plain", "terse", "chatty", "indirect", "changeable"}


def strings(value):
    if isinstance(value, str):
        return [value]
    parts = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return [text for part in parts for text in strings(part)]


def letters(text):
    return re.sub(r"[\W_]", "", fold(text))


def test_no_customer_sentence_is_in_the_training_corpus():
    split = load_split()
    corpus = "\n".join(letters(example.chunk.customer) for example in split.train + split.test)
    written = strings(
        [tomllib.loads(path.read_text(encoding="utf-8")) for path in [*BUNDLED, bundled("customer.toml")]]
    )
    sentences = {part for said in written for part in re.split(r"[.!?。！？]|\{\w+\}", said)}
    long = [s for s in sentences if (len(s) > 11 if JAPANESE.search(s) else len(s.split()) > 4)]
    assert len(long) > 300 and len(corpus) > 100_000
    assert [sentence for sentence in long if letters(sentence) in corpus] == []


def test_the_examples_in_the_manual_load(write_profile):
    manual = (Path(__file__).parents[2] / "docs" / "profiles.md").read_text(encoding="utf-8")
    short, long = (load_profile(write_profile(text)) for text in re.findall(r"```toml\n(.*?)```", manual, re.S))
    assert (short.needs, short.languages, short.title.ja) == ([Condition("rent", "<=", 120000)], ("en", "ja"), "mine")
    assert (long.languages, long.title.ja) == (("en",), "A gardener with a cat")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp932"])
def test_a_profile_saved_on_windows_reads_the_same(write_profile, encoding):
    text = f'story = "猫と一緒に、静かな街で暮らしたいと思っています。"\n{RENT}hints = "給料が安いんです。"\n'
    profile = load_profile(write_profile(text.replace("\n", "\r\n"), encoding=encoding))
    assert (profile.wants[0].hints["ja"], profile.languages) == (("給料が安いんです。",), ("ja",))


RELEASED_TOPICS = """household bedrooms tenure rent price work location life walk age parking anything_else people date size
workplace near change"""


@pytest.mark.parametrize("topic", RELEASED_TOPICS.split())
def test_a_profile_may_name_every_topic_that_was_released(write_profile, topic):
    profile = load_profile(write_profile(f'[answers]\n{topic} = "Well."\n{RENT}topic = "{topic}"'))
    assert (list(profile.answers), profile.wants[0].topic) == ([topic], topic)


def test_saved_profiles_join_the_bundled(tmp_path, monkeypatch):
    monkeypatch.setenv("SASSHI_HOME", str(tmp_path))
    (tmp_path / "profiles").mkdir()
    (tmp_path / "profiles" / "mine.toml").write_text(RENT + '[[need]]\nfield = "available_date"\nvalue = 2030-04-01')
    assert [profile.key for profile in all_profiles()][-2:] == ["young-family", "mine"]
    assert load_profile("mine").needs[1] == Condition("available_date", "<=", "2030-04-01")


@pytest.mark.parametrize(
    ("text", "line", "cure"),
    [
        (RENT + '\n[[need]]\nfield = "kitchn"\nvalue = "spacious"', 6, "Did you mean `kitchen`?"),
        (RENT + '[[need]]\nfield = "parking"\nvalue = "yes"', 6, "Use one of: car, motorbike"),
        (RENT + '[[need]]\nfield = "price"\nvalue = "50 million"', 6, "in digits"),
        (RENT + '[[need]]\nfield = "parking"', 4, "`value` is missing"),
        (RENT + 'hints = [\n  "One.",\n  "Two.",\n]\nhint = "Three."', 8, "Did you mean `hints`?"),
        (RENT + 'hints.jp = "はい"', 4, "Use one of: en, ja"),
        (RENT + 'op = "<"', 4, "`<=`"),
        (RENT + "hints = [\n  3,\n]", 4, "`hints` is not as it should be"),
        (RENT + 'manner = "terse"', 4, "above the first"),
        ('# mine\nmanner = "grumpy"\n' + RENT, 2, "Use one of: plain, terse"),
        ('likes = ["kitchen=big"]\n' + RENT, 1, "multi_burner"),
        ('[answers]\nwork = "Ueno"\nhousehld = "Me."\n' + RENT, 3, "Did you mean `household`?"),
        ('\n[[need]]\nfield = "commute"\nvalue = 30', 2, 'place = "Shinjuku"'),
        (RENT + "at_first = 80,000", 4, "without commas"),
        ('title = "Nobody"', 1, "[[need]]"),
        ("", 1, "[[need]]"),
    ],
)
def test_a_mistake_names_its_line_and_cure(write_profile, text, line, cure):
    with pytest.raises(UserError) as raised:
        load_profile(write_profile(text))
    assert f"mine.toml, line {line}: " in str(raised.value)
    assert cure in str(raised.value)


def test_an_unknown_name_lists_the_known():
    with pytest.raises(UserError, match="couple-who-cook"):
        load_profile("nobody")


BUDGET, TWO_ROOMS = Condition("rent", "<=", 90000), Condition("floor_plan", ">=", 2)
NAKANO = Condition("area", "=", "Nakano")


@pytest.mark.parametrize(
    ("need", "entries", "status"),
    [
        (BUDGET, [(BUDGET.but(value=80000), "stated")], "held"),
        (BUDGET, [(BUDGET.but(value=95000), "stated")], "hidden"),
        (BUDGET, [(BUDGET.but(op=">="), "stated")], "hidden"),
        (BUDGET, [(BUDGET.but(strength="nice"), "stated")], "hidden"),
        (BUDGET, [(BUDGET, "proposed")], "proposed"),
        (BUDGET, [(BUDGET, "rejected")], "hidden"),
        (Condition("tenure", "=", "rent"), [(BUDGET, "stated")], "held"),
        (TWO_ROOMS, [(Condition("floor_plan", "=", 2, implicit=True), "confirmed")], "held"),
        (TWO_ROOMS.but(op="<="), [(Condition("floor_plan", "=", 2, implicit=True), "confirmed")], "hidden"),
        (NAKANO, [(NAKANO.but(value="中野区"), "stated")], "held"),
        (NAKANO, [(NAKANO.but(group=1), "stated"), (NAKANO.but(value="Ota", group=1), "stated")], "hidden"),
        (
            Condition("commute", "<=", 40, place="Ueno"),
            [(Condition("commute", "<=", 30, place="渋谷"), "stated")],
            "hidden",
        ),
    ],
)
def test_a_need_is_held_only_when_it_is_guaranteed(need, entries, status):
    assert need_status(need, State(entries=tuple(Noted(*entry) for entry in entries))) == status
