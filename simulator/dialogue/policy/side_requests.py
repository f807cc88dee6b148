"""What the customer asks beside the search: why, help, a summary."""

from collections import Counter
from statistics import median

from simulator.conditions import Condition
from simulator.dialogue import pointing
from simulator.dialogue.acts import Infer, Remark, Summary
from simulator.dialogue.draft import Draft
from simulator.dialogue.events import Discussed, Paged, Question
from simulator.dialogue.policy import advice, comparison, enquiries
from simulator.dialogue.state import State
from simulator.dialogue.tracker.context.costs import speaks_of_move_in_costs
from simulator.dialogue.tracker.replacement import WHERE, covers
from simulator.language.appointments import names_a_viewing
from simulator.understanding.moves import Request, Topic
from simulator.understanding.values.asking import asks_for_drawbacks

_COSTS = ("rent", "price", "fee")


def why(draft: Draft, request: Request) -> None:
    """For a home, for what the customer names, or else for what the agent last asked."""
    state, question = draft.state, draft.before.question
    named = [e for e in state.entries if any(covers(topic.field, topic.value, e.condition) for topic in request.topics)]
    proposed = [entry for entry in state.entries if question and entry.condition in question.conditions]
    about_cost = any(topic.field in _COSTS for topic in request.topics)
    homes = pointing.meant(draft.ledger, request.pointers) or (
        state.focus if not proposed and (about_cost or not named) else ()
    )
    is_bare = not request.topics and not asks_for_drawbacks(request.span.text)
    if homes and (about_cost or is_bare) and speaks_of_move_in_costs(draft.ledger):
        draft.record(Discussed(homes))
        enquiries.tell(draft, homes, [Topic("upfront_cost", request.span.text)], request.span.text)
    elif homes and about_cost:
        for home in homes:
            comparison.explain_cost(draft, home, is_dear=request.reversed)
        enquiries.tell(draft, homes, [t for t in request.topics if t.field not in _COSTS], request.span.text)
    elif homes and any(topic.field not in (*WHERE, "property_type") for topic in request.topics):
        enquiries.tell(draft, homes, request.topics, request.span.text)
    elif homes:
        for home in homes:
            comparison.assess(draft, home)
    elif state.presented and not named and any(topic.field not in WHERE for topic in request.topics):
        enquiries.tell(draft, pointing.on_show(draft.ledger), request.topics, request.span.text)
    elif about := [entry for entry in named if entry in proposed] or named or proposed:
        inferred = [entry for entry in about if state.grounds([entry]) and entry.condition.implicit]
        said = [span.text for entry in about if not entry.condition.implicit for span in entry.condition.evidence]
        if inferred:
            draft.do(Infer(tuple(entry.condition for entry in inferred), state.grounds(inferred), asked=True))
        else:
            draft.do(Remark("why_stated", said[0]) if said else Remark("why_agreed"))
    elif request.subjects and not question:
        advice.explain(draft, request)
    elif question and question.kind == "topic":
        draft.do(Remark("why_topic"))
    elif not draft.ledger.matches.count(state):
        draft.do(Remark("why_none", conditions=state.conditions))
    elif inferred := [entry for entry in state.having("confirmed") if state.grounds([entry]) and not state.presented]:
        draft.do(Infer((inferred[-1].condition,), state.grounds(inferred[-1:]), asked=True))
    else:
        draft.do(Remark("why_homes"))


def give_help(draft: Draft, request: Request) -> None:
    draft.do(Remark("help_with_homes" if draft.state.presented else "help"))


def unsure(draft: Draft, request: Request) -> None:
    """One who cannot name a budget or an area is told what is usual; one who cannot choose, what the agent would."""
    question = draft.before.question
    topic = question.topic if question else None
    if topic in ("rent", "price", "terms") and not draft.ledger.search_changed:
        draft.do(Remark("no_problem"))
        advice.usual_cost(draft)
    elif question and question.kind == "day":
        draft.do(Remark("day_later"))
    elif topic in ("change", "loosen"):
        draft.should_present = True
        draft.record(Paged(draft.before.presented))
    elif (
        not topic
        and not draft.acts
        and len(pointing.on_show(draft.ledger)) > 1
        and not (question and question.kind in ("proposal", "change", "apply", "see"))
    ):
        comparison.recommend(draft, request)
    elif not draft.acts:
        draft.do(Remark("no_problem"))


def summarise(draft: Draft, request: Request) -> None:
    state = draft.state
    if state.viewings and ("viewing" in request.subjects or names_a_viewing(request.span.text)):
        draft.do(Summary((), (), state.viewings, state.chosen, 0))
        return
    draft.do(summary(state) if state.conditions or state.shortlist or state.to_check else Remark("summary_empty"))


def summary(state: State) -> Summary:
    return Summary(
        state.conditions,
        state.shortlist,
        state.viewings,
        state.chosen,
        len({check.question for check in state.to_check}),
    )


def example(draft: Draft, question: Question) -> list[Remark]:
    """Something that the customer could answer, in this database's money and places."""
    if not question.topic:
        return []
    homes = draft.ledger.matches.results(draft.state).homes
    costs = [cost for home in homes if (cost := home.price if question.topic == "price" else home.rent)]
    places = Counter(
        place.en for home in homes if (place := home.area or (home.access[0].station if home.access else None))
    )
    amount = Condition("rent", "<=", float(f"{median(costs or [100_000]):.2g}"))
    return [Remark("example", question.topic, (amount,), places=tuple(name for name, _ in places.most_common(1)))]
