"""What a request comes to, given the homes on show and the rest of its turn."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from simulator.conditions import Condition
from simulator.dialogue.draft import Ledger
from simulator.dialogue.pointing import meant
from simulator.dialogue.tracker.context import names
from simulator.dialogue.tracker.context.setting import SURE, Setting
from simulator.domain.fields import fields
from simulator.language.sentences import is_question
from simulator.understanding.moves import PLAIN, Drop, Move, Point, Pointer, Request, Tell, Topic, Want
from simulator.understanding.tagging import OTHER
from simulator.understanding.values import asking, stating


def weigh(setting: Setting, request: Request) -> Iterator[Move]:
    ledger, words = setting.ledger, request.span.text
    named, rent = names.with_homes_named(ledger, request), (Topic("rent", words),)
    match request.act:
        case "show" | "compare" if asking.asks_for_the_cheapest(words) and (
            request.act == "show" or not ledger.before.presented
        ):
            yield replace(request, act="sort", topics=rent)
        case "sort" if ledger.before.presented and (request.pointers or asking.refers_to_the_list(words)):
            yield replace(request, act="compare", pointers=request.pointers or (Pointer(words, several="all"),))
        case "advice" | "ask" if (
            asking.asks_why(words)
            and asking.wonders_at_the_cost(words)
            and (homes := names.homes_named(ledger, request.span))
        ):
            yield replace(request, act="why", pointers=homes, topics=rent)
        case "why" if (
            ledger.before.presented and asking.wonders_at_the_cost(words) and _asks_only_of(request, "floor_plan")
        ):
            yield replace(named, topics=rent)
        case "advice" if ledger.before.presented and setting.is_about_homes and asking.asks_for_drawbacks(words):
            yield replace(request, act="why", topics=())
        case "restart" if request.score < PLAIN and any(isinstance(move, Want) for move in setting.moves):
            # Beside a new wish, "again" means the search.
            yield replace(request, act="show")
        case "view" if ledger.before.viewings and asking.asks_whether_it_stands(words):
            yield replace(request, act="summary", subjects=("viewing",), pointers=())
        case "advice":
            yield from _advice(setting, request, named)
        case "ask" | "explain":
            yield from _question(setting, request, named)
        case "compare" if asking.asks_for_a_share(words) is not None or (
            request.topics and asking.asks_for_a_direct_train(words)
        ):
            yield replace(named, act="ask")
        case "compare" if asking.asks_for_a_pick(words):
            yield replace(named, act="recommend")
        case "cancel" if ledger.before.viewings and stating.sets_a_proviso(words):
            # Whether it comes to that, the staff will know first.
            yield replace(request, act="check")
        case "like" if request.pointers and stating.has_a_reservation(words) and setting.has("ask", "compare"):
            yield Point(request.pointers, span=request.span)
        case "like" if len(setting.requests) > 1 and _only_describes(ledger, request):
            return
        case "choose" if setting.has("view") and not stating.names_an_application(words):
            # Nobody applies for a home in the breath in which they ask to see it.
            yield replace(named, act="like")
        case "view" if _only_announces(setting, request):
            return
        case "view" | "choose" if not named.pointers:
            yield replace(named, pointers=names.named_before(ledger, request, setting.moves))
        case "joy" if ledger.before.viewings and len(setting.moves) > 1:
            # They are glad of the viewing, which calls for no congratulations.
            return
        case _:
            yield named


def _advice(setting: Setting, request: Request, named: Request) -> Iterator[Move]:
    """What sounds like a question on areas may be about the homes in them."""
    ledger, words = setting.ledger, request.span.text
    if ledger.before.presented and request.topics and asking.asks_which_of_these(words):
        yield replace(request, act="ask", pointers=(Pointer(words, several="all"),))
    elif meant(ledger, request.pointers) and any(topic.value for topic in request.topics):
        yield replace(request, act="ask")
    elif (
        setting.has("ask")
        and any(t.value for t in request.topics)
        and (homes := names.homes_named(ledger, request.span))
    ):
        yield replace(request, act="ask", pointers=homes, topics=tuple(t for t in request.topics if t.field != "area"))
    elif (
        request.topics or request.subjects or is_question(words) or not setting.is_about_homes or request.score >= SURE
    ):
        yield named


def _question(setting: Setting, request: Request, named: Request) -> Iterator[Move]:
    ledger, is_of_a_home = setting.ledger, request.act == "ask"
    later = [
        other for other in setting.requests if other.act in ("ask", "compare") and other.span.start > request.span.start
    ]
    if is_of_a_home and request.pointers and not request.topics and any(other.topics for other in later):
        # It names the home for the questions that follow, and does not ask the last one again.
        yield Point(request.pointers, span=request.span)
    elif is_of_a_home and not request.pointers and (disputed := _disputed(ledger, request)):
        yield Drop(disputed.field, str(disputed.value), span=request.span, score=0)
    elif is_of_a_home and asking.asks_for_drawbacks(request.span.text) and _asks_only_of(request, OTHER):
        yield replace(named, act="why", topics=())
    elif not (request.score or request.subjects) and _leads_to_a_viewing(setting, request):
        return
    elif not (told := _what_it_follows(request, setting.moves)):
        yield named
    elif (topic := _as_a_topic(told)) and (ledger.before.focus or setting.is_about_homes):
        # "Does it have one?" asks about what they have just named.
        yield replace(request, act="ask", topics=(topic,))
    elif is_of_a_home and request.pointers:
        yield named


def _leads_to_a_viewing(setting: Setting, question: Request) -> bool:
    """ "Perhaps Ueno, then? I'd like to see it" wonders aloud."""
    return setting.leads_up(question) and bool(names.homes_named(setting.ledger, question.span))


def _asks_only_of(request: Request, field: str) -> bool:
    return all(topic.field == field for topic in request.topics)


def _only_describes(ledger: Ledger, request: Request) -> bool:
    """Words that fit several homes, such as "the house", are about one that the rest of the turn names."""
    is_vague = all((pointer.feature or pointer.figure) and not pointer.place for pointer in request.pointers)
    return is_vague and len(meant(ledger, request.pointers)) > len(request.pointers)


def _only_announces(setting: Setting, view: Request) -> bool:
    """Whether it says nothing that another request to view does not."""
    is_bare = not (view.pointers or view.date or view.time or view.remote)
    return is_bare and any(other.pointers for other in setting.requests if other.act == "view")


def _as_a_topic(told: Want | Tell) -> Topic | None:
    conditions = told.conditions if isinstance(told, Want) else told.implied if told.fact.kind == "life" else ()
    for said in conditions[:1]:
        if said.field in fields() and fields()[said.field].kind == "feature":
            return Topic(said.field, told.span.text, said.value) if isinstance(said.value, str) else None
        return Topic(said.field, told.span.text, said.value if said.op == "=" and isinstance(said.value, str) else None)
    return None


def _disputed(ledger: Ledger, question: Request) -> Condition | None:
    """A condition that the agent has just added, said back in surprise: "Women only?"."""
    before, topic = ledger.before, next(iter(question.topics), None)
    if not (topic and before.opening and question.span.text.strip(" ?？!！") == topic.words):
        return None
    added = (c for c in before.conditions if c not in before.opening.conditions and c.op == "=")
    return next((c for c in added if (c.field, c.value) == (topic.field, topic.value)), None)


def _what_it_follows(request: Request, moves: Sequence[Move]) -> Want | Tell | None:
    """What was said just before a question that names nothing of its own."""
    if (
        request.subjects
        or any(topic.field != OTHER for topic in request.topics)
        or not (
            asking.only_refers_back(request.span.text)
            or (request.act == "ask" and request.pointers and not request.topics)
        )
    ):
        return None
    return next((m for m in reversed(moves) if isinstance(m, Want | Tell) and m.span.end <= request.span.end), None)
