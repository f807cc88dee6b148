"""Where the marks of a turn allow two readings, the agent takes the one that the conversation supports."""

from datetime import date, timedelta
from statistics import median

import pytest

from simulator.dialogue import acts
from simulator.listings.database import Order

LISTED = ("[[under 150k|!rent]]", "{show: show me}")
BOOKED = (*LISTED, "{view: can I see [[number 1|@]] [[on Saturday|!available_date]]}")


def searched(conversation):
    return {(c.field, c.value, c.strength) for c in conversation.state.conditions}


def done(conversation, kind):
    return [act for act in conversation.turns[-1].acts if isinstance(act, kind)]


def test_a_lukewarm_yes_only_ranks_homes(play):
    conversation = play("[[I cycle everywhere|~parking=bicycle]]", ("yes, if possible", "answer=yes"))
    assert searched(conversation) == {("parking", "bicycle", "nice")}


def test_turning_down_more_bedrooms_keeps_the_fewer(play):
    conversation = play("[[2 bedrooms|!floor_plan]]", "no need for [[4 bedrooms|-floor_plan]]")
    assert searched(conversation) == {("floor_plan", 2, "must")}


def test_a_renter_who_speaks_of_price_keeps_the_rent(play):
    assert searched(play(LISTED[0], "[[the price|!price]] comes first")) == {("rent", 150_000, "must")}


def test_income_that_is_kept_for_the_rent_is_the_budget(play):
    assert searched(play("[[I put 90,000 of my salary towards rent|~rent]]")) == {("rent", 90_000, "must")}


def test_a_wish_put_as_a_question_brings_other_homes(play):
    conversation = play(*LISTED, "{like: [[Number 2|@]] is fine.} Got any with [[a balcony|!room_facilities=balcony]]?")
    assert done(conversation, acts.Present)


def test_a_condition_said_back_in_surprise_is_offered_up(play):
    conversation = play(
        *LISTED, "[[no men|!target_demographic=women_only]]", "[[Women only|?target_demographic=women_only]]?"
    )
    assert conversation.turns[-1].reply.endswith("Shall I take 'women only' off?")


def test_it_and_another_home_are_both_viewed(play):
    conversation = play(*LISTED, "{like: I like [[number 3|@]].} {view: Let me see it and [[number 1|@]].}")
    presented = conversation.state.presented
    assert {viewing.home for viewing in conversation.state.viewings} == {presented[0], presented[2]}


def test_a_comparison_and_a_question_are_both_answered(play):
    turn = "{compare: How do [[1 and 3|@]] stack up? Is there [[a lift|?building_facilities=elevator]]?}"
    conversation = play(*LISTED, turn)
    assert done(conversation, acts.Compare) and done(conversation, acts.Answer)


def test_each_means_the_homes_in_hand(play):
    conversation = play(*LISTED, "{like: I like [[1 and 2|@]]}", "{ask: [[How old|?building_age]] is [[each|@]]?}")
    assert done(conversation, acts.Answer)[0].homes == conversation.state.presented[:2]


def test_the_same_day_again_is_not_booked_again(play):
    conversation = play(*BOOKED, "{view: [[Saturday|!available_date]] suits me}")
    assert not done(conversation, acts.Booked) and len(conversation.state.viewings) == 1


def test_how_to_be_reached_goes_to_the_staff(play):
    conversation = play(*LISTED, "{view: I'd like to see [[number 1|@]].} Text me rather than ringing.")
    assert [check.question for check in conversation.state.to_check] == ["Text me rather than ringing."]


def test_leaving_with_a_viewing_does_not_recite_the_search(play):
    reply = play(*BOOKED, "{goodbye: bye}").turns[-1].reply
    assert "viewing" in reply and "150,000" not in reply


@pytest.mark.parametrize(
    ("question", "is_brief"), [("Will I need a guarantor?", True), ("What is a guarantor?", False)]
)
def test_a_term_is_defined_only_for_one_who_asks_what_it_is(play, question, is_brief):
    assert done(play(f"{{explain: {question}}}"), acts.Explain) == [acts.Explain("guarantor", is_brief)]


def test_a_season_is_not_read_out_of_a_place_name(play):
    [entry] = play("[[明日から春日の|~available_date]]職場です").state.pending
    assert entry.condition.value == play("[[明日から|~available_date]]です").state.pending[0].condition.value


def station(conversation, number):
    return conversation.listings.home(conversation.state.presented[number - 1]).access[0].station.en


def test_a_home_named_in_a_sentence_of_its_own_is_the_one_to_view(play, scripted):
    conversation = play(*LISTED, "{compare: compare [[1 and 2|@]]}")
    conversation.say(scripted.teach(f"{station(conversation, 2)} it is. {{view: Book me a viewing.}}"))
    assert [viewing.home for viewing in conversation.state.viewings] == [conversation.state.presented[1]]


def test_a_viewing_is_not_cancelled_on_an_if(play):
    conversation = play(*BOOKED, "{cancel: call it off if the lift is broken}")
    assert conversation.state.viewings and conversation.state.to_check


def test_the_following_saturday_is_a_week_after_the_one_booked(play):
    [first], [second] = (
        play(*BOOKED, *more).state.viewings
        for more in ((), ("{view: make it the following [[Saturday|!available_date]]}",))
    )
    assert (date.fromisoformat(second.date) - date.fromisoformat(first.date)).days == 7


def test_the_day_asked_for_goes_to_that_home_and_to_one_more(play):
    conversation = play(
        *LISTED, "{view: let me see [[number 1|@]]}", "{view: [[Friday|!available_date]], with [[number 3|@]]}"
    )
    assert [bool(viewing.date) for viewing in conversation.state.viewings] == [True, True]


def test_a_figure_that_is_too_much_is_where_the_step_starts(play):
    [(field, minutes, _)] = searched(play(*LISTED, "[[16 minutes is too long|<station_walk]]")) - searched(
        play(*LISTED)
    )
    assert (field, minutes) == ("station_walk", 12)


@pytest.mark.parametrize(
    ("turn", "expected"),
    [
        (
            "[[アパート|!property_type=apartment]]より[[戸建て|!property_type=house]]",
            {("!=", "apartment"), ("=", "house")},
        ),
        ("[[a private bathroom|!bathroom]]", {("!=", "share_house")}),
        ("[[4 bedrooms|!floor_plan]] is a dream, [[3|!floor_plan]] is plenty", {("=", 3)}),
        ("[[gas|!kitchen]], [[three rings|!kitchen=multi_burner]]", {("!=", "induction"), ("=", "multi_burner")}),
    ],
)
def test_the_words_beside_a_wish_say_how_it_is_meant(play, turn, expected):
    assert {(c.op, c.value) for c in play(turn).state.conditions} == expected


def test_no_lift_if_downstairs_asks_for_either(play):
    turn = "no need for [[a lift|-building_facilities=elevator]] if it's [[ground floor|!room_placement=ground_floor]]"
    conditions = play("[[a lift|!building_facilities=elevator]]", turn).state.conditions
    assert {c.value for c in conditions} == {"elevator", "ground_floor"} and all(c.group for c in conditions)


@pytest.mark.parametrize(
    "turn",
    [
        "初期費用は[[40万|!rent]]まで",
        "400k [[upfront|!upfront_cost=low]] is my limit",
        "[[moving in must cost under 400k|!upfront_cost=low]]",
        "{ask: What's [[the move-in total|?upfront_cost]] on [[1|@]]?} I've saved [[no more than 400k|!rent]].",
    ],
)
def test_a_sum_for_moving_in_limits_those_costs_and_not_the_rent(play, turn):
    conversation = play(*LISTED, turn, "{show: show me}")
    assert searched(conversation) == {("rent", 150_000, "must"), ("upfront_cost", 400_000, "must")}
    totals = [conversation.listings.measure(home, Order("upfront_cost")) for home in conversation.results.homes]
    assert totals and all(total is None or total <= 400_000 for total in totals)
    assert "to move in" in conversation.turns[-1].reply or "初期費用約" in conversation.turns[-1].reply


def test_a_budget_beside_low_move_in_costs_is_still_the_rent(play):
    conversation = play("[[70k|!rent]] with [[little to pay upfront|!upfront_cost=low]]")
    assert searched(conversation) == {("rent", 70_000, "must"), ("upfront_cost", "low", "must")}


def test_a_weekday_in_farewell_does_not_move_the_viewing(play):
    booked = (*LISTED, "{view: can I see [[number 1|@]] [[on Friday next week|!available_date]]}")
    [before], [after] = (
        play(*booked, *more).state.viewings for more in ((), ("{goodbye: Till [[Friday|!available_date]]}",))
    )
    assert after.date == before.date


def test_two_charges_in_one_word_are_both_ruled_out(play):
    conditions = play("[[敷礼なし|!upfront_cost=no_deposit,!upfront_cost=no_key_money]]").state.conditions
    assert len(conditions) == 2 and not any(condition.group for condition in conditions)


def test_a_field_that_is_named_beside_another_is_answered_too(play):
    conversation = play(*LISTED, "{ask: What about [[the age|?building_age]] and security of [[1|@]]?}")
    assert [answer.topic.field for answer in done(conversation, acts.Answer)] == ["building_age", "security"]


def test_a_viewing_moves_by_a_whole_week_when_the_date_is_given(play, scripted):
    conversation = play(*BOOKED)
    later = date.fromisoformat(conversation.state.viewings[0].date) + timedelta(weeks=1)
    conversation.say(scripted.teach(f"{{view: make it [[{later:%B} {later.day}|!available_date]]}}"))
    assert conversation.state.viewings[0].date == later.isoformat()


def test_a_courteous_cancellation_cancels(play):
    assert not play(*BOOKED, "{cancel: do cancel that, if you would be so kind}").state.viewings


def test_a_station_in_an_aside_names_no_home(play, scripted):
    conversation = play(*LISTED, "{details: [[number 2|@]]}")
    conversation.say(scripted.teach(f"My aunt is in {station(conversation, 1)}. {{view: Book me a viewing.}}"))
    assert [viewing.home for viewing in conversation.state.viewings] == [conversation.state.presented[1]]


def test_where_they_live_now_is_no_workplace(play):
    conversation = play("[[I work in Ueno|~commute]]", "I live in Chofu and want [[30 minutes at most|!commute]]")
    assert [(c.place, c.value) for c in conversation.state.conditions] == [("Ueno", 30)]


def test_an_amount_to_take_off_is_not_the_new_budget(play):
    assert searched(play(*LISTED, "[[2万円は安く|<rent]]したい")) == {("rent", 130_000, "must")}


def test_kilometres_from_a_place_are_no_walk_to_a_station(play):
    assert searched(play("within [[4 km|!station_walk]] of Ueno")) == {("distance_to_place", "Ueno", "must")}


def test_the_years_of_a_loan_count_wherever_they_are_said(play):
    turn = "{ask: What would [[1|@]] [[cost monthly|?mortgage]], with 5 million down over 20 years?}"
    turns = ("[[up to 60 million|!price]]", "{show: show me}", turn)
    assert "over 20 years" in play(*turns).turns[-1].reply
    assert "¥5 million down and a loan over 15 years" in play(*turns, "Make that 15 years.").turns[-1].reply


def test_the_hour_of_a_viewing_is_the_one_said_with_its_day(play):
    turn = "{view: I finish at 7pm most days, so could I see [[1|@]] [[on Sunday|!available_date]] morning?}"
    assert play(*LISTED, turn).state.viewings[0].time == "morning"


def test_a_pet_is_asked_about_again_when_they_move_on(play):
    conversation = play("[[I have a cat|~rental_conditions=pets]]", "[[under 100k|!rent]]")
    assert [condition.value for condition in conversation.state.question.conditions] == ["pets"]


def test_near_work_in_the_turn_that_names_it_shortens_the_commute(play):
    conversation = play("[[I work in Ueno|~commute]] and want to be [[nearby|<commute]]")
    assert [(c.field, c.place, c.value) for c in conversation.state.conditions] == [("commute", "Ueno", 20)]


def test_the_word_for_enough_is_not_ten_minutes(play):
    conversation = play("[[上野で働いています|~commute]]", ("はい。[[1K|!floor_plan]]で十分です", "answer=yes"))
    assert [c.value for c in conversation.state.conditions if c.field == "commute"] == [40]


def test_what_another_is_preferred_to_is_not_searched_for(play):
    conditions = play(
        "we prefer [[a house|!property_type=house]] to [[a flat|!property_type=apartment]]"
    ).state.conditions
    assert {(c.op, c.value) for c in conditions} == {("=", "house"), ("!=", "apartment")}


def test_a_place_cannot_point_at_a_home_before_any_is_shown(play):
    conditions = play("{show: show me [[the Nakano 1Ks|@]]}").state.conditions
    assert {(c.field, c.layout) for c in conditions} == {("area", None), ("floor_plan", "1K")}


TWO_WORKPLACES = (
    "[[I work in Shibuya|~commute]] and [[my wife works in Ueno|~commute,+also]]",
    ("yes", "answer=yes"),
    *LISTED,
)


@pytest.mark.parametrize(
    ("words", "places"), [("the best commute", ["Shibuya", "Ueno"]), ("my wife's commute", ["Ueno"])]
)
def test_commutes_are_compared_for_whoever_is_meant(play, words, places):
    conversation = play(*TWO_WORKPLACES, f"{{compare: which wins on [[{words}|?commute]]?}}")
    assert [act.order.place for act in done(conversation, acts.Compare)] == places


def test_a_budget_that_includes_parking_goes_to_the_staff(play):
    conversation = play("[[140k including parking|!rent,!parking=car]]")
    assert "staff" in conversation.turns[-1].reply


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("[[1.4 lakhs|!rent]]", ("rent", "<=", 140_000)),
        ("[[1,80,000|!rent]]", ("rent", "<=", 180_000)),
        ("[[会社が12万、自腹で2万|!rent]]", ("rent", "<=", 140_000)),
        ("[[no new builds|!building_age=0,+not]]", ("building_age", ">=", 1)),
        ("[[fifth or above|!room_placement]]", ("room_placement", ">=", 5)),
        ("we [[each want a room|!floor_plan=3]]", ("floor_plan", "=", 3)),
        ("[[15 minutes is a slog|<station_walk]]", ("station_walk", "<=", 11)),
    ],
)
def test_a_figure_is_read_for_what_it_is(play, words, expected):
    assert [(c.field, c.op, c.value) for c in play(words).state.conditions] == [expected]


def test_a_sum_alone_makes_no_buyer_of_a_renter(play):
    conversation = play(LISTED[0], "[[45 million|!price]]")
    assert (searched(conversation), conversation.state.question.kind) == ({("rent", 150_000, "must")}, "change")


def test_minutes_from_a_place_widen_the_place(play):
    conditions = play("[[Nakano|!area]]", "[[within 20 minutes of Nakano|!commute]]").state.conditions
    assert [condition.field for condition in conditions] == ["commute"]


def test_no_head_count_is_stated_where_the_words_and_the_model_disagree(play):
    conversation = play("[[Me, my wife and our nipper|~floor_plan=2,~floor_area]]")
    assert [(fact.people, fact.bedrooms) for fact in conversation.state.facts] == [(None, 2)]


def test_a_vital_item_is_asked_about_again_when_another_is_amended(play):
    hint = "[[Four of us|~floor_plan=3,~floor_area]], one [[in a wheelchair|~building_facilities=step_free]]"
    question = play(hint, "[[2 bedrooms|!floor_plan]] will be plenty").state.question
    assert [condition.value for condition in question.conditions] == ["step_free"]


def test_a_home_goes_by_the_last_part_of_its_name(play, demo):
    conversation = play("[[Yoyogi-uehara station|!nearest_station]]", LISTED[1], "{keep: keep [[Uehara|@]]}")
    assert {demo.home(home).access[0].station.en for home in conversation.state.shortlist} == {"Yoyogi-uehara"}


def test_a_budget_in_another_area_is_answered_with_what_it_buys(play, demo):
    [buys] = done(play("{advice: what does [[120k|?rent]] get in [[Nakano|?area]]?}"), acts.Buys)
    homes = demo.search(buys.conditions, limit=2000).homes
    assert (buys.count, buys.size) == (len(homes), pytest.approx(median(home.floor_area for home in homes)))


def test_a_question_on_areas_that_no_field_covers_gets_no_prices(play):
    conversation = play("{advice: which ward has [[the shortest waiting lists|?other]]?}")
    assert (done(conversation, acts.Areas), len(conversation.state.to_check)) == ([], 1)


def test_a_difference_in_rent_is_added_up_over_the_time_named(play, demo):
    conversation = play(*LISTED, "{compare: [[1|@]] or [[2|@]], which is [[cheaper over two years|?fee]]?}")
    first, second = (home.rent + (home.fee or 0) for home in map(demo.home, conversation.state.presented[:2]))
    assert f"¥{24 * abs(first - second):,.0f} over 24 months" in conversation.turns[-1].reply


def test_minutes_for_someone_else_are_for_their_workplace(play):
    conditions = play(*TWO_WORKPLACES[:2], "my wife needs [[20 minutes at most|!commute]]").state.conditions
    assert {c.place: c.value for c in conditions if c.field == "commute"} == {"Shibuya": 40, "Ueno": 20}


@pytest.mark.parametrize(("age", "told"), [("at most 30 years old", "built to"), ("50 years or older", "built before")])
def test_the_earthquake_standard_follows_from_the_age(play, age, told):
    question = "{ask: is [[1|@]] [[safe in a quake|?building_structure=earthquake_resistant]]?}"
    assert f"{told} the stricter standard" in play(f"[[{age}|!building_age]]", LISTED[1], question).turns[-1].reply
