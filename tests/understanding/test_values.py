import pytest

from simulator.domain.household import implications
from simulator.errors import UserError
from simulator.paths import bundled
from simulator.understanding.corpus import format_line, parse_line
from simulator.understanding.interpreter import Interpreter
from simulator.understanding.tagging import Chunk


@pytest.fixture
def read(scripted, demo):
    return lambda marked: Interpreter(scripted, demo.market).read(Chunk("", scripted.teach(marked))).conditions


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("About [[90|!rent]].", [("rent", "<=", 90_000)]),
        ("[[8|!rent]]くらい", [("rent", "<=", 80_000)]),
        ("at least [[60k|!rent]]", [("rent", ">=", 60_000)]),
        ("anything over [[90k|!rent]] is out", [("rent", "<=", 90_000)]),
        ("I pay 70k now but can go to [[95k|!rent]]", [("rent", "<=", 95_000)]),
        ("[[7万から9万|!rent]]", [("rent", ">=", 70_000), ("rent", "<=", 90_000)]),
        ("[[£300|!rent]] a week", [("rent", "<=", 1300)]),
        ("[[5000万|!rent]]", [("price", "<=", 50_000_000)]),
        ("[[手取り24万|~rent]]です", [("rent", "<=", 80_000)]),
        ("I [[earn 3.6 million a year|~rent]]", [("rent", "<=", 100_000)]),
        ("I'm [[skint|~rent]]", [("rent", "<=", None)]),
        ("[[1LDK|!floor_plan]]以上", [("floor_plan", ">=", 1)]),
        ("[[a studio|!floor_plan]]", [("floor_plan", "=", 0)]),
        ("[[10畳|!floor_area]]", [("floor_area", ">=", 16.2)]),
        ("[[400 m from the station|!station_walk]]", [("station_walk", "<=", 5)]),
        ("[[新築|!building_age]]", [("building_age", "<=", 0)]),
        ("[[Shimokitazwa|!area]]", [("area", "=", "Shimokitazawa")]),
        ("[[しぶや|!nearest_station]]", [("nearest_station", "=", "渋谷")]),
        ("in [[Nagano|!area]]", [("area", "=", "Nagano")]),
        ("[[札幌市中央区|!area]]", [("area", "=", "札幌市中央区")]),
        ("anywhere except [[Adachi|!area,+not]]", [("area", "!=", "Adachi")]),
        ("I hate [[the ground floor|!room_placement=ground_floor,+not]]", [("room_placement", "!=", "ground_floor")]),
        ("[[1階は嫌|!room_placement=above_ground_floor,+not]]", [("room_placement", "=", "above_ground_floor")]),
        ("[[中野|!area]]以外は考えていません", [("area", "=", "中野区")]),
        ("I'd hate a place without [[a garden|!room_facilities=garden]]", [("room_facilities", "=", "garden")]),
        ("[[80k|!rent]], or [[95|!rent]] at a push", [("rent", "<=", 80_000), ("rent", "<=", 95_000)]),
        ("I [[cook|~kitchen]]", [("kitchen", "=", "multi_burner")]),
    ],
)
def test_operator_and_value(read, marked, expected):
    assert [(c.field, c.op, c.value) for c in read(marked)] == expected


def test_places_said_together_are_alternatives(read):
    first, second = read("[[Nakano|!area]] or [[Koenji|!area]]")
    assert first.group == second.group is not None


@pytest.mark.parametrize(
    ("evidence", "people", "bedrooms"),
    [
        ("live alone", 1, 1),
        ("with my wife", 2, 1),
        ("my wife and two kids", 4, 3),
        ("the two of us and our daughter", 3, 2),
        ("a family of four", 4, 3),
        ("single mum with a 6 year old son", 2, 2),
        ("three of us, all colleagues", 3, 3),
        ("married, no kids", 2, 1),
        ("ひとり暮らし", 1, 1),
        ("夫婦と子ども二人", 4, 3),
        ("息子と二人", 2, 2),
        ("娘が一人で住む", 1, 1),
    ],
)
def test_households(evidence, people, bedrooms):
    assert implications().household.count(evidence) == (people, bedrooms)


def test_a_user_can_change_what_a_situation_implies(home, read):
    home.mkdir()
    own = bundled("implications.toml").read_text(encoding="utf-8").replace("0.3333", "0.25")
    own += '\n[[also]]\nwhen = "rent"\nadd = "upfront_cost=no_key_money"\n'
    (home / "implications.toml").write_text(own, encoding="utf-8-sig")
    assert [c.value for c in read("[[手取り24万|~rent]]")] == [60_000, "no_key_money"]


def test_a_mistake_in_the_implications_is_named(home):
    home.mkdir()
    own = bundled("implications.toml").read_text(encoding="utf-8").replace('"multi_burner"', '"aga"')
    (home / "implications.toml").write_text(own, encoding="utf-8")
    with pytest.raises(UserError, match=r"implications\.toml: kitchen=aga"):
        implications()


def test_a_corpus_line_reads_back():
    line = "mixed\tA [[lift|-building_facilities]]?\tNo, [[a garden|!room_facilities=garden,+nice]]\tstorage\tanswer=no"
    assert format_line(parse_line(line)) == line
