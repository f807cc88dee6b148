"""Words that mean one thing alone and another where the conversation stands. The marks are what a model gives."""

from datetime import date

import pytest

from simulator.dialogue import acts

LISTED = ("[[under 150k|!rent]]", "{show: show me}")
FOR_SALE = ("[[up to 60 million|!price]]", "{show: show me}")
BOOKED = (*LISTED, "{view: can I see [[number 1|@]] [[on Saturday|!available_date]]}")


def searched(conversation):
    return {(c.field, c.value, c.place) for c in conversation.state.conditions}


def go_on(conversation, scripted, *turns):
    return [conversation.say(scripted.teach(turn)) for turn in turns][-1]


def station(conversation, number):
    return conversation.listings.home(conversation.state.presented[number - 1]).access[0].station.en


@pytest.mark.parametrize(
    ("turn", "weekday", "time"),
    [
        ("{cancel: no}, I said [[Sunday|!available_date]]", 6, ""),
        ("{thanks: Thanks for today, have a good evening}", 5, ""),
        ("[[Saturday|!available_date]] doesn't work, how about [[Sunday|!available_date]]", 6, ""),
        ("{view: let's visit the first one [[on Friday|!available_date]]}", 4, ""),
        ("{view: I'd like to see [[the first one|@]]}", 5, ""),
        ("{view: can I see the first [[on Friday|!available_date]]}", 4, ""),
        ("{thanks: Thanks! Before 2pm please}", 5, "before 2pm"),
        ("{view: let's see it.} On weekdays I work, so [[Sunday|~available_date]]", 6, ""),
    ],
)
def test_a_day_or_an_hour_after_a_booking_is_the_viewings(play, turn, weekday, time):
    conversation = play(*BOOKED, turn)
    [viewing] = conversation.state.viewings
    assert (date.fromisoformat(viewing.date).weekday(), viewing.time) == (weekday, time)
    assert searched(conversation) == {("rent", 150_000, None)}


def test_a_day_to_move_in_stays_one_after_a_booking(play):
    conversation = play(*BOOKED, "I have to [[move in by 1 June|!available_date]]")
    assert "available_date" in {field for field, *_ in searched(conversation)}
    assert date.fromisoformat(conversation.state.viewings[0].date).weekday() == 5


def test_refusing_a_home_by_name_moves_its_viewing(play, scripted):
    conversation = play(*BOOKED)
    go_on(conversation, scripted, f"No, not [[{station(conversation, 1)}|-area]]! I meant [[No. 2|@]]")
    second = conversation.state.presented[1]
    assert ([v.home for v in conversation.state.viewings], conversation.state.shortlist) == ([second], (second,))


def test_a_question_on_their_own_viewing_gets_it_read_back(play):
    [summary] = play(*BOOKED, "{explain: is the viewing still on?}").turns[-1].acts
    assert isinstance(summary, acts.Summary) and len(summary.viewings) == 1


def test_booking_is_not_stopping_and_moves_no_limit(play):
    turn = (
        "{think: I'll ask my wife}. It's [[a bit dear|<rent]]. {view: book [[the 2|@]] [[on Friday|!available_date]]}"
    )
    conversation = play(*LISTED, turn)
    assert [v.home for v in conversation.state.viewings] == [conversation.state.presented[1]]
    assert searched(conversation) == {("rent", 150_000, None)} and not conversation.state.paused


def test_the_name_of_a_home_is_no_new_workplace_or_area(play, scripted):
    conversation = play("I [[work in Ginza|~commute]]", ("yes", "answer=yes"), *LISTED)
    before, name = searched(conversation), station(conversation, 2)
    go_on(conversation, scripted, f"[[{name}|~commute]] {{like: is nice}}", f"[[{name}|!area]] {{keep: please keep}}")
    assert searched(conversation) == before
    assert [fact.place for fact in conversation.state.facts] == ["Ginza"]


def test_the_terms_of_a_loan_hold_until_they_are_changed(play):
    conversation = play(
        *FOR_SALE, "{ask: [[number 1|@]] [[monthly over 20 years|?mortgage]]}", "[[5 million down|!price]]"
    )
    assert "¥5 million down and a loan over 20 years" in conversation.turns[-1].reply
    assert searched(conversation) == {("price", 60_000_000, None)}


def test_the_fees_of_a_sale_are_not_its_loan(play):
    assert "loan" not in play(*FOR_SALE, "{ask: [[the fees|?fee]] of [[number 1|@]]?}").turns[-1].reply
    assert "loan" in play(*FOR_SALE, "{ask: [[what would I pay a month|?fee]] at [[number 1|@]]?}").turns[-1].reply


def test_only_the_question_is_quoted_back(play):
    reply = play(*LISTED, "{ask: [[Number 1|@]] looks bright. And [[is there a sauna|?other]]?}").turns[-1].reply
    assert "'is there a sauna'" in reply


def test_a_journey_to_an_unknown_place_is_not_answered_with_the_commute(play):
    turns = "I [[work in Ginza|~commute]]", ("yes", "answer=yes"), *LISTED
    reply = play(*turns, "{ask: [[how long to Nagoya|?commute]] from [[number 1|@]]?}").turns[-1].reply
    assert "can't place Nagoya" in reply and "Ginza" not in reply


def test_people_commute_beyond_the_listings_but_cannot_live_there(play):
    conversation = play("[[within 40 minutes of Yokohama|!commute]]", "[[in Kawasaki|!area]]")
    assert searched(conversation) == {("commute", 40, "Yokohama")}
    assert 0 < conversation.results.count < 10_000 and "isn't in my listings" in conversation.turns[-1].reply


@pytest.mark.parametrize(
    ("turns", "expected"),
    [
        (["I [[work in Ginza|~commute]]", ("I said 25 not 40", "answer=no")], {("commute", 25, "Ginza")}),
        (
            ["[[Ueno 40 minutes|!commute]] is fine, but [[Ginza|!commute]] should be [[within 15 minutes|!commute]]"],
            {("commute", 40, "Ueno"), ("commute", 15, "Ginza")},
        ),
        (["[[two bedrooms|!floor_plan]]! [[One for him|!floor_plan=1]], one for me"], {("floor_plan", 2, None)}),
        (["we need [[one bedroom each|!floor_plan]]"], {("floor_plan", 2, None)}),
        (["[[first or second floor|!room_placement]]"], {("room_placement", 2, None)}),
        (
            ["[[Ueno in 20 min|!commute]], [[walk 5 min|!station_walk]]"],
            {("commute", 20, "Ueno"), ("station_walk", 5, None)},
        ),
        (
            ["[[under 90k|!rent]] and I [[have a cat|~rental_conditions=pets]]", "no, never mind"],
            {("rent", 90_000, None)},
        ),
        (["[[to buy|!tenure=buy]]", "I [[have saved 5 million yen|~price]]"], {("tenure", "buy", None)}),
        (["[[a kitchen of my own|!kitchen]]"], set()),
        (["[[under 90k|!rent]]", "[[under 20k|!rent]]", ("ok, never mind", "answer=yes")], {("rent", 90_000, None)}),
    ],
)
def test_what_is_searched_for(play, turns, expected):
    assert searched(play(*turns)) == expected


def test_a_guest_is_no_member_of_the_household(play):
    conversation = play(
        "[[just me|~floor_plan=1,~floor_area]]",
        "[[a lift|!building_facilities=elevator]], and [[my grandson sleeps over|~floor_plan]]",
    )
    assert [fact.people for fact in conversation.state.facts_of("household")] == [1]


def test_a_stated_layout_is_not_questioned_for_a_study(play):
    conversation = play(
        "[[just me|~floor_plan=1,~floor_area]], [[1LDK|!floor_plan]]", "I [[work from home|~floor_plan]]"
    )
    assert conversation.state.pending == []


def test_a_study_counts_beside_the_household_that_is_told_with_it(play):
    conversation = play("[[my wife and I|~floor_plan=1,~floor_area]], and I [[work from home|~floor_plan]]")
    assert [(c.field, c.value) for c in conversation.state.question.conditions] == [("floor_plan", 2)]


@pytest.mark.parametrize(
    ("told", "people"),
    [
        ("[[me and my mate, not a couple|~floor_plan=2,~floor_area]]", 2),
        ("[[単身|~floor_plan=1,~floor_area]]赴任で、[[妻と子どもは地元|~floor_plan=1,~floor_area]]です", 1),
    ],
)
def test_who_is_counted(play, told, people):
    assert [fact.people for fact in play(told).state.facts] == [people]


def test_an_option_joins_what_was_proposed(play):
    answer = "yes, or [[the ground floor|!room_placement=ground_floor,+or]] would do", "answer=yes"
    conversation = play("my [[knees are bad|~building_facilities=elevator]]", answer)
    lift, floor = conversation.state.conditions
    assert lift.group == floor.group is not None


def test_a_no_to_one_figure_leaves_the_other_items_to_be_asked(play):
    told = "I [[have a cat|~rental_conditions=pets]] and [[work in Ginza|~commute]]"
    conversation = play(told, ("too long, [[25 minutes|!commute]]", "answer=no"))
    assert [item.value for item in conversation.state.question.conditions] == ["pets"]


def test_savings_are_no_limit_on_the_price(play):
    assert [e.condition.value for e in play("I [[have 10 million saved|~price]]").state.entries] == [None]


@pytest.mark.parametrize("has_it", [True, False])
def test_a_new_wish_is_met_by_the_home_in_view_or_brings_others(play, scripted, has_it):
    conversation = play(*LISTED, "{details: [[number 1|@]]}")
    home = conversation.listings.home(conversation.state.focus[0])
    value = next(one for one in ("auto_lock", "cameras", "video_intercom") if home.has("security", one) is has_it)
    turn = go_on(conversation, scripted, f"oh, I need [[this|!security={value}]]")
    answered = [act.homes for act in turn.acts if isinstance(act, acts.Answer)]
    assert answered == [(home.id,)] * has_it
    assert any(isinstance(act, acts.Present) for act in turn.acts) != has_it


def test_a_term_is_explained_only_when_its_meaning_is_asked(play):
    def explains(words):
        turn = play(*LISTED, f"{{ask: For [[number 1|@]], [[{words}|?upfront_cost=no_key_money]]?}}").turns[-1]
        return any(isinstance(act, acts.Explain) for act in turn.acts)

    assert explains("what's key money") and not explains("what's the key money")


def test_how_much_asks_the_last_question_again(play):
    asked = "{ask: [[move-in costs|?upfront_cost]] for [[number 1|@]]?}"
    assert (
        "move-in costs for No. 3"
        in play(*LISTED, asked, "{ask: [[how much|?rent]] is [[number 3|@]]?}").turns[-1].reply
    )


def test_a_home_is_known_by_its_rent_or_booked_by_its_name_though_the_model_marks_neither(play, scripted, demo):
    conversation = play(*LISTED)
    second, third = conversation.state.presented[1:]
    go_on(conversation, scripted, f"{{keep: keep the one at {demo.home(second).rent:,.0f}}}")
    go_on(conversation, scripted, f"{station(conversation, 3)} sat 10am")
    assert conversation.state.shortlist == (second, third)
    assert [(viewing.home, viewing.time) for viewing in conversation.state.viewings] == [(third, "10am")]


def test_the_rest_of_a_proposal_can_be_agreed_to(play):
    told = "I [[have a cat|~rental_conditions=pets]] and [[drive|~parking=car]]"
    conversation = play(told, ("No [[parking|-parking=car]]. Rest is right", "answer=no"))
    assert searched(conversation) == {("rental_conditions", "pets", None)}


def test_an_offer_that_is_named_to_be_refused_is_not_taken(play, scripted):
    conversation = play("[[in Nakano|!area]], [[under 20k|!rent]]")
    [(_, offered)] = conversation.state.question.changes
    conversation.say(scripted.teach(f"no, [[{offered.value}|!rent]] is too much", "answer=no"))
    assert ("rent", 20_000, None) in searched(conversation)


def test_the_size_of_a_pet_goes_to_the_staff(play):
    wish = play("it must [[allow large dogs|!rental_conditions=pets]]")
    asked = play(
        "[[pets|!rental_conditions=pets]]", *LISTED, "{ask: [[a 30 kg dog|?rental_conditions=pets]] at [[1|@]]?}"
    )
    assert [len(conversation.state.to_check) for conversation in (wish, asked)] == [1, 1]


@pytest.mark.parametrize(("goal", "said"), [("Shinjuku", "without a change"), ("Asakusa", "change trains")])
def test_whether_a_train_is_direct(play, goal, said):
    turns = "[[near Mitaka station|!nearest_station]]", *LISTED
    assert said in play(*turns, f"{{ask: [[a direct train to {goal}|?commute]] from [[1|@]]?}}").turns[-1].reply


def test_it_and_another_are_both_booked(play):
    conversation = play(*LISTED, "{details: [[1|@]]}", "{view: may I see it, and [[the second one|@]] too?}")
    assert tuple(viewing.home for viewing in conversation.state.viewings) == conversation.state.presented[:2]


def test_one_who_cannot_take_a_train_is_offered_nearness(play):
    [item] = play("I [[bake in Ebisu|~commute]] from 4am, so no trains").state.question.conditions
    assert (item.field, item.value) == ("distance_to_place", "Ebisu")


def test_a_video_viewing_can_become_one_in_person(play):
    asked = "{view: a video tour of [[1|@]] [[on Friday|!available_date]]}"
    by_video = play(*LISTED, asked)
    in_person = play(*LISTED, asked, "{view: no, in person}")
    assert [conversation.state.viewings[0].remote for conversation in (by_video, in_person)] == [True, False]


def test_an_item_that_is_refused_is_not_among_the_rest(play):
    told = "I [[have a cat|~rental_conditions=pets]] and [[drive|~parking=car]]"
    assert searched(play(told, "not [[the second|@,+not]], the rest is fine")) == {("rental_conditions", "pets", None)}


def test_new_listings_keep_only_the_questions_that_are_about_no_home(play):
    conversation = play("[[a sauna|!other]]", *LISTED, "{ask: has [[1|@]] [[a cellar|?other]]?}")
    conversation.forget_homes()
    assert [check.question for check in conversation.state.to_check] == ["a sauna"]
