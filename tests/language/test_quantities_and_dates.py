from datetime import date

import pytest

from simulator.language.dates import read_date
from simulator.language.detection import asked_for, is_foreign, spoken_in
from simulator.language.formats import money
from simulator.language.quantities import layouts, quantities

SATURDAY = date(2027, 1, 2)


@pytest.mark.parametrize(
    ("text", "low", "high", "unit"),
    [
        ("80k", 80_000, 80_000, "money"),
        ("¥120,000", 120_000, 120_000, "money"),
        ("八万五千円", 85_000, 85_000, "money"),
        ("７．５万", 75_000, 75_000, "money"),
        ("8万5", 85_000, 85_000, "money"),
        ("七万円台", 70_000, 79_999, "money"),
        ("七八万", 70_000, 80_000, "money"),
        ("between 70 and 90 thousand", 70_000, 90_000, "money"),
        ("eighty-five thousand yen", 85_000, 85_000, "money"),
        ("1億2000万円", 120_000_000, 120_000_000, "money"),
        ("45m yen", 45_000_000, 45_000_000, "money"),
        ("六本木で10万", 100_000, 100_000, "money"),
        ("25.3㎡", 25.3, 25.3, "m2"),
        ("6〜8畳", 9.72, 12.96, "m2"),
        ("600 sq ft", 55.74, 55.74, "m2"),
        ("徒歩十分", 10, 10, "minutes"),
        ("an hour and a half", 90, 90, "minutes"),
        ("1時間半", 90, 90, "minutes"),
        ("two-bedroom", 2, 2, "bedrooms"),
        ("a hundred and thirty thousand", 130_000, 130_000, "money"),
        ("a hundred and twenty-five thousand yen", 125_000, 125_000, "money"),
        ("one million two hundred thousand yen", 1_200_000, 1_200_000, "money"),
        ("eighty thousand five hundred yen", 80_500, 80_500, "money"),
        ("a hundred thirty grand", 130_000, 130_000, "money"),
        ("one point five million", 1_500_000, 1_500_000, "money"),
        ("two and a half thousand pounds", 2500, 2500, "money"),
        ("between a hundred and two hundred thousand yen", 100_000, 200_000, "money"),
        ("between eighty thousand and ninety thousand yen", 80_000, 90_000, "money"),
        ("between ninety and a hundred and ten thousand yen", 90_000, 110_000, "money"),
        ("three quarters of an hour", 45, 45, "minutes"),
        ("an hour and ten minutes", 70, 70, "minutes"),
        ("an hour and a quarter", 75, 75, "minutes"),
        ("10 or 15 minutes", 10, 15, "minutes"),
        ("2 or 3 bedrooms", 2, 3, "bedrooms"),
        ("one, two or three bedrooms", 1, 3, "bedrooms"),
        ("two to three beds", 2, 3, "bedrooms"),
        ("2〜3部屋", 2, 3, "bedrooms"),
        ("2、3部屋", 2, 3, "bedrooms"),
        ("二、三部屋", 2, 3, "bedrooms"),
        ("the second or third floor", 2, 3, "floors"),
        ("between the 3rd and the 10th floors", 3, 10, "floors"),
        ("3階から5階まで", 3, 5, "floors"),
    ],
)
def test_quantities(text, low, high, unit):
    assert [found[:3] for found in quantities(text)] == [(low, high, unit)]


@pytest.mark.parametrize(
    ("text", "bound"),
    [
        ("no more than ten minutes", "<="),
        ("not less than 30 m2", ">="),
        ("40平米以上", ">="),
        ("9万以上は無理", "<="),
        ("3+ beds", ">="),
        ("about 90k", None),
        ("3 bedrooms and up to 90k", None),
        ("2 beds and over 40 m2", None),
        ("2 beds and over, 40 m2", ">="),
        ("I don't mind paying more than 90k", ">="),
        ("nothing under 30 m2", ">="),
        ("no pets under 90k", "<="),
        ("I can't go over 90k", "<="),
        ("10万を超えないように", "<="),
        ("9万までしか出せない", "<="),
        ("9万以下でないと厳しい", "<="),
        ("40平米以上ないと困る", ">="),
    ],
)
def test_bounds(text, bound):
    assert quantities(text)[0].bound == bound


@pytest.mark.parametrize(
    ("text", "bound", "count"),
    [
        ("2nd floor or higher", ">=", 2),
        ("third floor and up", ">=", 3),
        ("twenty-first floor or above", ">=", 21),
        ("at least the 5th floor", ">=", 5),
        ("floor 3 or above", ">=", 3),
        ("2F+", ">=", 2),
        ("三階以上", ">=", 3),
        ("no higher than the 4th floor", "<=", 4),
        ("no lower than the 4th floor", ">=", 4),
        ("nothing below the 3rd floor", ">=", 3),
        ("I don't want to live above the sixth floor", "<=", 6),
        ("4th floor or lower", "<=", 4),
        ("above the 3rd floor", ">=", 4),
        ("below the 3rd floor", "<=", 2),
        ("3階より上", ">=", 4),
        ("5階未満", "<=", 4),
        ("2階以下は嫌です", ">=", 3),
        ("the first floor", None, 1),
    ],
)
def test_floors(text, bound, count):
    assert [(found.unit, found.bound, found.low, found.high) for found in quantities(text)] == [
        ("floors", bound, count, count)
    ]


def test_counts_to_choose_from_leave_out_those_between():
    assert [found[:3] for found in quantities("2 or 4 bedrooms")] == [(2, 2, "bedrooms"), (4, 4, "bedrooms")]
    assert [found[:3] for found in quantities("under 9, 2 bedrooms")] == [(9, 9, None), (2, 2, "bedrooms")]
    assert [found.low for found in quantities("one twenty")] == [1, 20]


@pytest.mark.parametrize(
    ("text", "names"),
    [("2、3LDK", "2LDK 3LDK"), ("2-3LDK", "2LDK 3LDK"), ("１〜３ＤＫ", "1DK 2DK 3DK"), ("1 or 3LDK", "1LDK 3LDK")],
)
def test_layouts_that_share_a_kind(text, names):
    assert [(layout.name, layout.bound) for layout in layouts(text)] == [(name, None) for name in names.split()]
    assert quantities(text) == []


def test_currency_and_period():
    (found,) = quantities("£400 a week")
    assert (found.currency, found.period) == ("GBP", "week")


def test_layouts_are_not_amounts():
    assert layouts("ワンルームか２ＳＬＤＫ以上") == [(0, "1R", None), (2, "2SLDK", ">=")]
    assert quantities("2LDK in 千代田") == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("by the end of June", "2027-06-30"),
        ("April 1st", "2027-04-01"),
        ("三月中旬", "2027-03-15"),
        ("来月末", "2027-02-28"),
        ("in three weeks", "2027-01-23"),
        ("on Friday", "2027-01-08"),
        ("the 1st", "2027-02-01"),
        ("25/3", "2027-03-25"),
        ("2028-02-29", "2028-02-29"),
        ("13月", None),
        ("whenever", None),
    ],
)
def test_dates(text, expected):
    assert read_date(text, SATURDAY) == (expected and date.fromisoformat(expected))


@pytest.mark.parametrize(
    ("text", "current", "expected"),
    [
        ("犬を飼っています", "en", "ja"),
        ("I have a dog", "ja", "en"),
        ("はい", "en", "en"),
        ("OK", "ja", "ja"),
        ("2LDK", "ja", "ja"),
        ("8万円まで", "en", "en"),
    ],
)
def test_language_follows_only_real_text(text, current, expected):
    assert spoken_in(text, current) == expected


@pytest.mark.parametrize(
    "text", ["neko ga imasu", "Ich wohne allein", "我想找便宜的房子", "고양이를 키워요", "bonjour"]
)
def test_other_languages_are_recognised(text):
    assert is_foreign(text)


@pytest.mark.parametrize(
    "text", ["I live alone", "渋谷区希望", "La Jolla", "asdf qwer", "a café near El Cajon", "¯\\_(ツ)_/¯"]
)
def test_names_and_gibberish_are_not_another_language(text):
    assert not is_foreign(text)


def test_asking_for_a_language():
    assert [*map(asked_for, ["In Japanese, please", "英語でお願いします", "I teach English"])] == ["ja", "en", None]


def test_money_as_each_language_writes_it():
    assert [money(85_000, "JPY", "ja"), money(128_000_000, "JPY", "ja")] == ["8.5万円", "1億2,800万円"]
    assert [money(1750, "USD", "en"), money(45e6, "JPY", "en")] == ["$1,750", "¥45 million"]
