"""What happens once homes are listed, behind a model that is never wrong."""

import pytest

from simulator.dialogue import acts
from simulator.dialogue.events import ToCheck
from simulator.listings.costs import mortgage, move_in_costs

LISTED = ("I [[work in Shibuya|~commute]]", "yes", "[[140k|!rent]]", "show")


def did(conversation, kind):
    return [act for act in conversation.turns[-1].acts if isinstance(act, kind)]


@pytest.fixture
def shown(play, demo):
    return [demo.home(home) for home in play(*LISTED).state.presented]


def test_the_picks_use_the_budget_with_fees_and_differ(shown):
    assert all(90_000 < home.rent + home.fee <= 140_000 for home in shown)
    assert len({home.access[0].station for home in shown}) == 3


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("[[What floor|?room_placement]] is [[1|@]] on, and [[how big|?floor_area]] is [[the third|@]]?", [(0, "room_placement"), (2, "floor_area")]),
        ("[[1番|@]]の[[家賃|?rent]]と[[3番|@]]の[[広さ|?floor_area]]は？", [(0, "rent"), (2, "floor_area")]),
        ("[[rent|?rent]], [[size|?floor_area]] and [[age|?building_age]] of [[the last one|@]]?", [(2, "rent"), (2, "floor_area"), (2, "building_age")]),
        ("do [[1 and 2|@]] have [[a lift|?building_facilities=elevator]]?", [(0, "building_facilities"), (1, "building_facilities")]),
        ("[[how old|?building_age]] are they?", [(0, "building_age"), (1, "building_age"), (2, "building_age")]),
    ],
)  # fmt: skip
def test_each_part_of_a_question_is_answered_about_its_own_home(play, shown, question, expected):
    answers = did(play(*LISTED, f"{{ask: {question}}}"), acts.Answer)
    assert [(home, a.topic.field) for a in answers for home in a.homes] == [
        (shown[n].id, field) for n, field in expected
    ]


def test_it_is_the_home_last_discussed_and_a_question_carries_over(play, shown):
    conversation = play(*LISTED, "{details: [[the second one|@]]}", "{ask: How [[big|?floor_area]] is it?}")
    assert f"{shown[1].floor_area:g} m²" in conversation.turns[-1].reply
    assert conversation.turns[-1].candidates[0].word.startswith("No. 2")
    assert conversation.state.question is None, "it does not push after an answer"
    assert f"{shown[2].floor_area:g} m²" in conversation.say(conversation.model.teach("{ask: And [[3|@]]?}")).reply


def test_what_the_listing_does_not_say_is_written_down_in_their_words(play, shown):
    conversation = play(*LISTED, "{ask: Are [[the neighbours nice|?other]] at [[2|@]]?}")
    assert conversation.state.to_check == (ToCheck(shown[1].id, "Are the neighbours nice at 2?"),)
    assert "'Are the neighbours nice at 2'" in conversation.turns[-1].reply


def test_money_is_told_in_full(play, shown, demo):
    first = shown[0]
    assert f"¥{first.rent + first.fee:,}" in play(*LISTED, "{ask: [[1|@]] [[with fees|?fee]]?}").turns[-1].reply
    reply = play(*LISTED, "{ask: [[move-in costs|?upfront_cost]] for [[1|@]]?}").turns[-1].reply
    assert all(f"¥{cost.amount:,}" in reply for cost in move_in_costs(first, demo.market) if cost.amount)
    sale = play("[[50 million|!price]]", "show", "{ask: [[monthly payment|?mortgage]] on [[1|@]]?}")
    loan = mortgage(demo.home(sale.state.presented[0]).price)
    assert f"¥{float(f'{loan.monthly:.3g}'):,.0f}" in sale.turns[-1].reply
    assert f"{loan.years} years" in sale.turns[-1].reply


@pytest.mark.parametrize(("question", "pick"), [("cheapest", min), ("most expensive", max)])
def test_either_end_of_a_comparison(play, shown, question, pick):
    [comparison] = did(play(*LISTED, f"{{compare: Which is [[{question}|?rent]]?}}"), acts.Compare)
    assert comparison.homes[0] == pick(shown, key=lambda home: home.rent + home.fee).id


def test_a_recommendation_has_its_reason_in_their_life_and_a_drawback(play):
    conversation = play("I [[keep a cat|~rental_conditions=pets]]", "yes", *LISTED, "{why: why [[the oldest|@]]?}")
    [assessment] = did(conversation, acts.Assess)
    assert "pet" in {fact.kind for fact in assessment.facts}
    assert "building_age" in assessment.drawbacks
    assert "As you keep a cat" in conversation.turns[-1].reply


def test_a_critique_moves_on_from_the_home_that_it_names(play, shown, demo):
    conversation = play(*LISTED, "{similar: like [[2|@]]} but [[cheaper|<rent]]")
    assert all(demo.home(home).rent < shown[1].rent for home in conversation.state.presented)
    assert demo.home(conversation.state.presented[0]).floor_plan == shown[1].floor_plan
    higher = play(*LISTED, "[[higher up|>room_placement]]").state.presented
    assert min(demo.home(home).floor for home in higher) > max(home.floor for home in shown)


def test_lists_can_be_sorted_paged_and_brought_back(play, shown, demo):
    sizes = [demo.home(home).floor_area for home in play(*LISTED, "{sort: by [[size|?floor_area]]}").state.presented]
    assert sizes == sorted(sizes, reverse=True) and sizes[0] >= max(home.floor_area for home in shown)
    first = tuple(home.id for home in shown)
    assert {*play(*LISTED, "more").state.presented}.isdisjoint(first)
    assert play(*LISTED, "more", "{earlier: the ones before}").state.presented == first


def test_viewings_take_several_homes_and_a_day_and_can_be_called_off(play, shown):
    conversation = play(*LISTED, "{view: can I see [[1 and 3|@]]?}", "[[2031-05-10|!available_date]]")
    assert [(v.home, v.date) for v in conversation.state.viewings] == [
        (shown[0].id, "2031-05-10"),
        (shown[2].id, "2031-05-10"),
    ]
    assert all(condition.field != "available_date" for condition in conversation.state.conditions)
    conversation.say(conversation.model.teach("{cancel: call off [[3|@]]}"))
    assert [viewing.home for viewing in conversation.state.viewings] == [shown[0].id]


def test_a_choice_is_plain_or_asked_about_and_can_be_taken_back(play, shown):
    assert play(*LISTED, "{choose: I'll take [[2|@]]}").state.chosen == shown[1].id
    assert play(*LISTED, "{choose: I'll take it}", "2").state.chosen == shown[1].id
    assert play(*LISTED, "{choose: I'll take [[2|@]]}", "{cancel: wait, no}").state.chosen is None
    doubtful = "{choose: [[2|@]] for me,} {ask: but is it [[furnished|?room_facilities=furnished]]?}"
    assert (play(*LISTED, doubtful).state.chosen, play(*LISTED, doubtful, "yes").state.chosen) == (None, shown[1].id)
    assert play(*LISTED, "{choose: [[ref. 7|@]]}").state.chosen is None
    assert play(*LISTED, "yes", "2", "yes").state.chosen is None


def test_stopping_sums_up_once_and_asks_nothing(play):
    conversation = play(*LISTED, "{keep: keep [[1|@]]}", "{think: I must talk to my wife}")
    assert did(conversation, acts.Summary) and not did(conversation, acts.Ask)
    conversation.say("bye")
    assert conversation.state.ended and not did(conversation, acts.Summary)


def test_showing_homes_does_not_wait_for_a_proposal_but_ranks_by_it(play, demo):
    conversation = play("I [[keep a cat|~rental_conditions=pets]], {show: what have you got?}")
    assert conversation.state.conditions == ()
    assert [demo.home(home).has("rental_conditions", "pets") for home in conversation.state.presented] == [True] * 3


def test_an_opened_home_is_the_one_that_this_means(play):
    conversation = play(*LISTED)
    opened = conversation.results.homes[7].id
    conversation.open_home(opened)
    conversation.say(conversation.model.teach("{choose: I'll take this one}"))
    assert conversation.state.chosen == opened


def test_advice_is_computed_from_the_listings(play, demo):
    conversation = play("{advice: [[going rate|?rent]] for [[a 1K|?floor_plan]] in [[Nakano|?area]]?}")
    [rate] = did(conversation, acts.Rate)
    assert rate.median == demo.going_rate(rate.conditions).median
    assert {(c.field, c.layout or c.value) for c in rate.conditions} == {("area", "Nakano"), ("floor_plan", "1K")}
    [areas] = did(play("{advice: where is [[good for schools|?surrounding_facilities=school]]?}"), acts.Areas)
    shares = [share for _, _, share in areas.areas]
    assert shares == sorted(shares, reverse=True) and conversation.state.conditions == ()
