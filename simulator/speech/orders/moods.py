"""Whether a verb asks for something: "could you bring", 取ってくれる, but not "I'll bring" or 取ってもらった."""

from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache

from simulator.speech.orders.verb_phrases import Sighting
from simulator.speech.orders.wording import wording
from simulator.speech.selection.sounds import Sound

#: In Japanese characters. More than this after a phrase is another clause.
_LONGEST_ENDING = 6


class Mood(IntEnum):
    #: A report, a plan, a ban, or no verb at all.
    UNASKED = 0
    #: It has an order's form, but nothing shows that its clause stands alone.
    RUN_ON = 1
    PLAIN = 2
    #: With words that ask: "could you", ください.
    ASKED = 3


def english_mood(sighting: Sighting, words: Sequence[str], sound: Sound) -> Mood:
    """An English order shows in what comes before its verb."""
    says, spans = wording("en").compiled, sighting.spans
    start = spans[0].start
    sentence = sound.sentence(start)
    lower = [word.lower().replace("’", "'") for word in words[: sentence.stop]]
    before, gap = (
        "".join(f"{word} " for word in lower[max(start - 12, sentence.start) : start]),
        lower[spans[0].end : spans[-1].start],
    )
    if spans[-1].end > sentence.stop or says["negation"].search(" ".join(gap)) or any(map(says["break"].match, gap)):
        return Mood.UNASKED
    # Some recognizers drop the full stops, but keep the capital after one.
    opens = start == sentence.start or (words[start].istitle() and lower[start].partition("'")[0] != "i")
    if says["wish"].match(sighting.parts[0]):
        for_another = "to" in gap[1:] or gap[:1] == ["you"] or (gap[:1] == ["to"] and len(gap) > 1 and len(spans) == 2)
        return Mood.UNASKED if for_another or says["supposing"].search(before) else Mood.PLAIN
    if says["question"].match(sighting.parts[0]):
        if says["inquiring"].search(before):
            return Mood.ASKED
        is_told = not opens and not sound.stop(start - 1) and says["telling"].search(before)
        if not says["inverted"].match(" ".join(lower[start:])) or is_told:
            return Mood.UNASKED
        return Mood.PLAIN
    bare = says["softener"].sub("", before)
    if says["asking"].search(bare):
        return Mood.ASKED
    # "It's lovely out, open it": after a pause the words before have no hold on the verb, unless they ban or report.
    has_paused = bool(sound.stop(start - len(before[len(bare) :].split()) - 1))
    paused_after = [word for at, word in enumerate(lower[:start]) if at >= sentence.start and sound.stop(at)]
    if has_paused and any(map(says["holding"].fullmatch, paused_after)):
        return Mood.UNASKED
    opens = opens or (has_paused and not says["reporting"].search(bare))
    if not opens and says["barring"].search(bare):
        # Said to the robot, "let's" is an order, and the "would" of "would you" may have been misheard.
        to_robot = bare.endswith(("you ", "let's ")) and says["robot"].search(" ".join(lower))
        return Mood.RUN_ON if to_robot else Mood.UNASKED
    if not opens and (joined := says["joining"].search(bare)):
        return Mood.UNASKED if says["reporting"].search(bare[: joined.start()]) else Mood.PLAIN
    if "please" in before[len(bare) :] or says["tag"].search(" ".join(lower[start:])):
        return Mood.ASKED
    clear = opens or says["opening"].search(bare) or says["robot"].search(bare.rstrip().rpartition(" ")[2])
    return Mood.PLAIN if clear else Mood.RUN_ON


def japanese_mood(sighting: Sighting, words: Sequence[str], sound: Sound) -> Mood:
    """A Japanese order shows in its ending."""
    says, last, phrase = wording("ja").compiled, sighting.spans[-1], "".join(sighting.parts)
    sentence = sound.sentence(last.end - 1)
    if sighting.spans[0].start < sentence.start:
        return Mood.UNASKED
    words = words[: sentence.stop]
    after = last.ending + "".join(words[last.end :])
    follows_te = last.start > 0 and words[last.start - 1] in ("て", "で")
    one_verb = last.form != "whole" and len(sighting.parts) == 1
    if not one_verb and (says["question_word"].search(phrase) or says["yes_or_no"].search(phrase)):
        return _mood_of_question(sighting, words, after, sound.stop(sentence.stop - 1) == "?")
    if last.form == "te":
        return Mood.UNASKED if follows_te and says["auxiliary"].match(words[last.start]) else _mood_of_request(after)
    if last.form != "whole":
        return Mood.UNASKED if not says[last.form].match(after) else Mood.RUN_ON if last.form == "able" else Mood.PLAIN
    if follows_te or says["stated"].match(after):
        return Mood.UNASKED
    return Mood.PLAIN if len(after) <= _LONGEST_ENDING else Mood.RUN_ON


def _mood_of_question(sighting: Sighting, words: Sequence[str], after: str, is_marked: bool) -> Mood:
    says = wording("ja").compiled
    asks = is_marked or says["questioning"].search("".join(words[sighting.spans[-1].start :]))
    for part, span in zip(sighting.parts, sighting.spans, strict=True):
        if says["question_word"].search(part):
            if says["indefinite"].match("".join(words[span.end :])):
                return Mood.UNASKED
            return Mood.PLAIN if asks or len(after) <= _LONGEST_ENDING else Mood.RUN_ON
    # With no question word, only the voice tells まだある？ from まだある.
    if asks:
        return Mood.PLAIN
    return Mood.UNASKED if len(after) > 1 or says["telling"].search("".join(words)) else Mood.RUN_ON


@lru_cache(maxsize=5_000)
def _mood_of_request(after: str) -> Mood:
    """From what follows a verb's stem. The longest run of helpers may have swallowed the て of the ending."""
    helper = wording("ja").compiled["helper"]
    return max(
        _mood_of_ending(after[at:])
        for at in range(min(len(after) + 1, 2 * _LONGEST_ENDING))
        if helper.fullmatch(after, 0, at)
    )


def _mood_of_ending(ending: str) -> Mood:
    says = wording("ja").compiled
    moods = (("asking", Mood.ASKED), ("plain", Mood.PLAIN), ("run_on", Mood.RUN_ON))
    return next((mood for name, mood in moods if says[name].match(ending)), Mood.UNASKED)
