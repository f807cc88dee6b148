"""Seeded property tests: no text, and no reading however wrong, may crash the agent or leave it silent."""

import contextlib
from datetime import date
from types import SimpleNamespace
from typing import get_args

import msgspec
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from simulator.dialogue.conversation import Conversation
from simulator.dialogue.interpretation import Interpretation
from simulator.dialogue.turn import Turn
from simulator.domain.fields import fields
from simulator.errors import UserError
from simulator.language.dates import read_date
from simulator.language.quantities import layouts, quantities
from simulator.language.text import printable
from simulator.saving.export import as_corpus, as_html, as_markdown, export_turns
from simulator.training.corpus.loading import load_split
from simulator.understanding.corpus import parse_line
from simulator.understanding.interpreter import Interpreter
from simulator.understanding.models.loading import MODEL_KINDS, load_model
from simulator.understanding.tagging import Act, Chunk, Clause, Mark, Mode, Modifier, Tagging

WORDS = """yes no はい 2 0 99999999999999 1e9 ０ 十 万 億 円 k $ £ ¥ ~ - . , 分 畳 月 日 年 LDK 1K the_second_one 2番 ref._7 it それ
Nakano 渋谷 Osaka too 以上 under a_week my_wife 子ども I_have cats [/] [bold] {x} \x1b[2J \x00 \ud800 🐈 '; DROP-- 台 Feb 31""".split()
TEXTS = st.one_of(
    st.text(max_size=40),
    st.tuples(st.lists(st.sampled_from(WORDS), min_size=1, max_size=7), st.sampled_from(["", " "])).map(
        lambda pair: pair[1].join(pair[0]).replace("_", " ")
    ),
)
SEEDED = settings(derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))


class Wild:
    """A model that says whatever hypothesis draws."""

    def __init__(self, draw):
        self._draw = draw

    def tag(self, chunk):
        draw, marks = self._draw, []
        for field in draw(
            st.lists(
                st.sampled_from([*fields(), "other", "number", "fee", "mortgage", "contact", "address", "@"]),
                max_size=3,
            )
        ):
            span = self._span(chunk)
            value = draw(st.sampled_from([None, *(fields()[field].values if field in fields() else ())]))
            modifiers = draw(st.frozensets(st.sampled_from(get_args(Modifier)), max_size=1))
            mode = "pointing" if field == "@" else draw(st.sampled_from([m for m in get_args(Mode) if m != "pointing"]))
            marks.append(Mark(field, mode, (span,), value, modifiers))
        acts = draw(st.lists(st.sampled_from(get_args(Act)), max_size=2))
        clauses = tuple(Clause(act, self._span(chunk)) for act in acts)
        return Tagging(tuple(marks), draw(st.sampled_from([None, "yes", "no"])), clauses)

    def _span(self, chunk):
        start = self._draw(st.integers(0, len(chunk.customer) - 1))
        return chunk.span("customer", start, self._draw(st.integers(start + 1, len(chunk.customer))))


def converse(model, listings, texts):
    conversation = Conversation(model, listings)
    for text in texts:
        if not printable(text).strip():
            continue
        turn = conversation.say(text)
        assert turn.reply.strip()
        assert all(printable(line) == line for line in turn.reply.split("\n"))
        assert turn.matches == listings.count(conversation.state.conditions, without=conversation.state.rejected)
        assert msgspec.json.decode(msgspec.json.encode(turn), type=Turn) == turn
        Interpretation(Chunk(turn.agent, turn.customer), turn.reading, listings.market).as_json()
    assert "<script" not in as_html(conversation.turns, listings.market) + as_markdown(
        conversation.turns, listings.market
    )
    export_turns(conversation.turns, "handover", listings.market, listings)
    for line in as_corpus(conversation.turns).split("\n")[1:-1]:
        parse_line(line)


@settings(SEEDED, max_examples=60)
@given(st.sampled_from(MODEL_KINDS), st.lists(TEXTS, max_size=8))
def test_any_text_gets_a_reply(demo, model, texts):
    converse(load_model(model), demo, texts)


@settings(SEEDED, max_examples=150)
@given(st.data(), st.lists(TEXTS, min_size=3, max_size=10))
def test_any_reading_gets_a_reply(demo, data, texts):
    converse(Wild(data.draw), demo, texts)


@settings(SEEDED, max_examples=1500)
@given(TEXTS)
def test_the_value_parsers_take_any_text(text):
    text = printable(text)
    assert all(0 <= found.low <= found.high for found in quantities(text))
    assert all(0 <= layout.bedrooms <= 9 for layout in layouts(text))
    assert isinstance(read_date(text, date(2027, 1, 31)), date | None)
    with contextlib.suppress(ValueError, UserError):
        assert parse_line(f"-\t\t{text}").chunk.customer.strip()


def test_every_held_out_turn_gets_a_reply_with_homes_on_show(demo):
    examples = [example for example in load_split([], 0, "default").test if example.kind == "turn"]
    taggings = {e.chunk.customer: Tagging(e.marks, e.answer, e.clauses) for e in examples}
    model = SimpleNamespace(tag=lambda chunk: taggings.get(chunk.customer, Tagging()))
    for start in range(0, len(examples), 16):
        converse(model, demo, ["show me homes", *(example.chunk.customer for example in examples[start : start + 4])])


def test_every_chunk_of_the_corpus_can_be_clarified(demo):
    """Its own marks stand in for a model, so that every kind of evidence meets the wording."""
    examples = load_split([], 0, "default").test
    taggings = {example.chunk: Tagging(example.marks) for example in examples}
    interpreter = Interpreter(SimpleNamespace(tag=taggings.get), demo.market)
    for example in examples:
        found = Interpretation(example.chunk, interpreter.read(example.chunk), demo.market)
        inferred = any(condition.implicit for condition in found.reading.conditions)
        assert (found.clarification or "").endswith(("?", "？")) == inferred
