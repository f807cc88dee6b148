"""From the agent's acts to its reply."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import assert_never

from simulator.conditions import Condition
from simulator.dialogue import acts
from simulator.dialogue.acts import Act, homes_in
from simulator.dialogue.events import Change, Viewing
from simulator.dialogue.state import State
from simulator.dialogue.topics import topics
from simulator.dialogue.wording import home_facts, judgements, proposals
from simulator.dialogue.wording.voice import Voice
from simulator.domain.knowledge import knowledge
from simulator.language import formats
from simulator.language.phrasebook import Phrasebook
from simulator.language.text import printable
from simulator.listings.database import Listings
from simulator.listings.homes import Home

_SENTENCE_START = re.compile(r"(?:(?<=[。？\n])|(?<=[.?!] )(?<!No\. )(?<!ref\. ))(?=\S)")
_SUBJECT = re.compile(r"(No\. \d+)(?: \([^)]*\))?(?= (?:is|has|comes|costs)\b)|(\d+番)(?:（[^）]*）)?は、")


class Wording:
    """`numbered` is the homes that the customer knows by number as the reply begins."""

    def __init__(self, listings: Listings, state: State, numbered: Sequence[int]) -> None:
        self._voice = Voice(listings, state, numbered)
        self._words, self._language = self._voice.words, state.language
        self._say = Phrasebook("agent", state.language)

    def name(self, home: int) -> str:
        return self._voice.homes.name(self._voice.listings.home(home))

    def reply(self, said: Sequence[Act]) -> tuple[str, str]:
        """The reply, and its last sentence, which the customer's next words are read against."""
        checks = [act for act in said if isinstance(act, acts.WillCheck)]
        is_one_question = len(checks) == 1 and all(isinstance(act, acts.WillCheck | acts.Remark) for act in said)
        # What is left open is said once for the same homes, after the last of it.
        merged = [
            act for act in said if act not in checks or act == [c for c in checks if c.homes == homes_in(act)][-1]
        ]
        reply = self._voice.sentences(
            home_facts.will_check(self._voice, [c for c in checks if c.homes == act.homes], is_all=is_one_question)
            if isinstance(act, acts.WillCheck)
            else self._act(act)
            for act in merged
        )
        sentences = _SENTENCE_START.split(reply)
        return "".join(_without_repeated_names(sentences)), sentences[-1]

    def _act(self, act: Act) -> str:
        voice, say = self._voice, self._say
        match act:
            case acts.Remark():
                return self._remark(act)
            case acts.Changed():
                return self._changed(act)
            case acts.Count():
                return self._count("widened" if act.wider else "remaining", act.count, act.sure)
            case acts.Ask():
                return self._question(act)
            case acts.Infer():
                return (proposals.explain if act.asked else proposals.assume)(act.conditions, act.facts, self._words)
            case acts.Present():
                return self._list(act)
            case acts.Describe():
                details = [formats.capitalised(voice.homes.details(voice.listings.home(home))) for home in act.homes]
                return details[0] if len(details) == 1 else "\n" + "\n".join(details) + "\n"
            case acts.Answer():
                return home_facts.answer(voice, act)
            case acts.WillCheck():
                return home_facts.will_check(voice, [act])
            case acts.Compare():
                return judgements.compare(voice, act)
            case acts.Assess():
                return judgements.assess(voice, act)
            case acts.Priced():
                return judgements.priced(voice, act)
            case acts.Booked():
                return self._viewings("booked", act.viewings)
            case acts.Explain():
                subject = knowledge()[act.subject]
                is_local = voice.listings.market.in_japan or not subject.japan
                text = subject.brief if act.brief else None if is_local else subject.elsewhere
                return printable((text or subject).name(self._language))
            case acts.Rate():
                low, median, high = (self._round(amount) for amount in (act.low, act.median, act.high))
                return say(
                    "rate" if act.conditions else "rate_all",
                    conditions=self._words.describe_all(act.conditions),
                    low=low,
                    median=median,
                    high=high,
                )
            case acts.Buys():
                return self._buys(act)
            case acts.Areas():
                key = "area_fit" if act.needs else "area_cost"
                rows = [
                    say(key, place=self._words.place(name), amount=self._round(cost), share=share)
                    for name, cost, share in act.areas
                ]
                return say(
                    "fitting_areas" if act.needs else "named_areas" if act.by_place else "cheap_areas",
                    areas=formats.listed(rows, self._language),
                    needs=self._words.describe_all(act.needs),
                )
            case acts.Summary():
                return self._summary(act)
        assert_never(act)

    def _remark(self, act: acts.Remark) -> str:
        voice, words = self._voice, self._words
        places = [words.place(place, "commute") for place in act.places]
        text = proposals.shortened(printable(act.words))
        if act.key == "example":
            text = topics()[act.words].example.name(self._language)
            text = text.format(amount=words.money(float(str(act.conditions[0].value))), place=next(iter(places), "…"))
        elif act.key == "other_currency" and act.words in self._say:
            text = self._say(act.words)
        elif act.key == "unknown_place":
            known = Counter(
                place.en
                for home in voice.listings.search([]).homes
                if (place := home.area or next((a.station for a in home.access), None))
            )
            places = [words.place(name) for name, _ in known.most_common(3)]
        elif act.key == "chosen":
            text = voice.homes.outline(voice.listings.home(act.homes[0]))
        return self._say(
            act.key,
            words=text,
            conditions=words.describe_all(act.conditions),
            home=voice.names(act.homes),
            places=formats.listed(places, self._language),
            place=places,
            count=act.count or len(act.homes),
        )

    def _changed(self, act: acts.Changed) -> str:
        # What still lacks its figure is asked about next, and that says enough.
        added = [c for c in act.added if c.value is not None or c.with_fees]
        removed = [condition for condition in act.removed if condition.is_complete]
        parts = [self._say("confirmed")] if act.confirmed else [] if added or removed else [self._say("i_see")]
        for key, conditions in (("dropped", removed), ("noted", added)):
            parts += [self._say(key, conditions=self._words.describe_all(conditions))] if conditions else []
        return self._voice.sentences(parts)

    def _count(self, key: str, count: int, sure: int) -> str:
        if sure == count:
            return self._say(key, count=count)
        return self._say("sure_and_unsure" if sure else "only_unsure", count=sure or count, unsure=count - sure)

    def _list(self, act: acts.Present) -> str:
        voice = self._voice
        like = voice.state.arranged.like
        values = {
            "order": judgements.order_name(voice, act.order) if act.order else "",
            "home": voice.name(like) if like and act.how == "like" else "",
        }
        is_all = act.count == len(act.homes) and act.how == "best"
        if act.how == "best" and act.sure < act.count:
            heading = voice.sentences(
                [self._count("", act.count, act.sure), self._say("list plain", count=len(act.homes))]
            )
        else:
            heading = self._say(
                "list all" if is_all else f"list {act.how}",
                count=act.count if act.how == "best" else len(act.homes),
                **values,
            )
        voice.renumber(act.homes)
        return "\n".join([heading, *(voice.homes.line(voice.listings.home(home)) for home in act.homes), ""])

    def _question(self, act: acts.Ask) -> str:
        question, say = act.question, self._say
        if question.topic:
            return topics()[question.topic].question.name(self._language)
        if question.kind == "proposal":
            instead = say("instead", conditions=self._words.describe_all(act.instead_of)) if act.instead_of else ""
            return self._voice.sentences([instead, proposals.propose(question.conditions, act.facts, self._words)])
        if question.kind == "change" and act.count:
            changes = say("and_also").join(self._change(change) for change in _grouped(question.changes))
            return self._voice.sentences([say("relaxation", changes=changes, count=act.count), say("ask change")])
        if question.kind == "change":
            if looser := [new for _, new in question.changes if new]:
                return say("ask loosen", conditions=self._words.describe_all(looser))
            return say("ask drop", conditions=self._words.describe_all([old for old, _ in question.changes]))
        own = f"ask {question.kind} {question.request.act}" if question.request else ""
        home = self._voice.names(question.homes) if question.kind in ("apply", "see") else ""
        return say(own if own in say else f"ask {question.kind}", home=home, count=len(question.homes))

    def _change(self, change: tuple[Sequence[Condition], Condition | None]) -> str:
        old, new = self._words.describe_all(change[0]), change[1]
        if new is None or (new.field, new.op, new.value) == ("floor_plan", ">=", 0):
            return self._say("let_go", old=old)
        return self._say("loosen", old=old, new=self._words.describe(new))

    def _buys(self, act: acts.Buys) -> str:
        usual = Home(
            0, floor_area=act.size and round(act.size), building_age=None if act.age is None else round(act.age)
        )
        figures = self._voice.homes.joined([self._voice.homes.size(usual), self._voice.homes.age(usual)])
        key = "buys_none" if not act.count else "buys" if figures else "buys_count"
        return self._say(key, conditions=self._words.describe_all(act.conditions), count=act.count, figures=figures)

    def _viewings(self, key: str, viewings: Sequence[Viewing]) -> str:
        parts = []
        for day, time, remote in dict.fromkeys((v.date, v.time, v.remote) for v in viewings):
            homes = [v.home for v in viewings if (v.date, v.time, v.remote) == (day, time, remote)]
            named = formats.day(day, self._language, weekday=True) if day else ""
            when = (
                self._say(
                    "on_day_at" if time and day else "on_day" if day else "at_time", day=named, time=printable(time)
                )
                if day or time
                else ""
            )
            kind = self._say("remote_viewing" if remote else "viewing")
            parts.append(self._say(key, home=self._voice.names(homes), when=when, viewing=kind))
        return self._voice.sentences(parts)

    def _summary(self, act: acts.Summary) -> str:
        say, voice = self._say, self._voice
        kept = [home for home in act.shortlist if home != act.chosen and all(home != v.home for v in act.viewings)]
        return voice.sentences(
            [
                say("summary", conditions=self._words.describe_all(act.conditions)) if act.conditions else "",
                say("already_chosen", home=voice.name(act.chosen)) if act.chosen else "",
                self._viewings("summary_viewing", act.viewings),
                say("summary_shortlist", home=voice.names(kept)) if kept else "",
                say("summary_checks", count=act.to_check) if act.to_check else "",
            ]
        )

    def _round(self, amount: float) -> str:
        return self._words.money(float(f"{amount:.2g}" if amount < 1e5 else f"{amount:.3g}"))


def _without_repeated_names(sentences: Sequence[str]) -> Iterator[str]:
    """Of several sentences in a row about one home, only the first names it."""
    last = None
    for sentence in sentences:
        found = _SUBJECT.match(sentence)
        subject = found and (found[1] or found[2])
        yield ("It" if found[1] else "") + sentence[found.end() :] if found and subject == last else sentence
        last = subject


def _grouped(changes: Sequence[Change]) -> list[tuple[list[Condition], Condition | None]]:
    """Alternatives are let go together."""
    groups: dict[object, tuple[list[Condition], Condition | None]] = {}
    for old, new in changes:
        groups.setdefault(old.group if old.group and not new else old, ([], new))[0].append(old)
    return list(groups.values())
