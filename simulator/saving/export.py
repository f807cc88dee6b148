"""A saved conversation as Markdown, as an HTML page, as lines for a corpus or as a handover note."""

import html
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from typing import Literal

from simulator.conditions import Condition
from simulator.dialogue.events import Noted, Status, Undone
from simulator.dialogue.state import State
from simulator.dialogue.turn import Turn
from simulator.dialogue.wording.conditions import ConditionWords
from simulator.dialogue.wording.homes import HomeWords
from simulator.domain.highlight import colour_of, stretches
from simulator.domain.market import Market
from simulator.language.phrasebook import Phrasebook
from simulator.language.text import printable
from simulator.listings.database import Listings, open_listings, read_market
from simulator.paths import bundled
from simulator.saving.handover import as_handover, markdown_text
from simulator.saving.journal import find_conversation, read_journal
from simulator.understanding.corpus import Example, format_line
from simulator.understanding.tagging import Chunk

Style = Literal["markdown", "html", "corpus", "handover"]


def as_markdown(turns: Sequence[Turn], market: Market) -> str:
    text = markdown_text
    state, words, say = _ending(turns, market)
    lines = [f"# {say('title')}", ""]
    for turn in turns:
        if turn.customer is not None:
            said = _marked(turn, text, lambda evidence, field: f"<u>{evidence}</u>")
            lines += [f"**{say('customer')}** {said}", ""]
            lines += [f"> - `{c.field}` {text(words.describe(c))} ({c.score:.2f})" for c in _found(turn)] + [""] * bool(
                _found(turn)
            )
        lines += [f"**{say('agent')}** " + "  \n".join(map(text, turn.reply.split("\n"))), ""]
    lines += [f"## {say('conditions')}", ""]
    lines += [f"- {text(words.describe(entry.condition))} ({say(entry.status)})" for entry in state.entries]
    return "\n".join([*lines, *(["", say("fictional")] if market.fictional else [])]) + "\n"


def as_html(turns: Sequence[Turn], market: Market) -> str:
    def text(plain: str) -> str:
        return html.escape(printable(plain))

    def tinted(tag: str, inner: str, field: str) -> str:
        return f'<{tag} style="--field: {colour_of(field, dark=False)}" title="{text(field)}">{inner}</{tag}>'

    state, words, say = _ending(turns, market)
    rows = []
    for turn in turns:
        if turn.customer is not None:
            said = _marked(turn, text, lambda evidence, field: tinted("mark", evidence, field))
            found = "".join(
                tinted("li", f"{text(words.describe(c))} <code>{text(c.field)}</code> {c.score:.2f}", c.field)
                for c in _found(turn)
            )
            rows.append(f'<dt>{say("customer")}</dt><dd class="customer">{said}<ul>{found}</ul></dd>')
        reply = "<br>".join(map(text, turn.reply.split("\n")))
        rows.append(f"<dt>{say('agent')}</dt><dd>{reply}</dd>")
    entries = [
        tinted(
            "li", f"{text(words.describe(entry.condition))} <small>{say(entry.status)}</small>", entry.condition.field
        )
        for entry in state.entries
    ]
    return (
        bundled("export.html")
        .read_text(encoding="utf-8")
        .format(
            language=state.language,
            title=say("title"),
            turns="\n".join(rows),
            heading=say("conditions"),
            conditions="\n".join(entries),
            note=say("fictional") if market.fictional else "",
        )
    )


def as_corpus(turns: Sequence[Turn]) -> str:
    """An inference that the customer confirmed is a label; one rejected is none; one left open counts neither way."""
    standing = _not_undone(turns)
    lines = ["# From a conversation: inferences are labelled by the customer's answers, the rest by the model."]
    for index, turn in enumerate(standing):
        if turn.customer is None or turn.reading is None:
            continue
        verdicts = {c: _verdict(c, standing[index:]) for c in turn.reading.conditions if c.implicit}
        confirmed = {
            (c.field, span) for c, verdict in verdicts.items() if verdict == "confirmed" for span in c.evidence
        }
        marks = [m for m in turn.reading.marks if m.mode != "implicit" or (m.field, m.evidence[0]) in confirmed]
        may = frozenset(condition.field for condition, verdict in verdicts.items() if verdict == "proposed")
        chunk = Chunk(turn.agent, turn.customer)
        lines.append(
            format_line(Example(chunk, tuple(marks), may, turn.reading.answer, turn.reading.clauses, "conversation"))
        )
    return "\n".join(lines) + "\n"


def export_turns(turns: Sequence[Turn], style: Style, market: Market, listings: Listings | None = None) -> str:
    """Without the listings that they were drawn from, a handover note gives homes by their reference alone."""
    if style == "corpus":
        return as_corpus(turns)
    if style != "handover":
        return (as_html if style == "html" else as_markdown)(turns, market)
    state, words, say = _ending(turns, market)

    def describe(home: int) -> str:
        return HomeWords(listings, words).summary(listings.home(home)) if listings else say("reference", id=home)

    return as_handover(state, words, describe)


def export_conversation(name: str, style: Style) -> tuple[str, str | None]:
    """The text, and a notice if the saved file was damaged."""
    journal, turns, notice = read_journal(find_conversation(name))
    own = Path(journal.header.listings) if journal.header.listings else None
    # The listings give only the names of places and the units, so a conversation outlives them.
    market = read_market(own) if own and own.exists() else replace(read_market(), fictional=own is None)
    is_same = own is None or (own.exists() and own.stat().st_mtime_ns == journal.header.listings_changed)
    if style == "handover" and is_same:
        with closing(open_listings(own)) as listings:
            return export_turns(turns, style, market, listings), notice
    return export_turns(turns, style, market), notice


def _ending(turns: Sequence[Turn], market: Market) -> tuple[State, ConditionWords, Phrasebook]:
    state = State().after(event for turn in turns for event in turn.events)
    return state, ConditionWords(market, state.language), Phrasebook("export", state.language)


def _found(turn: Turn) -> list[Condition]:
    return list(turn.reading.own_conditions) if turn.reading else []


def _marked(turn: Turn, escape: Callable[[str], str], mark: Callable[[str, str], str]) -> str:
    return "".join(
        mark(escape(words), field) if field else escape(words)
        for words, field in stretches(turn.customer or "", _found(turn))
    )


def _not_undone(turns: Sequence[Turn]) -> list[Turn]:
    standing: list[tuple[int, Turn]] = []
    states = accumulate(turns, lambda state, turn: state.after(turn.events), initial=State())
    for turn, before in zip(turns, states, strict=False):
        if Undone() in turn.events and before.before_last_change:
            standing = [(number, kept) for number, kept in standing if number < before.before_last_change.turn]
        else:
            standing.append((before.turn, turn))
    return [turn for _, turn in standing]


def _verdict(condition: Condition, later: Sequence[Turn]) -> Status:
    """The first word that the customer had on this inference."""
    for event in (event for turn in later for event in turn.events if isinstance(event, Noted)):
        same = event.condition.field == condition.field and not {*event.condition.evidence}.isdisjoint(
            condition.evidence
        )
        if (
            same
            and event.status != "proposed"
            and (condition.field == "floor_plan" or event.condition.value == condition.value)
        ):
            return event.status
    return "proposed"
