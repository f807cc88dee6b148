"""The agent's side is made from its own wording, so these do not depend on a model."""

import pytest

from simulator.conditions import Condition, Span
from simulator.customers.customer import Customer
from simulator.customers.hearing import hear
from simulator.customers.profile import load_profile
from simulator.dialogue.events import Noted
from simulator.dialogue.topics import topics
from simulator.dialogue.wording import clarifying
from simulator.dialogue.wording.conditions import ConditionWords
from simulator.dialogue.wording.homes import HomeWords
from simulator.domain.fields import fields
from simulator.language.phrasebook import Phrasebook
from simulator.language.text import JAPANESE

PETS, BUDGET = Condition("rental_conditions", "=", "pets"), Condition("rent", "<=", 100000)
GARDEN = Condition("room_facilities", "=", "garden")
FEATURES = [Condition(name, "=", value) for name, field in fields().items() for value in field.values]
FIGURES = [
    Condition("rent", "<=", 105000),
    Condition("price", "<=", 125000000),
    Condition("floor_area", ">=", 32.5),
    Condition("floor_plan", "=", 3),
    Condition("station_walk", "<=", 7),
    Condition("commute", "<=", 40, place="Shinjuku"),
    Condition("area", "=", "Setagaya"),
]
CAT_OWNER = """
[[need]]
field = "rental_conditions"
value = "pets"
hints = ["My cat comes too.", "She is a tabby."]
[[need]]
field = "rent"
value = 100000
"""


class Agent:
    def __init__(self, listings, language="en"):
        self.listings, self.language = listings, language
        self.words, self.say = ConditionWords(listings.market, language), Phrasebook("agent", language)

    def ask(self, topic):
        return topics()[topic].question.name(self.language)

    def note(self, *conditions):
        return self.say("noted", conditions=self.words.describe_all(conditions)) + " "

    def propose(self, *conditions):
        evidence = (Span("customer", 0, 4, "well"),)
        entries = [Noted(c.but(implicit=True, evidence=evidence), "proposed", "well") for c in conditions]
        return clarifying.propose(entries, self.words)

    def relax(self, old, new):
        change = self.say("loosen", old=self.words.describe(old), new=self.words.describe(new))
        return self.say("relaxation", changes=change, count=12) + " " + self.say("shall_i")

    def offer(self, *searches):
        homes = [self.listings.search(search, limit=1).homes[0] for search in searches]
        lines = map(HomeWords(self.listings, self.words, searches[0], [home.id for home in homes]).line, homes)
        return "\n".join([self.say("presenting", count=9), *lines, self.say("offer", count=len(homes))])


@pytest.fixture
def agent(demo):
    return Agent(demo)


@pytest.fixture
def customer(write_profile, demo):
    return Customer(load_profile(write_profile(CAT_OWNER)), "en", demo, 0)


@pytest.mark.parametrize("language", ["en", "ja"])
def test_every_condition_is_heard_as_it_was_meant(demo, language):
    agent = Agent(demo, language)
    for condition in [*FEATURES, *FIGURES]:
        pair = (condition, Condition("building_age", "<=", 15))
        assert hear(agent.note(*pair), demo.market, language).noted == pair
        heard = hear(agent.propose(*pair), demo.market, language)
        assert {c.meaning for c in heard.proposal} == {c.meaning for c in pair}
    others = (
        BUDGET.but(strength="nice"),
        Condition("area", "!=", "Adachi"),
        Condition("floor_plan", ">=", 2, layout="2LDK"),
    )
    assert hear(agent.note(*others), demo.market, language).noted == others
    looser = BUDGET.but(value=112000)
    assert hear(agent.relax(BUDGET, looser), demo.market, language).changes == ((BUDGET, looser),)


def test_hints_then_rephrases_then_says_it_outright(agent, customer):
    said = [customer.reply(agent.note(BUDGET) + agent.ask("anything_else")) for _ in range(3)]
    assert set(said[:2]) == {"My cat comes too.", "She is a tabby."}
    assert "a place that allows pets" in said[2]


def answer(customer, text):
    """Past a "why?", which they ask at most once."""
    said = customer.reply(text)
    return customer.reply(text) if said.endswith("?") else said


def test_confirms_what_is_right_and_corrects_the_rest(agent, customer):
    assert "yes" in answer(customer, agent.propose(PETS)).lower()
    assert answer(customer, agent.propose(GARDEN)).startswith("No")
    partly = answer(customer, agent.propose(PETS, GARDEN))
    assert partly.startswith("Yes") and "a garden" in partly and "pets" not in partly
    wrong_value = answer(customer, agent.propose(BUDGET.but(value=130000)))
    assert wrong_value.startswith("No") and "¥100,000" in wrong_value


def test_corrects_what_was_wrongly_noted(agent, customer):
    said = customer.reply(agent.note(GARDEN, BUDGET.but(value=10000)) + agent.ask("life"))
    assert "a garden" in said and "¥100,000" in said


def test_notices_a_refused_inference_among_the_reasons_for_a_home(agent, customer):
    answer(customer, agent.propose(GARDEN))
    assert "a garden" in customer.reply(agent.offer([GARDEN, PETS, BUDGET]))


def test_loosens_only_what_keeps_the_need(agent, customer):
    assert customer.reply(agent.relax(BUDGET, BUDGET.but(value=110000))).startswith("No")
    assert customer.reply(agent.relax(BUDGET.but(value=80000), BUDGET.but(value=95000))).startswith("Yes")


def test_turns_down_a_home_and_says_why(agent, customer):
    said = customer.reply(agent.offer([PETS.but(op="!="), BUDGET]))
    assert "pets allowed" in said
    assert customer.turned_down == 1


def test_takes_the_home_that_meets_every_need_and_then_is_done(agent, customer):
    said = answer(
        customer, agent.note(PETS, BUDGET) + agent.offer([PETS, BUDGET.but(op=">=", value=200000)], [PETS, BUDGET])
    )
    assert "second one" in said or "umber 2" in said
    assert customer.turned_down == 0
    assert customer.reply(agent.say("farewell")) is None


def test_lets_stand_what_the_user_asked_for(agent, customer):
    customer.overhear(agent.ask("life"), "I want a garden")
    assert "garden" not in customer.reply(agent.note(GARDEN) + agent.ask("anything_else"))


def test_does_not_raise_again_what_the_user_confirmed(agent, customer):
    customer.overhear(agent.propose(PETS), "yes")
    said = customer.reply(f"{agent.say('confirmed')} {agent.ask('anything_else')}")
    assert "¥100,000" in said and "cat" not in said and "tabby" not in said


def test_asks_to_see_the_list_when_seated_after_it(agent, customer):
    said = customer.reply(agent.say("offer", count=3))
    assert "show me" in said or "see the homes" in said


def test_follows_a_switch_of_language(agent, customer):
    customer.language = "ja"
    said = customer.reply(agent.ask("rent"))
    assert JAPANESE.search(said) and "10万円" in said


def test_changes_their_mind(agent, write_profile, demo):
    customer = Customer(load_profile(write_profile('manner = "changeable"' + CAT_OWNER)), "en", demo, 0)
    assert "¥80,000" in customer.reply(agent.ask("rent"))
    assert "¥" not in customer.reply(agent.note(BUDGET.but(value=80000)) + agent.ask("walk"))
    assert "¥100,000" in customer.reply(agent.ask("life"))


def test_manners_show(agent, write_profile, demo):
    def talk(manner):
        customer = Customer(load_profile(write_profile(f'manner = "{manner}"' + CAT_OWNER)), "en", demo, 0)
        return len(" ".join(customer.reply(agent.ask(topic)) for topic in ("rent", "walk", "age", "life")))

    assert talk("terse") * 1.5 < talk("plain") < talk("chatty")


def test_leaves_an_agent_that_makes_no_sense(customer):
    said = [customer.reply("Lorem ipsum.") for _ in range(31)]
    assert all(said[:30]) and "Goodbye" in said[29] and said[30] is None
