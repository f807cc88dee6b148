"""Conversations that once went wrong, through the shipped model. Each stands for a kind."""

import pytest

from simulator.dialogue import acts
from simulator.dialogue.conversation import Conversation
from simulator.language.detection import script_of
from simulator.listings.database import open_listings
from simulator.listings.importing.importer import import_listings
from simulator.understanding.models.loading import load_model

LISTED = "under 90k / show me homes"
PETS, PARK = ("rental_conditions", "=", "pets"), ("surrounding_facilities", "=", "park")


@pytest.fixture
def talk(demo):
    def run(turns, language=None, listings=demo):
        conversation = Conversation(load_model("neural"), listings, language or script_of(turns))
        for text in turns.split(" / "):
            conversation.say(text)
        return conversation

    return run


def held(conversation):
    return {(c.field, c.op, c.value, *filter(None, [c.place])) for c in conversation.state.conditions}


def did(conversation, kind):
    return [act for act in conversation.turns[-1].acts if isinstance(act, kind)]


def numbered(conversation, *positions):
    return [conversation.states[-2].presented[position - 1] for position in positions]


@pytest.mark.parametrize(
    ("turns", "expected"),
    [
        ("I have a dog / Only the first", {PETS}),
        ("I have a dog / pets yes, park no", {PETS}),
        ("I live alone / yes", {("floor_plan", "=", 1)}),
        ("under 150,000 yen in Nakano / make it 20,000 yen / ok, never mind", {("rent", "<=", 150_000), ("area", "=", "Nakano")}),
        ("中野で2万円まで / 物件を見せてください", {("rent", "<=", 20_000), ("area", "=", "中野")}),
        ("Never forget that I need parking", {("parking", "=", "car")}),
        ("under 90k / Start over. I need 2 bedrooms in Nakano", {("floor_plan", "=", 2), ("area", "=", "Nakano")}),
        ("I work in Shibuya / yes / I changed jobs, I work in Shinagawa now / yes", {("commute", "<=", 40, "Shinagawa")}),
        ("I work in Shibuya, 30 min commute max", {("commute", "<=", 30, "Shibuya")}),
        ("Shibuya, under 120k / Oh, I meant Shinjuku", {("area", "=", "Shinjuku"), ("rent", "<=", 120_000)}),
        ("in Nakano", {("area", "=", "Nakano")}),
        ("I can pay up to a hundred and thirty thousand", {("rent", "<=", 130_000)}),
        ("I work in Ginza, three quarters of an hour at most / yes", {("commute", "<=", 45, "Ginza")}),
        ("I work in Ginza / i said 20 not 40", {("commute", "<=", 20, "Ginza")}),
        ("10万まで / もう1万だけ下げて", {("rent", "<=", 90_000)}),
        ("2 or 3 bedrooms", {("floor_plan", ">=", 2), ("floor_plan", "<=", 3)}),
        ("2nd floor or higher", {("room_placement", "=", "above_ground_floor")}),
        ("6th floor or higher", {("room_placement", ">=", 6)}),
    ],
)  # fmt: skip
def test_what_is_searched_for(talk, turns, expected):
    found = {
        (field, op, str(value).removesuffix("区") if field == "area" else value, *rest)
        for field, op, value, *rest in held(talk(turns))
    }
    assert found == expected


def test_a_bare_number_answers_who_will_live_there(talk):
    state = talk("2", "ja").state
    assert ([fact.people for fact in state.facts], state.chosen, state.ended) == ([2], None, False)


def test_a_yes_and_a_question_are_both_served(talk):
    conversation = talk("I live alone / Yes. What's key money?")
    assert (held(conversation), did(conversation, acts.Explain)) == (
        {("floor_plan", "=", 1)},
        [acts.Explain("key_money")],
    )


def test_each_home_gets_its_own_verdict(talk):
    taking = talk(f"{LISTED} / forget the first one, I'll take the third")
    assert [taking.state.chosen or taking.state.question.homes[0]] == numbered(taking, 3)
    liking = talk(f"{LISTED} / I like the first one but not the second")
    assert [*liking.state.shortlist, *liking.state.rejected] == numbered(liking, 1, 2)


def test_two_questions_about_two_homes(talk):
    conversation = talk(f"{LISTED} / What's the rent of the first, and how big is the third?")
    answers = [(*answer.homes, answer.topic.field) for answer in did(conversation, acts.Answer)]
    assert answers == list(zip(numbered(conversation, 1, 3), ["rent", "floor_area"], strict=True))


def test_cheaper_and_bigger_are_both_asked_of_the_search(talk, demo):
    conversation = talk(f"{LISTED} / something cheaper and bigger")
    shown, limits = (
        list(map(demo.home, numbered(conversation, 1, 2, 3))),
        {c.field: c.value for c in conversation.state.conditions},
    )
    assert limits["rent"] < min(home.rent for home in shown)
    assert limits["floor_area"] > max(home.floor_area for home in shown)
    assert did(conversation, acts.Present) or conversation.state.question.kind == "change"


def test_a_question_about_places_is_answered_and_not_searched_for(talk):
    conversation = talk(
        "anywhere but Nerima / show me homes / Is Higashi-Nagasaki close to Nerima? I really don't want to run into him"
    )
    assert all(op == "!=" for _, op, *_ in held(conversation))
    assert "Nerima" in conversation.turns[-1].reply and "min" in conversation.turns[-1].reply


@pytest.mark.parametrize(
    "text",
    ["I quit my job", "don't start over", "最初から家具付きの部屋がいいです", "I can't choose without knowing that"],
)
def test_words_that_only_sound_final(talk, text):
    state = talk(f"{LISTED} / {text}", "en").state
    assert (state.ended, state.chosen, state.conditions[0].value) == (False, None, 90_000)


def test_a_newcomer_joins_the_household(talk):
    conversation = talk("my wife, my son and me / yes / My mother is moving in with us")
    assert conversation.state.facts_of("household")[0].people == 4
    assert next((c.field, c.value) for c in conversation.state.question.conditions) == ("floor_plan", 3)


def test_it_offers_to_drop_what_a_fact_no_longer_supports(talk):
    question = talk("I have a dog / yes / I don't have a dog any more").state.question
    assert ("pets", None) in [(old.value, new) for old, new in question.changes]


def test_the_city_is_not_a_workplace(talk):
    proposed = [
        entry.condition for entry in talk("I'm moving to Tokyo in April for a new job in Shibuya").state.entries
    ]
    assert [c.place for c in proposed if c.field == "commute"] == ["Shibuya"]
    assert sorted(c.field for c in proposed) == ["available_date", "commute"]


def test_a_couples_clothes_say_nothing_of_living_alone(talk):
    conversation = talk("Between us we own a ridiculous amount of clothing")
    assert "storage" in {entry.condition.field for entry in conversation.state.pending}
    assert "alone" not in conversation.turns[-1].reply


def test_a_walk_goes_to_the_station_named(talk):
    homes = talk("within 5 minutes' walk of Shibuya station").results.homes
    assert homes and all(any(a.station.en == "Shibuya" and a.walk <= 5 for a in home.access) for home in homes)


def test_a_budget_can_count_the_fee(talk):
    homes = talk("65k all in, including the management fee").results.homes
    assert homes and all(home.rent + home.fee <= 65_000 for home in homes)


def test_a_stretch_of_a_line(talk):
    stations = [c.value for c in talk("中央線の高円寺から吉祥寺の間").state.conditions if c.field == "nearest_station"]
    assert stations == ["高円寺", "阿佐ケ谷", "荻窪", "西荻窪", "吉祥寺"]


@pytest.fixture
def own_homes(tmp_path):
    def imported(rows, currency):
        (tmp_path / "homes.csv").write_text("\n".join(rows), encoding="utf-8")
        import_listings(tmp_path / "homes.csv", tmp_path / "homes.db", currency=currency, tenure="rent")
        return open_listings(tmp_path / "homes.db")

    return imported


def test_a_name_of_two_words_is_one_place(talk, own_homes):
    listings = own_homes(
        ["neighbourhood,rent,bedrooms", "Port Phillip,1800,1", "Port Phillip,2400,2", "Norwood,2100,2"], "AUD"
    )
    assert held(talk("two bedrooms in Port Phillip", listings=listings)) == {
        ("floor_plan", "=", 2),
        ("area", "=", "Port Phillip"),
    }


def test_homes_that_do_not_say_are_counted_apart(talk, own_homes):
    listings = own_homes(["area,rent,bedrooms", "Clapham,1500,1", ",1600,2", ",1700,2", "Leeds,900,2"], "GBP")
    assert "One home matches (and 2 more might)" in talk("in Clapham", listings=listings).turns[-1].reply
