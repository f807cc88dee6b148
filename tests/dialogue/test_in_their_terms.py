"""Each question of a turn is answered, and in the terms that it was asked in."""

import math

import pytest

from simulator.dialogue import acts

LISTED = ("[[under 150k|!rent]]", "{show: show me}")
OPENED = (*LISTED, "{details: [[number 1|@]]}")


def first(conversation):
    return conversation.listings.home(conversation.state.presented[0])


def test_a_cost_is_split_among_those_who_share_it(play):
    conversation = play(*OPENED, "{ask: What's [[the monthly total|?fee]] split between 3 of us?}")
    home = first(conversation)
    assert (
        f"Split 3 ways, that is about ¥{float(f'{(home.rent + home.fee) / 3:.3g}'):,.0f} each"
        in conversation.turns[-1].reply
    )


def test_a_floor_area_is_given_in_mats(play):
    conversation = play(*OPENED, "{ask: [[How many tatami|?floor_area]] is that?}")
    assert f"about {round(first(conversation).floor_area / 1.62)} tatami" in conversation.turns[-1].reply


@pytest.mark.parametrize(("people", "verdict"), [(2, "should be enough"), (9, "would be tight")])
def test_a_floor_area_is_set_against_the_household(play, people, verdict):
    turns = ("[[at least 35 m2|!floor_area]]", *OPENED, f"{{ask: Is it [[big|?floor_area]] enough for {people}?}}")
    assert verdict in play(*turns).turns[-1].reply


def test_a_journey_by_bicycle_is_not_the_trains(play):
    conversation = play(*OPENED, "{ask: Could I [[cycle to Shibuya|?commute]]?}")
    home, listings = first(conversation), conversation.listings
    minutes = listings.commute_minutes(home, "Shibuya", "bicycle")
    assert math.isclose(minutes, listings.commute_minutes(home, "Shibuya", "foot") * 5 / 16, abs_tol=1)
    assert (
        f"By bicycle from No. 1 ({home.access[0].station.en}), I estimate about {minutes} min"
        in conversation.turns[-1].reply
    )


def test_a_question_after_and_is_not_lost(play):
    conversation = play(*OPENED, "{ask: [[How old|?building_age]] is it, and does the landlord live upstairs?}")
    assert [check.question for check in conversation.state.to_check] == ["does the landlord live upstairs?"]


def test_two_general_questions_each_get_an_answer(play):
    turn = play("{explain: What is key money? And is the swimming pool down the road open to everyone?}").turns[-1]
    assert acts.Explain("key_money") in turn.acts and "swimming pool" in turn.reply


def test_what_no_listing_says_is_explained_beside_what_it_does(play):
    turn = play(*OPENED, "{ask: Could you waive [[the key money|?upfront_cost=no_key_money]]?}").turns[-1]
    assert acts.Explain("negotiation") in turn.acts and any(isinstance(act, acts.Answer) for act in turn.acts)


def test_too_dear_after_move_in_costs_leaves_the_rent_alone(play):
    conversation = play(*OPENED, "{ask: [[move-in costs|?upfront_cost]]?}", "that's [[too much|<rent]]")
    assert [c.value for c in conversation.state.conditions] == [150_000]
    assert conversation.state.arranged.order.field == "upfront_cost"


def test_a_wish_that_rules_out_the_home_to_be_seen_is_a_remark(play):
    conversation = play(*LISTED, "[[under 20k|!rent]] would be a dream. {view: Can I see [[number 1|@]]?}")
    assert [c.value for c in conversation.state.conditions] == [150_000] and conversation.state.viewings


def test_a_home_that_is_refused_beside_a_viewing_is_unbooked(play):
    conversation = play(*LISTED, "{view: see [[1 and 2|@]]}", "{view: just [[number 1|@]], not [[number 2|@]]}")
    assert [viewing.home for viewing in conversation.state.viewings] == [conversation.state.presented[0]]


def test_a_lift_and_the_ground_floor_are_alternatives(play):
    conversation = play("[[a lift|!building_facilities=elevator]]", "[[the ground floor|!room_placement=ground_floor]]")
    lift, ground = conversation.state.conditions
    assert lift.group is not None and lift.group == ground.group


def test_a_home_is_named_once_in_a_run_of_sentences(play):
    reply = play(*OPENED, "{ask: [[How big|?floor_area]] and [[how old|?building_age]]?}").turns[-1].reply
    assert reply.count("No. 1") == 1 and ". It is " in reply
