"""The agent's side is acts with no words, so these depend on neither a model nor the agent's wording."""

import pytest

from simulator.conditions import Condition
from simulator.customers.customer import Customer
from simulator.customers.impression import Impression
from simulator.customers.profile import load_profile
from simulator.dialogue.acts import Ask, Booked, Changed, Compare, Infer, Present, Remark
from simulator.dialogue.events import Question, Viewing
from simulator.dialogue.turn import Turn
from simulator.language.text import JAPANESE
from simulator.listings.database import Order

PETS, BUDGET = Condition("rental_conditions", "=", "pets"), Condition("rent", "<=", 100000)
GARDEN = Condition("room_facilities", "=", "garden")
HINTS = {"My cat comes too.", "She is a tabby."}
CAT_OWNER = """
[[need]]
field = "rental_conditions"
value = "pets"
hints = ["My cat comes too.", "She is a tabby."]
[[need]]
field = "rent"
value = 100000
"""


def ask(topic):
    return Ask(Question("topic", topic))


def note(*conditions):
    return Changed(added=conditions)


def propose(*conditions):
    return Ask(Question("proposal", conditions=tuple(c.but(implicit=True) for c in conditions)))


def relax(old, new):
    return Ask(Question("change", changes=((old, new),)))


def offer(*homes):
    return Present(homes, 9, 9)


class Talk:
    def __init__(self, customer):
        self.customer, self.turns = customer, []

    def __call__(self, *acts, after="…"):
        """The customer's answer to the acts, past the "why?" that they may ask once."""
        self.turns.append(Turn("", (), 0, after, acts=acts))
        said = self.customer.reply(self.turns)
        question = Impression(acts).question
        return self(*acts) if question and question.conditions and said.endswith(("?", "？")) else said


@pytest.fixture
def seat(write_profile, demo):
    def seat(text=CAT_OWNER, language="en", seed=0):
        return Talk(Customer(load_profile(write_profile(text)), language, demo, seed))

    return seat


@pytest.fixture
def talk(seat):
    return seat()


@pytest.fixture(scope="module")
def homes(demo):
    """One that allows no pets, then two that suit."""
    found = [*demo.search([PETS.but(op="!="), BUDGET], limit=1).homes, *demo.search([PETS, BUDGET], limit=2).homes]
    return tuple(home.id for home in found)


@pytest.fixture
def browse(seat, homes):
    """The first customer to say the words on seeing the homes."""

    def browse(*words):
        for seed in range(200):
            talk = seat(seed=seed)
            said = talk(note(PETS, BUDGET), offer(*homes)).lower()
            if all(word in said for word in words):
                return talk
        raise AssertionError(f"nobody said {words}")

    return browse


def test_hints_then_rephrases_then_says_it_outright(talk):
    said = [talk(note(BUDGET), ask("anything_else")) for _ in range(3)]
    assert set(said[:2]) == HINTS
    assert "a place that allows pets" in said[2]


def test_states_a_need_as_soon_as_the_homes_lack_it(talk, homes):
    said = talk(note(BUDGET), offer(homes[0]))
    assert "pets allowed" in said and "a place that allows pets" in said
    assert talk.customer.turned_down == 1


def test_names_the_need_when_a_fact_of_life_is_ignored(seat):
    talk = seat('[answers]\nwork = ["I work in Ueno.", "Ueno."]\n[[need]]\nfield="commute"\nvalue=30\nplace="Ueno"')
    assert talk(ask("where")) in ("I work in Ueno.", "Ueno.")
    assert "30 minutes" in talk(ask("work"))


def test_a_released_topic_answers_the_question_that_now_covers_it(seat):
    assert seat('[answers]\ntenure = "We rent."' + CAT_OWNER)(ask("terms")) == "We rent."


def test_confirms_what_is_right_and_corrects_the_rest(talk):
    assert "yes" in talk(propose(PETS)).lower()
    assert talk(propose(GARDEN)).startswith(("No", "That's a no"))
    wrong_value = talk(propose(BUDGET.but(value=130000)))
    assert wrong_value.startswith("No") and "¥100,000" in wrong_value


def test_half_agrees_in_three_ways(seat):
    said = [seat(seed=seed)(propose(PETS, GARDEN)) for seed in range(20)]
    ways = {("first" in text, "pets" in text, "garden" in text) for text in said}
    assert ways == {(True, False, False), (False, True, True), (False, False, True)}


def test_corrects_what_was_wrongly_noted_until_it_is_dropped(talk):
    said = talk(note(GARDEN, BUDGET.but(value=10000)), ask("life"))
    assert "a garden" in said and "¥100,000" in said
    assert talk(Changed((BUDGET,), removed=(GARDEN,), overwritten=(BUDGET.but(value=10000),)), ask("life")) in HINTS


def test_objects_to_a_wrong_assumption_and_lets_a_right_one_pass(talk):
    assert "a garden" in talk(Infer((GARDEN,), ()), ask("rent"))
    assert "pets" not in talk(Infer((PETS,), ()), ask("rent"))


def test_gives_the_limit_again_when_it_was_taken_the_wrong_way_round(talk):
    assert talk(note(BUDGET.but(op=">=")), ask("life")).count("¥100,000") == 2


def test_loosens_only_what_keeps_the_need(talk):
    assert talk(relax(BUDGET, BUDGET.but(value=110000))).startswith("No")
    assert talk(relax(BUDGET.but(value=80000), BUDGET.but(value=95000))).startswith("Yes")


@pytest.mark.parametrize("language", ["en", "ja"])
def test_speaks_only_of_homes_that_suit(seat, homes, language):
    said = " ".join(
        seat(language=language, seed=seed)(note(PETS, BUDGET), offer(*homes)) for seed in range(150)
    ).lower()
    assert not any(first in said for first in ("first one", "number 1", "1番", "最初の物件"))
    errands = {
        "en": ("balcony", " and ", "shortlist", "view", "settle"),
        "ja": ("何階", "どちら", "キープ", "内見", "決め"),
    }
    assert all(word in said for word in errands[language])


def test_is_done_once_the_choice_is_taken_down(browse, homes):
    talk = browse("settle on")
    assert talk(Ask(Question("apply", homes=homes[1:2]))).startswith("Yes")
    assert talk(Remark("chosen", homes=homes[1:2])) is None
    assert talk.customer.unserved == 0


def test_gives_a_day_for_the_viewing_and_is_then_done(browse, homes):
    talk = browse("arrange", " and ")
    booked = Booked(tuple(map(Viewing, homes[1:])))
    assert any(day in talk(booked, Ask(Question("day", homes=homes[1:]))) for day in ("day", "tomorrow"))
    assert talk(booked) is None


def test_takes_back_what_they_did_not_ask_for(browse, homes):
    talk = browse("arrange")
    said = talk(Remark("chosen", homes=homes[1:2]))
    assert "take that back" in said or "cancel the application" in said
    assert talk.customer.unserved == 1


def test_prefers_the_home_that_wins_the_comparison(browse, homes):
    talk = browse("cheaper")
    said = talk(Compare((homes[2], homes[1]), Order("rent"))).lower()
    assert "third one" in said or "number 3" in said


def test_asks_twice_and_then_moves_on(browse):
    talk = browse("shortlist")
    assert "hold on to" in talk(Remark("i_see"))
    said = talk(Remark("i_see"))
    assert "hold on to" not in said and "shortlist" not in said
    assert talk.customer.unserved == 2


def test_lets_stand_what_the_user_asked_for(talk):
    talk.customer.overhear(talk.turns, "I want a garden")
    assert "garden" not in talk(note(GARDEN), ask("anything_else"))


def test_follows_turns_that_were_made_with_the_mouse(talk):
    talk(note(PETS, BUDGET), ask("walk"))
    talk.turns.append(Turn("", (), 0, acts=(Changed(removed=(BUDGET,)),)))
    assert "¥100,000" in talk(ask("anything_else"), after=None)


def test_stays_with_a_home_that_suits_when_the_search_changes(talk, homes):
    talk(offer(*homes))
    said = talk(note(PETS)).lower()
    assert "second one" in said or "number 2" in said


def test_asks_to_see_homes_again_once_the_search_has_changed(talk, homes):
    talk(offer(homes[0]))
    said = talk(note(PETS))
    assert "show me" in said or "see the homes" in said


def test_follows_a_switch_of_language(talk):
    talk.customer.language = "ja"
    said = talk(ask("rent"))
    assert JAPANESE.search(said) and "10万円" in said


def test_changes_their_mind(seat):
    talk = seat('manner = "changeable"' + CAT_OWNER)
    assert "¥80,000" in talk(ask("rent"))
    assert "¥" not in talk(note(BUDGET.but(value=80000)), ask("walk"))
    assert "¥100,000" in talk(ask("life"))


def test_manners_show(seat):
    def length(manner):
        talk = seat(f'manner = "{manner}"' + CAT_OWNER)
        return len(" ".join(talk(ask(topic)) for topic in ("rent", "walk", "age", "life")))

    assert length("terse") * 1.5 < length("plain") < length("chatty")


def test_leaves_an_agent_that_makes_no_sense(talk):
    said = [talk() for _ in range(31)]
    assert all(said[:30]) and "Goodbye" in said[29] and said[30] is None


def test_an_inference_counts_however_it_is_voiced():
    assumed, held = GARDEN.but(implicit=True), BUDGET.but(implicit=True)
    heard = Impression((note(held, Condition("parking", "=", "car")), Infer((assumed,), ()), propose(PETS)))
    assert heard.inferred == [PETS.but(implicit=True), assumed, held]
