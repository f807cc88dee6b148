"""Facts, proposals and the search, behind a model that is never wrong."""

import pytest

from simulator.dialogue import acts
from simulator.listings.database import open_listings
from simulator.listings.importing.importer import import_listings

ALONE = "I will [[live alone|~floor_plan=1,~floor_area]]."
FAMILY = "[[my wife, my son and me|~floor_plan=2,~floor_area]]"
DOG = "I [[have a dog|~rental_conditions=pets,~surrounding_facilities=park]]"
CAR = "I [[drive to work|~parking=car]]"
SHIBUYA = "I [[work in Shibuya|~commute]]"
PETS, PARK = ("rental_conditions", "pets"), ("surrounding_facilities", "park")


def held(conversation, *statuses):
    entries = conversation.state.having(*statuses or ("stated", "confirmed"))
    return [(e.condition.field, e.condition.value, *filter(None, [e.condition.place])) for e in entries]


def asked(conversation):
    return [ask.question for turn in conversation.turns for ask in turn.acts if isinstance(ask, acts.Ask)]


def remarks(conversation):
    return [act.key for act in conversation.turns[-1].acts if isinstance(act, acts.Remark)]


def test_an_inference_narrows_only_once_confirmed(play, demo):
    proposed, confirmed = play(ALONE), play(ALONE, "yes")
    assert proposed.turns[-1].reply == "As you live alone, one bedroom is large enough, isn't it?"
    assert (held(proposed), proposed.results.count) == ([], demo.size)
    assert held(confirmed) == [("floor_plan", 1)]
    assert 0 < confirmed.results.count < demo.size


def test_a_rejected_inference_is_never_proposed_or_asked_again(play):
    conversation = play(CAR, "no", CAR, *["{unsure: skip}"] * 10)
    assert held(conversation, "rejected") == [("parking", "car")]
    assert sum("parking" in turn.reply for turn in conversation.turns) == 1


def test_an_unanswered_proposal_is_asked_once_more_and_then_left_open(play):
    conversation = play(ALONE, "hmpf", "hmpf", "hmpf")
    assert [question.kind for question in asked(conversation)].count("proposal") == 2
    assert (held(conversation), held(conversation, "rejected")) == ([], [])


@pytest.mark.parametrize(
    ("reply", "confirmed", "rejected"),
    [
        (("Yes, but not [[the park|-surrounding_facilities=park]]", "answer=yes"), [PETS, ("parking", "car")], [PARK]),
        ("only [[the first|@]]", [PETS], [("parking", "car"), PARK]),
        ("[[pets|!rental_conditions=pets]] certainly", [PETS], []),
        ("no", [], [PETS, ("parking", "car"), PARK]),
    ],
)
def test_several_hints_share_a_question_and_each_gets_its_verdict(play, reply, confirmed, rejected):
    conversation = play(f"{DOG} and {CAR}", reply)
    assert (sorted(held(conversation)), sorted(held(conversation, "rejected"))) == (sorted(confirmed), sorted(rejected))


def test_an_item_can_be_taken_as_a_wish(play):
    conversation = play(DOG, ("yes, though [[the park|!surrounding_facilities=park,+nice]] is a bonus", "answer=yes"))
    assert [condition.strength for condition in conversation.state.conditions] == ["nice", "must"]


def test_words_that_cannot_be_turned_give_way_to_the_name_of_the_fact(play):
    assert (
        play("just [[the beagle|~rental_conditions=pets]]").turns[-1].reply.startswith("As you'll have a pet with you")
    )


@pytest.mark.parametrize(
    ("change", "people", "bedrooms"),
    [
        ("My [[mother is coming|~floor_plan=2,~floor_area,+also]] too", 4, 3),
        ("I [[work from home|~floor_plan]]", 3, 3),
        ("[[my son isn't coming|/floor_plan]] after all", 2, 1),
        ("sorry, it's [[just me|~floor_plan=1,~floor_area]]", 1, 1),
    ],
)
def test_bedrooms_follow_the_household(play, change, people, bedrooms):
    conversation = play(FAMILY, "yes", change, "yes")
    assert conversation.state.facts_of("household")[0].people == people
    assert held(conversation) == [("floor_plan", bedrooms)]


def test_a_new_job_replaces_the_commute_and_a_partners_adds_one(play):
    assert held(play(SHIBUYA, "yes", "I [[work in Ueno now|~commute]]", "yes")) == [("commute", 40, "Ueno")]
    both = play(SHIBUYA, "yes", "my wife [[works in Ueno|~commute]]", "yes")
    assert held(both) == [("commute", 40, "Shibuya"), ("commute", 40, "Ueno")]


def test_minutes_and_workplace_find_each_other_in_either_order(play):
    minutes = "[[25 minutes at most|!commute=25]]"
    for turns in ([f"{SHIBUYA}, {minutes}"], [SHIBUYA, minutes], [minutes, SHIBUYA]):
        assert held(play(*turns)) == [("commute", 25, "Shibuya")]


def test_a_withdrawn_fact_takes_its_proposals_with_it_and_asks_about_the_rest(play):
    gone = "we [[no longer have the dog|/rental_conditions=pets]]"
    offered = play(DOG, "yes", gone)
    assert (held(offered), offered.state.facts) == ([PETS, PARK], ())
    assert held(play(DOG, "yes", gone, "yes")) == []
    assert held(play(DOG, "yes", gone, "no")) == [PETS, PARK]
    assert not play(DOG, gone).state.pending


def test_why_answers_from_the_facts(play):
    conversation = play(DOG, "yes", "[[90k|!rent]]", "{why: why [[the park|?surrounding_facilities=park]]?}")
    [reason] = [act for act in conversation.turns[-1].acts if isinstance(act, acts.Infer)]
    assert [fact.span.text for fact in reason.facts] == ["have a dog"]


@pytest.mark.parametrize(
    ("turns", "expected"),
    [
        (["[[90k|!rent]]", "[[100k|!rent]]"], [("rent", 100_000)]),
        (["[[90k|!rent]]", "at least [[60k|!rent]]"], [("rent", 90_000), ("rent", 60_000)]),
        (["[[90k|!rent]]", "[[buy|!tenure=buy]]"], [("tenure", "buy")]),
        (["[[Nakano|!area]]", "[[Ueno station|!nearest_station]]"], [("nearest_station", "Ueno")]),
        (["[[Nakano|!area]]", "[[Koenji|!area,+also]] too"], [("area", "Nakano"), ("area", "Koenji")]),
        (["[[Nakano|!area]] or [[Meguro|!area]]", "forget [[Nakano|-area]]"], [("area", "Meguro")]),
        (["[[5th floor up|!room_placement=5]]", "[[ground|!room_placement=ground_floor]]"], [("room_placement", "ground_floor")]),
        (["[[90k|!rent]]", "raise it [[by 10k|>rent]]"], [("rent", 100_000)]),
        (["[[90k|!rent]]", "[[half that|<number]]"], [("rent", 45_000)]),
        (["[[90k|!rent]]", "I could [[go higher|>rent]]"], [("rent", 90_000)]),
        (["[[90k|!rent]]", "I could [[go higher|>rent]]", "yes"], [("rent", 105_000)]),
        (["[[two friends and me|~floor_plan=3,~floor_area]]", "no", "[[50k each|!rent,+each]]"], [("rent", 150_000)]),
        ([SHIBUYA, "[[20|!rent]] not [[40|-rent]]"], [("commute", 20, "Shibuya")]),
        ([ALONE, "yes", "85"], [("floor_plan", 1), ("rent", 85_000)]),
        (["[[somewhere in Osaka|!area]]"], []),
    ],
)  # fmt: skip
def test_what_is_held_after(play, turns, expected):
    assert held(play(*turns)) == expected


def test_places_are_worked_out_from_the_listings(play):
    def stations(*turns):
        return [value for field, value in held(play(*turns)) if field in ("nearest_station", "area")]

    assert stations("[[between Koenji and Ogikubo|!area,+between]]") == ["Koenji", "Asagaya", "Ogikubo"]
    assert {"Koenji", "Asagaya", "Nakano"} <= {*stations("[[Koenji|!nearest_station]]", "[[a few stops away|>area]]")}
    halfway = stations(
        "I [[work in Ikebukuro|~commute]], she [[works in Shinagawa|~commute]]", "[[halfway|!area,+between]]"
    )
    assert halfway and {"Ikebukuro", "Shinagawa"}.isdisjoint(halfway)
    assert len(stations("[[somewhere like Shimokitazawa|!area,+like]]")) > 2


def test_undo_goes_back_one_change_at_a_time_to_the_same_question(play):
    turns = ["[[90k|!rent]]", "[[a garden|!room_facilities=garden]]", "help", "start over"]
    assert held(play(*turns)) == []
    assert held(play(*turns, "undo")) == [("rent", 90_000), ("room_facilities", "garden")]
    assert held(play(*turns, "undo", "undo")) == [("rent", 90_000)]
    assert "nothing_to_undo" in remarks(play(*turns, "undo", "undo", "undo", "undo"))
    assert play(DOG, "yes", "undo").turns[-1].prompt == play(DOG).turns[-1].prompt


def test_with_no_match_it_offers_the_smallest_change_and_its_true_count(play):
    impossible = "[[3LDK|!floor_plan]] in [[Minato|!area]] for [[50k|!rent]]"
    offered, taken = play(impossible), play(impossible, "yes")
    assert offered.results.count == 0 < taken.results.count == offered.turns[-1].acts[-1].count
    assert play(impossible, "no").state.question != offered.state.question


def test_questions_suit_the_customer(play):
    student = play(
        "I'm [[a student|~target_demographic=students]], [[living alone|~floor_plan=1,~floor_area]]",
        "yes",
        *["{unsure: skip}"] * 6,
    )
    family = play(FAMILY, "yes", *["{unsure: skip}"] * 6)
    assert {"terms", "price", "parking"}.isdisjoint(question.topic for question in asked(student))
    assert "terms" in {question.topic for question in asked(family)}
    assert not student.state.presented, "no home is shown unasked before the budget is known"


def test_own_listings_give_the_currency_the_places_and_what_is_not_stated(play, tmp_path):
    rows = [f"${2000 + 100 * n},{n % 3},{500 + 20 * n},{('Astoria', 'Chelsea', '')[n % 3]}" for n in range(20)]
    (tmp_path / "nyc.csv").write_text("\n".join(["rent,bedrooms,size_sqft,neighborhood", *rows]), encoding="utf-8")
    import_listings(tmp_path / "nyc.csv", tmp_path / "nyc.db", currency="USD")
    listings = open_listings(tmp_path / "nyc.db")
    conversation = play(DOG, "[[astoria|!area]], [[3000|!rent]], {show: show me}", listings=listings)
    assert "would have to be checked" in conversation.turns[1].reply
    for words in ("4 homes match (and 3 more might)", "$", "sq ft", "Astoria", "pets allowed: not stated"):
        assert words in conversation.turns[-1].reply
    skipping = play(*["{unsure: skip}"] * 8, listings=listings)
    assert {"parking", "walk", "terms", "price"}.isdisjoint(question.topic for question in asked(skipping))
    custom = "{explain: how much is the guarantee company?}"
    assert play(custom, listings=listings).turns[-1].reply != play(custom).turns[-1].reply
    listings.close()
