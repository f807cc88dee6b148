"""Telling which homes the customer means. Only those that were read out or opened can be."""

import re
from collections.abc import Sequence
from itertools import chain

from simulator.anaphora.resolver import Candidate, Mention, Settings, resolve
from simulator.dialogue.draft import Ledger
from simulator.listings.database import Listings, Order
from simulator.listings.homes import Home
from simulator.understanding.moves import Pointer

# How surely a home is in the customer's mind: talked about, or only read out.
_DISCUSSED, _READ_OUT = 1.0, 0.1
_SHOWN_CANDIDATES = 4
#: Of the homes that were read out, this many are still in mind.
_LATELY = 12
#: These mean the homes being talked about, where "all" and "any" mean the list.
_EACH = re.compile(r"\b(?:each|they)\b|それぞれ", re.IGNORECASE)


def meant(ledger: Ledger, pointers: Sequence[Pointer]) -> tuple[int, ...]:
    """The homes that the words single out, in the order that they are named."""
    # A number beside "both" or "any" says which of them.
    exact = [pointer for pointer in pointers if pointer.several in (None, "others", "kept", "it")]
    found = {pointer: _singled_out(ledger, pointer) for pointer in exact or pointers}
    # A figure that a named home has only describes that home, whichever others share it.
    named = {home for pointer, own in found.items() if not pointer.figure for home in own}
    homes = tuple(dict.fromkeys(h for p, own in found.items() if not p.figure or named.isdisjoint(own) for h in own))
    if not homes and all(pointer.feature for pointer in exact):
        # In "are these share houses?" the kind of home is what is asked.
        homes = tuple(home for pointer in pointers if pointer.several for home in _singled_out(ledger, pointer))
    if homes:
        ledger.candidates = [Candidate(str(home), 1.0, {"reference": 1.0}) for home in homes[:_SHOWN_CANDIDATES]]
    return homes


def in_focus(ledger: Ledger) -> tuple[int, ...]:
    """What "it" means: the homes last talked about. The resolver that serves spoken orders ranks the others."""
    state = ledger.state
    mentions = [
        Mention(str(home), state.turn - turn, _DISCUSSED if home in state.focus else _READ_OUT / (position or 1))
        for home, turn, position in state.mentions
        if home not in state.rejected
    ]
    ledger.candidates = resolve(mentions, Settings(beta=1, decay=0.5))[:_SHOWN_CANDIDATES]
    return state.focus


def on_show(ledger: Ledger) -> tuple[int, ...]:
    """The numbered homes that have not been ruled out."""
    return tuple(home for home in ledger.before.presented if home not in ledger.state.rejected)


def is_called(ledger: Ledger, pointer: Pointer) -> bool:
    """Whether a home on show, or one that is kept, goes by the pointer's place, number or figure."""
    before = ledger.before
    if pointer.position:
        return pointer.position <= len(before.presented)
    if pointer.figure:
        known = map(ledger.listings.home, before.known_homes[:_LATELY])
        return any(pointer.figure in (home.rent, home.price, home.floor) for home in known)
    return any(_goes_by(ledger.listings.home(home), pointer.place) for home in (*before.presented, *before.shortlist))


def _singled_out(ledger: Ledger, pointer: Pointer) -> Sequence[int]:
    state, listings, numbered = ledger.state, ledger.listings, ledger.before.presented
    if pointer.home:
        return [pointer.home] if pointer.home in state.known_homes else []
    if pointer.position:
        return [numbered[pointer.position - (pointer.position > 0)]] if abs(pointer.position) <= len(numbered) else []
    if pointer.several == "all" and len(ledger.before.focus) > 1 and _EACH.search(pointer.surface):
        return ledger.before.focus
    if pointer.several:
        return _several(ledger, pointer.several)
    if pointer.extreme:
        field, most = pointer.extreme
        among = [listings.home(home) for home in (state.focus if len(state.focus) > 1 else on_show(ledger))]
        order = Order("price" if field == "rent" and any(home.price for home in among) else field)
        measured = [(size, home.id) for home in among if (size := listings.measure(home, order)) is not None]
        return [(max if most else min)(measured)[1]] if measured else []
    # "The Ikejiri house" is the one in Ikejiri-ohashi, however many houses there are.
    words = re.findall(r"\b[A-Z][a-z]{3,}", pointer.surface) if not pointer.place else []
    if short := [home for home in numbered if any(_goes_by(listings.home(home), word) for word in words)]:
        return short
    if (
        re.search(
            rf"\b(?:this|that) {re.escape(pointer.surface)}|[こそ]の{re.escape(pointer.surface)}", ledger.utterance
        )
        and len(state.focus) == 1
        and pointer.feature
    ):
        return state.focus
    fitting = [home for home in state.known_homes if _fits(listings, listings.home(home), pointer)]
    if pointer.unmarked and pointer.figure and len(state.focus) == 1 and state.focus[0] in fitting:
        return state.focus
    named = [home for home in state.known_homes if _goes_by(listings.home(home), pointer.place)]
    by_its_name = [home for home in named if home in fitting] or (
        [] if pointer.layout or set(fitting) & set(numbered) else named
    )
    likeliest = by_its_name or fitting
    return [home for home in likeliest if home in numbered] or likeliest[:1]


def _several(ledger: Ledger, which: str) -> Sequence[int]:
    state, shown = ledger.state, on_show(ledger)
    if which == "it":
        return state.focus
    if which == "kept":
        return state.shortlist
    if which == "others":
        pair = ledger.before.focus if len(ledger.before.focus) == 2 and len(state.focus) == 1 else shown
        return [home for home in pair if home not in state.focus]
    if which == "both":
        recent = tuple(dict.fromkeys(m.home for m in reversed(state.mentions) if m.position is None))[:2]
        return next((pair for pair in (state.focus, state.shortlist, shown, recent[::-1]) if len(pair) == 2), shown)
    return shown


def _goes_by(home: Home, place: str | None) -> bool:
    """People cut long names short: "Yotsuya" for Yotsuya-sanchome."""
    names = [name for access in home.access[:1] for name in (access.station.en, access.station.ja)]
    return place is not None and any(re.match(rf"{re.escape(place)}(?![a-z])", name) for name in names)


def _fits(listings: Listings, home: Home, pointer: Pointer) -> bool:
    if pointer.feature and not home.has(*pointer.feature.split("=")):
        return False
    if pointer.figure:
        by_unit = {
            "money": (home.rent, home.price, listings.measure(home, Order("upfront_cost"))),
            "m2": (home.floor_area,),
            "floors": (home.floor,),
            "years": (home.building_age,),
            "bedrooms": (home.floor_plan,),
            "minutes": (home.station_walk,),
        }
        figures = by_unit.get(pointer.unit or "") or chain(*by_unit.values())
        return any(figure and abs(figure - pointer.figure) <= 0.025 * figure for figure in figures)
    places = [*(access.station for access in home.access), *home.areas]
    is_there = pointer.place is None or any(pointer.place in (place.en, place.ja) for place in places)
    return is_there and pointer.layout in (None, home.layout)
