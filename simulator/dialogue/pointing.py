"""Telling which homes the customer means. Only those that were read out or opened can be."""

import re
from collections.abc import Sequence
from itertools import chain

from msgspec.structs import replace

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
_COUNTED = re.compile(r"\d[件つ]|all (?:three|3)", re.IGNORECASE)
_EARLIER = re.compile(r"\b(?:earlier|older|before|first list|start)\b|最初|前の|さっき|先ほど", re.IGNORECASE)
_WORDS_OF_A_NAME = re.compile(r"\b[A-Z][a-z]{3,}(?:-\w+)*|[一-鿿ァ-ヶー]{2,}")


def meant(ledger: Ledger, pointers: Sequence[Pointer]) -> tuple[int, ...]:
    """The homes that the words single out, in the order that they are named."""
    # A number beside "both" or "any" says which of them.
    exact = [pointer for pointer in pointers if pointer.several in (None, "others", "kept", "it")]
    found = {pointer: _singled_out(ledger, pointer) for pointer in exact or pointers}
    only = {home for own in found.values() for home in own}
    for group in (
        p for p in pointers if len(only) == 1 and p.several and (p.several == "both" or _COUNTED.search(p.surface))
    ):
        # In "both, Ueno first" the name is one of several.
        whole = _several(ledger, str(group.several))
        is_whole = only <= {*whole} and (group.several == "all" or len(whole) == 2)
        return tuple(whole if is_whole else dict.fromkeys((*ledger.before.focus[:1], *only)))
    # A figure that a named home has only describes that home, whichever others share it.
    named = {home for pointer, own in found.items() if pointer.place or not pointer.figure for home in own}
    homes = tuple(
        dict.fromkeys(h for p, own in found.items() if p.place or not p.figure or named.isdisjoint(own) for h in own)
    )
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
    if pointer.place:
        return bool(_named(ledger, pointer, (*before.presented, *before.shortlist)))
    if pointer.position:
        return pointer.position <= len(before.presented)
    if pointer.figure:
        known = map(ledger.listings.home, before.known_homes[:_LATELY])
        return any(pointer.figure in (home.rent, home.price, home.floor) for home in known)
    return False


def _singled_out(ledger: Ledger, pointer: Pointer) -> Sequence[int]:
    state, listings, numbered = ledger.state, ledger.listings, ledger.before.presented
    if pointer.home:
        return [pointer.home] if pointer.home in state.known_homes else []
    if pointer.place:
        return _at_the_place(ledger, pointer)
    if pointer.position:
        return [numbered[pointer.position - (pointer.position > 0)]] if abs(pointer.position) <= len(numbered) else []
    if pointer.several == "all" and len(ledger.before.focus) > 1 and _EACH.search(pointer.surface):
        return ledger.before.focus
    if pointer.several:
        return _several(ledger, pointer.several)
    if pointer.extreme:
        return _furthest(listings, state.focus if len(state.focus) > 1 else on_show(ledger), *pointer.extreme)
    # "The Ikejiri house" is the one in Ikejiri-ohashi, however many houses there are.
    if short := _named(ledger, pointer, numbered):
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
    return [home for home in fitting if home in numbered] or fitting[:1]


def _at_the_place(ledger: Ledger, pointer: Pointer) -> Sequence[int]:
    """Homes that go by the name come before those that are only near it. The rest of the words tell them apart."""
    listings, numbered, known = ledger.listings, ledger.before.presented, ledger.state.known_homes
    place = Pointer("", place=pointer.place, layout=pointer.layout)
    there = [home for home in known if _fits(listings, listings.home(home), place)]
    named = _named(ledger, pointer, known)
    shown = _named(ledger, pointer, numbered)
    homes = [home for home in named if home in there] or (there if pointer.layout else shown or there or named)
    described = replace(pointer, place=None)
    homes = [home for home in homes if _fits(listings, listings.home(home), described)] or homes
    if _EARLIER.search(pointer.surface) and (older := [home for home in homes if home not in numbered]):
        return older[-1:]
    homes = [home for home in homes if home in numbered] or homes[:1]
    if pointer.position and abs(pointer.position) <= len(homes):
        return [homes[pointer.position - (pointer.position > 0)]]
    if pointer.extreme and (furthest := _furthest(listings, homes, *pointer.extreme)):
        return furthest
    state = ledger.before
    in_hand = ([viewing.home for viewing in state.viewings], state.focus, state.shortlist)
    return next((own for some in in_hand if len(own := [home for home in homes if home in some]) == 1), homes)


def _furthest(listings: Listings, homes: Sequence[int], field: str, most: bool) -> list[int]:
    among = [listings.home(home) for home in homes]
    order = Order("price" if field == "rent" and any(home.price for home in among) else field)
    measured = [(size, home.id) for home in among if (size := listings.measure(home, order)) is not None]
    return [(max if most else min)(measured)[1]] if measured else []


def _several(ledger: Ledger, which: str) -> Sequence[int]:
    state, shown = ledger.state, on_show(ledger)
    if which == "it":
        return state.focus
    if which == "kept":
        return state.shortlist
    if which == "others":
        if len(booked := [viewing.home for viewing in state.viewings if viewing.home not in state.focus]) == 1:
            return booked
        pair = ledger.before.focus if len(ledger.before.focus) == 2 and len(state.focus) == 1 else shown
        return [home for home in pair if home not in state.focus]
    if which == "both":
        recent = tuple(dict.fromkeys(m.home for m in reversed(state.mentions) if m.position is None))[:2]
        return next((pair for pair in (state.focus, state.shortlist, shown, recent[::-1]) if len(pair) == 2), shown)
    return shown


def _named(ledger: Ledger, pointer: Pointer, homes: Sequence[int]) -> list[int]:
    """People cut long names short: "Yotsuya" for Yotsuya-sanchome and, failing such a one, "Uehara" for Yoyogi-uehara."""
    written = _WORDS_OF_A_NAME.findall(pointer.surface)
    # Words that hold several names give a pointer for each.
    spellings = [*filter(None, [pointer.place]), *(written if len(written) == 1 or not pointer.place else [])]
    stations = {home: access.station for home in homes for access in ledger.listings.home(home).access[:1]}
    for start in ("^", r"(?<![a-z])"):
        for spelling in spellings:
            name = re.compile(rf"{start}{re.escape(spelling)}(?![a-z])", re.IGNORECASE)
            if found := [
                home for home, station in stations.items() if name.search(station.en) or name.search(station.ja)
            ]:
                return found
    return []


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
