"""Each kind of thing that home seekers say, in both languages, through the shipped model."""

import pytest

from simulator.dialogue.conversation import Conversation
from simulator.understanding.models.loading import load_model


@pytest.fixture(params=["en", "ja"])
def language(request):
    return request.param


@pytest.fixture
def talk(demo, language):
    def run(english, japanese):
        conversation = Conversation(load_model("neural"), demo, language)
        for text in (english if language == "en" else japanese).split(" / "):
            conversation.say(text)
        return conversation

    return run


@pytest.fixture
def says(language):
    return lambda conversation, english, japanese: (
        (english if language == "en" else japanese) in conversation.turns[-1].reply
    )


def searched(conversation):
    return {(c.field, c.op, c.value) for c in conversation.state.conditions if c.strength == "must"}


def ranked_by(conversation):
    return {(c.field, c.value) for c in conversation.state.conditions if c.strength == "nice"}


def proposed(conversation):
    return {(entry.condition.field, entry.condition.value) for entry in conversation.state.pending}


def test_wish_and_ceiling(talk):
    conversation = talk("ideally 80k, 95 at a push", "できれば8万、高くても9万5千円まで")
    assert (searched(conversation), ranked_by(conversation)) == ({("rent", "<=", 95_000)}, {("rent", 80_000)})


def test_income_is_not_rent(talk):
    conversation = talk("I take home 210,000 a month", "手取り21万です")
    assert (searched(conversation), proposed(conversation)) == (set(), {("rent", 70_000)})


def test_other_units(talk, language):
    assert searched(talk("600 sq ft", "8畳は欲しい")) == {("floor_area", ">=", 55.7 if language == "en" else 13.0)}


def test_another_currency_is_asked_about(talk, says):
    conversation = talk("£400 a week", "月1000ドルまで")
    assert searched(conversation) == set()
    assert says(conversation, "budget in yen", "ご予算は円で")


def test_the_present_home(talk):
    conversation = talk("I pay 70k now and the walls are paper", "今は家賃7万ですが、壁が薄くて困っています")
    assert "soundproof" in [entry.condition.value for entry in conversation.state.entries]
    assert all(entry.condition.field != "rent" or entry.condition.value is None for entry in conversation.state.entries)


def test_nice_to_have_ranks_and_does_not_filter(talk, demo):
    conversation = talk("a balcony would be nice but isn't vital", "バルコニーはあれば嬉しいですが必須ではないです")
    assert (ranked_by(conversation), conversation.results.count) == ({("room_facilities", "balcony")}, demo.size)
    assert conversation.results.homes[0].has("room_facilities", "balcony")


def test_alternatives(talk, demo):
    conversation = talk("Nakano or Koenji", "新築かリノベ済み")
    first, second = conversation.state.conditions
    assert (
        conversation.results.count
        >= max(demo.count([first]), demo.count([second]))
        > demo.count([first.but(group=None), second.but(group=None)])
    )


def test_exclusion(talk, language):
    expected = ("area", "!=", "Shinjuku") if language == "en" else ("room_placement", "=", "above_ground_floor")
    assert searched(talk("anywhere but Shinjuku", "1階は嫌")) == {expected}


def test_at_least(talk):
    assert searched(talk("1LDK or bigger", "1LDK以上")) == {("floor_plan", ">=", 1)}


def test_change_of_mind(talk):
    conversation = talk(
        "90k, with parking / actually make it 100k / forget the parking",
        "9万までで駐車場付き / やっぱり10万で / 駐車場はもういいです",
    )
    assert searched(conversation) == {("rent", "<=", 100_000)}


def test_relative_change(talk, language):
    conversation = talk("under 120k / show me homes / something cheaper", "12万まで / 物件を見せて / もう少し広い部屋")
    before = [conversation.listings.home(home) for home in conversation.states[-2].presented]
    for home in conversation.results.homes:
        assert all(home.rent < old.rent if language == "en" else home.floor_area > old.floor_area for old in before)
    assert conversation.results.count


def test_answer_with_more(talk):
    conversation = talk(
        "I will live alone. / no, two: my mother is coming", "一人暮らしの予定です / いえ、2部屋で。母も来るので"
    )
    assert searched(conversation) == {("floor_plan", "=", 2)}
    assert ("floor_plan", 1) in {(e.condition.field, e.condition.value) for e in conversation.state.having("rejected")}


def test_two_workplaces(talk, language):
    conversation = talk(
        "I work in Otemachi, she's in Shibuya / yes / yes", "私は大手町、妻は渋谷で働いています / はい / はい"
    )
    places = {condition.place for condition in conversation.state.conditions if condition.field == "commute"}
    assert places == ({"Otemachi", "Shibuya"} if language == "en" else {"大手町", "渋谷"})


def test_a_place_that_is_not_a_wish(talk):
    assert talk("I grew up in Nerima", "練馬で育ちました").state.entries == ()


def test_for_someone_else(talk):
    assert ("floor_plan", 1) in proposed(talk("It's for my daughter, who will live alone", "大学に入る娘の部屋です"))


def test_a_pet_by_breed_or_not_yet_owned(talk):
    assert ("rental_conditions", "pets") in proposed(talk("just me and the beagle", "いずれ猫を迎えたい"))


def test_a_liking_is_not_a_fact(talk):
    assert talk("I love piano music / I hate cats", "ピアノ曲を聴くのが好きです / 猫は嫌いです").state.entries == ()


def test_a_question_is_answered_from_the_database(talk, says):
    conversation = talk("show me homes / does the second one allow pets?", "物件を見せて / 2番目はペット可ですか？")
    answers = {
        True: ("Pets are allowed at No. 2", "はペット可です"),
        False: ("aren't allowed at No. 2", "はペット不可です"),
        None: ("to check", "担当者に確認"),
    }
    assert says(conversation, *answers[conversation.results.homes[1].has("rental_conditions", "pets")])
    assert conversation.state.entries == ()


def test_pronouns_and_zero_pronouns(talk, says):
    conversation = talk(
        "under 100k / show me homes / tell me about the third one / how far is it from the station?",
        "10万まで / 物件を見せて / 3番について詳しく / それは駅から何分？",
    )
    third = conversation.results.homes[2]
    assert says(conversation, "No. 3", f"徒歩{third.station_walk}分")
    conversation.say("And the rent?" if conversation.state.language == "en" else "家賃は？")
    assert says(conversation, f"¥{third.rent:,}", f"{third.rent / 10_000:g}万円")


def test_why_quotes_the_evidence(talk, says):
    conversation = talk("I will live alone. / why one bedroom?", "一人暮らしの予定です / なんで1部屋なんですか？")
    assert says(conversation, "live alone'", "「一人暮らし")
    assert ("floor_plan", 1) in proposed(conversation)


def test_lost_or_impatient(talk, says):
    assert says(talk("help", "ヘルプ"), "start over", "最初から")
    assert "household" in talk("I don't know", "わかりません").state.closed
    assert len(talk("just show me something", "いいから何か見せて").state.presented) == 3
    assert talk("quit", "終了").state.ended


def test_a_term_or_advice(talk, says):
    assert says(talk("what's key money?", "礼金って何ですか？"), "landlord", "大家さん")
    assert says(talk("which area is cheap?", "どのエリアが安いですか？"), "best value is in", "相場がお手頃")


def test_romaji_or_a_third_language(talk, says):
    conversation = talk("hitorigurashi desu", "我一个人住，想找便宜的房子")
    assert says(conversation, "only understand", "日本語")
    assert conversation.state.entries == ()


def test_not_in_any_database(talk, says):
    assert says(talk("I want high ceilings", "天井が高い部屋がいいです"), "can't search by", "検索できません")


def test_a_switch_of_language(talk, language):
    conversation = talk("under 90k / 犬を飼っているんです / yes", "9万円まで / I have a dog, by the way / はい")
    assert conversation.state.language != language
    assert ("rental_conditions", "=", "pets") in searched(conversation)


def test_small_talk_and_nonsense_take_nothing(talk):
    conversation = talk("how are you today? / xqzjv", "いい天気ですね / ふじこふじこ")
    assert conversation.state.entries == ()
    assert all(turn.reply.endswith(("?", "？")) for turn in conversation.turns)
