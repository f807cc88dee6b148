"""A home's sheet, with its costs and its reasons; and two or three homes side by side."""

from collections.abc import Callable, Iterator, Sequence

from textual.content import Content

from simulator.dialogue.listing_facts import order_for, winner
from simulator.dialogue.wording.proposals import quotable
from simulator.domain.fields import fields
from simulator.language import formats
from simulator.language.text import printable
from simulator.listings.costs import mortgage, move_in_costs
from simulator.listings.homes import Home
from simulator.tui.dialogue.scene import Scene
from simulator.tui.widgets.sheets import Overlay, sheet
from simulator.tui.widgets.styles import MUTED
from simulator.tui.widgets.wrapping import beside, hanging, named_rows, wrap
from simulator.understanding.moves import Topic
from simulator.understanding.tagging import Act

_MARKS = {True: ("✓ ", "$text-success"), False: ("✕ ", "$text-error"), None: ("? ", "$text-warning")}
_TWO_COLUMNS = 70


def home_requests(home: Home, scene: Scene) -> dict[Act, str]:
    """What can be asked about the home as things stand, each with its button's label."""
    state, say = scene.state, scene.say
    is_chosen, is_kept = home.id == state.chosen, home.id in state.shortlist
    is_booked = any(viewing.home == home.id for viewing in state.viewings)
    open_to: dict[Act, bool] = {"keep": not is_kept, "view": not is_booked, "choose": not is_chosen}
    requests = {act: say(f"button_{act}") for act, is_open in open_to.items() if is_open}
    if is_chosen or is_booked or is_kept:
        requests["cancel"] = say("button_unchoose" if is_chosen else "button_unbook" if is_booked else "button_unkeep")
    return requests


def home_sheet(home: Home, scene: Scene) -> Overlay:
    say, words = scene.say, scene.words

    def draw(width: int) -> list[Content]:
        each = (width - 4) // 2 if width >= _TWO_COLUMNS else width
        reasons, costs = list(_reasons(home, scene, each)), list(_costs(home, scene, each))
        both = beside([reasons, costs], each, Content("    ")) if each < width else [*reasons, Content(), *costs]
        heading = wrap(Content.styled(words.summary(home), "bold"), width)
        return [*heading, Content(), *both, Content(), *named_rows(list(_listing(home, scene)), width)]

    names = [formats.capitalised(words.name(home)), printable(home.name or "")]
    title = " · ".join(filter(None, [*names, say("fictional_one") * scene.listings.market.fictional]))
    return sheet(title, say("close"), draw, buttons=list(home_requests(home, scene).values()))


def side_by_side(homes: Sequence[Home], scene: Scene) -> Overlay:
    """Its buttons open the homes."""
    say, names = scene.say, [formats.capitalised(scene.words.name(home)) for home in homes]
    rows = [(Content(), [Content.styled(name, "bold $text-accent") for name in names]), *_figures(homes, scene)]
    for condition in dict.fromkeys(scene.words.wanted):
        verdicts = [scene.listings.meets(home, condition) for home in homes]
        if condition.op in ("=", "!=") and scene.painter.words.feature(condition.field, condition.value):
            name = Content.styled(scene.painter.words.describe(condition), scene.painter.colour(condition.field))
            rows.append((name, [Content.assemble(_MARKS[met], say(f"met_{met}".lower())) for met in verdicts]))

    def draw(width: int) -> list[Content]:
        rule = Content.styled(" │ ", MUTED)
        each = min((width + rule.cell_length) // (len(homes) + 1) - rule.cell_length, 30)
        table = [beside([wrap(cell, each) for cell in (name, *cells)], each, rule) for name, cells in rows]
        across = Content.styled("─┼─".join(["─" * each] * (len(homes) + 1)), MUTED)
        return [*table[0], across, *(line for lines in table[1:] for line in lines)]

    buttons = [say("button_open", home=scene.words.name(home, briefly=True)) for home in homes]
    return sheet(say("side_by_side"), say("close"), draw, buttons=buttons)


def _figures(homes: Sequence[Home], scene: Scene) -> Iterator[tuple[Content, list[Content]]]:
    """With a star for the home that is clearly best."""
    words = scene.words
    describers: dict[str, Callable[[Home], str]] = {
        "rent": words.cost_in_full,
        "upfront_cost": lambda home: _roughly(_move_in_total(home, scene), scene),
        "floor_plan": words.plan,
        "floor_area": words.size,
        "station_walk": words.walk,
        "commute": lambda home: "\n".join(words.commutes(home)),
        "building_age": words.age,
        "room_placement": words.floor,
    }
    for field, describe in describers.items():
        texts, order = [describe(home) for home in homes], order_for(scene.listings, scene.state, Topic(field, ""))
        best = None if field == "room_placement" else winner(scene.listings, scene.state, homes, field)
        cells = [
            Content.styled(f"{text} ★", "bold $text-success") if text and home.id == best else Content(text or "–")
            for text, home in zip(texts, homes, strict=True)
        ]
        if any(texts):
            name = scene.painter.words.field(order.field if order else field)
            yield Content.styled(name, scene.painter.colour(field)), cells


def _reasons(home: Home, scene: Scene, width: int) -> Iterator[Content]:
    """Each condition against the listing, with the customer's words that it follows from."""
    say, state, missed = scene.say, scene.state, scene.misses(home)
    yield Content.styled(say("for_you"), "bold $text-primary")
    entries = state.having("stated", "confirmed", "proposed")
    for entry in entries:
        condition, met = entry.condition, scene.listings.meets(home, entry.condition)
        if condition.is_complete and (met or not condition.group or condition in missed):
            quotes = "".join(" " + say("quote", words=printable(quotable(fact))) for fact in state.grounds([entry]))
            note = f" {say('met_none')}" if met is None else quotes
            text = Content.assemble(scene.painter.words.describe(condition), (note, MUTED))
            yield from hanging(Content.assemble(_MARKS[met]), text, width)
    for journey in scene.words.commutes(home):
        yield from hanging(Content("  "), Content(journey), width)
    if not entries:
        yield from wrap(Content.styled(say("no_reasons"), MUTED), width)


def _costs(home: Home, scene: Scene, width: int) -> Iterator[Content]:
    say, money = scene.say, scene.painter.words.money

    def line(name: str, amount: str, style: str = "") -> Content:
        figure = Content(f" {amount}")
        return (Content(name).truncate(width - figure.cell_length, ellipsis=True, pad=True) + figure).stylize(style)

    if home.rent:
        yield line(say("monthly"), money(home.rent + (home.fee or 0)), "bold $text-primary")
    elif home.price:
        loan = mortgage(home.price)
        yield line(say("monthly"), _roughly(loan.monthly + (home.fee or 0), scene), "bold $text-primary")
        yield from wrap(Content.styled(say("loan", years=loan.years, rate=100 * loan.rate), MUTED), width)
    if total := _move_in_total(home, scene):
        yield line(say("move_in"), _roughly(total, scene), "bold $text-primary")
    for cost in move_in_costs(home, scene.listings.market):
        amount = say("met_none") if cost.amount is None else money(cost.amount)
        estimate = say("estimate", amount=amount) if cost.estimated and cost.amount else amount
        yield line(f"  {scene.words.say(f'cost {cost.name}')}", estimate, MUTED if cost.estimated else "")


def _move_in_total(home: Home, scene: Scene) -> float:
    return sum(cost.amount or 0 for cost in move_in_costs(home, scene.listings.market))


def _roughly(amount: float, scene: Scene) -> str:
    return scene.say("estimate", amount=scene.painter.words.money(float(f"{amount:.3g}"))) if amount else ""


def _listing(home: Home, scene: Scene) -> Iterator[tuple[Content, Content]]:
    say, words, language = scene.say, scene.words, scene.say.language
    routes = [
        say("route", station=station.name(language), line=line.name(language) if line else "")
        + ("" if walk is None else say("route_walk", minutes=walk))
        for station, line, walk in home.access
    ]
    values = {field: [words.joined(words.features(home, field))] for field in fields()} | {
        "area": [home.area.name(language) if home.area else "", home.address or ""],
        "nearest_station": routes,
        "available_date": [formats.day(home.available_date, language) if home.available_date else ""],
        "contact": [home.contact or "", home.link or ""],
    }
    for field, lines in values.items():
        if text := "\n".join(map(printable, filter(None, lines))):
            name = say(field) if field == "contact" else scene.painter.words.field(field)
            yield Content.styled(name, scene.painter.colour(field)), Content(text)
