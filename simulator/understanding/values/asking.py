"""What the wording of a question says beyond its field."""

import re

from msgspec.structs import replace

from simulator.domain.fields import fields
from simulator.language.numbers import kanji_as_digits, normalise
from simulator.language.quantities import quantities
from simulator.language.text import fold
from simulator.understanding.moves import Means, Topic
from simulator.understanding.values.budgets import is_a_down_payment

_OTHER_NAMES = {
    "room_facilities": r"(?<!共用)設備|amenities|fittings",
    "security": r"\bsecurity\b(?! deposit)",
    "sunlight": r"\b(?:sun|day)light",
    "storage": r"\bstorage",
}


def with_terms(loan: Topic, question: str, turn: str = "") -> Topic:
    """The down payment and the years of a loan, where the question gives them. The turn may give the first."""
    asked = re.sub(r"築\d+年|\d+ years old", "", question)
    saved = " ".join(part for part in re.split(r"[。、]|[.,?] | and ", turn) if is_a_down_payment(part))
    found = {quantity.unit: quantity.low for quantity in reversed(quantities(asked))}
    down = found.get("money") or next((one.low for one in quantities(saved) if one.unit == "money"), 0)
    term = re.search(r"\b(?:over|for) (\d\d?) years|(\d\d?)年(?:ローン|返済)", normalise(turn))
    years = found.get("years") or (int(term[1] or term[2]) if term else 0)
    return replace(loan, down=down, years=int(years) if 1 <= years <= 50 else None)


def months_named(text: str) -> int:
    """How long a cost is to be added up for, or 0."""
    text = re.sub(r"\bover a year|[a1] year's|年間(?<!\d年間)(?<!半年間)", "1 year", text.replace("半年", "6か月"))
    spans = (
        found for found in quantities(re.sub(r"築\d+年|\d+ years old", "", text)) if found.unit in ("years", "months")
    )
    return next((round(found.low * (12 if found.unit == "years" else 1)) for found in spans), 0)


def asks_for_a_share(text: str) -> int | None:
    """Among how many a cost is to be split, or 0 if the words do not say. None if it is not to be."""
    text = kanji_as_digits(normalise(text), "人")
    english = r"\bsplit (?:it|that|the (?:rent|cost)|between|\d)|\bwe split|divided by|per (?:person|head)|\beach of us|\bdivide \d|\beach(?: per| a month| if|\W*$)"
    return people_named(text) if re.search(rf"{english}|1人(?:あ|当|頭|いくら)|人で割|折半|割り勘", text) else None


def people_named(text: str) -> int:
    found = re.search(
        r"\b(?:for|between|among|by) ([2-9])(?=\W*$|[,.?]| do| if)|\b([2-9]) (?:ways|of us|people)|([2-9])人",
        kanji_as_digits(normalise(text), "人"),
    )
    return int(found[found.lastindex or 0]) if found else 0


def topics_named(text: str) -> tuple[Topic, ...]:
    """For words that the model left unmarked: a breakdown of costs, or a field of features by its name."""
    if re.search(r"break ?(?:it |that )?down|itemi[sz]|内訳", folded := fold(text)):
        return (Topic("upfront_cost", text),)
    named = {name: field.ja for name, field in fields().items() if field.kind == "feature" and field.ja in text}
    named |= {name: found[0] for name, words in _OTHER_NAMES.items() if (found := re.search(words, folded))}
    return tuple(Topic(name, words) for name, words in named.items() if name != "viewing")


def asks_for_a_pick(text: str) -> bool:
    return bool(re.search(r"would you (?:pick|choose|go)|recommend|おすすめ|お勧め", fold(text)))


def asks_for_the_cheapest(text: str) -> bool:
    return bool(re.search(r"cheapest|安い(?:の|順|やつ|とこ)", fold(text)))


def asks_of_stairs(text: str) -> bool:
    return bool(re.search(r"stairs|階段", fold(text)))


def asks_for_drawbacks(text: str) -> bool:
    return bool(
        re.search(
            r"downside|drawback|the catch|wrong with|\bcons\b|デメリット|欠点|難点|短所|悪い(?:ところ|点)", fold(text)
        )
    )


def asks_only_for_drawbacks(text: str) -> bool:
    return asks_for_drawbacks(text) and not re.search(
        r"\bpros\b|\bgood\b|\bwhy\b|(?<!デ)メリット|[良い]い[点と]|なぜ", fold(text)
    )


def sets_against_another(text: str) -> bool:
    return bool(re.search(r"\b(?:compared?|versus|vs|over)\b|比べ|どっち|どちらが", fold(text)))


def asks_whether_it_stands(text: str) -> bool:
    return bool(re.search(r"\bstill (?:on|booked|stands?)\b|(?:内見|予約)は(?:残|そのまま|入って)", fold(text)))


def asks_to_see_those(text: str) -> bool:
    """The homes that an offered change would bring, and nothing else."""
    english = r"(?:(?:ok|okay|fine|then|just|please)\W+)*(?:show me|let(?:'s| me) see) (?:those|that one|the (?:two|three|\d+))(?: \w+){0,2}"
    return bool(re.fullmatch(rf"(?:{english}|(?:じゃあ|では|とりあえず|、)*その\d+件を?見せて\w*)\W*", fold(text)))


def asks_which(text: str) -> bool:
    return bool(
        re.search(
            r"\bwhich (?:is|has|have|ones?|of|\w+ (?:faces|has))\b|どれ(?![くぐだ])|どの(?:物件|部屋)", fold(text)
        )
    )


def asks_which_of_these(text: str) -> bool:
    return bool(
        re.search(r"\b(?:which|any|one) of (?:them|these|those|the (?:two|three|\d))|この中|[こそ]のうち", fold(text))
    )


def asks_whether_any(text: str) -> bool:
    english = r"\b(?:any\w*|some\w*|others?|(?:you|u) (?:have|got))\b"
    return bool(re.search(rf"{english}|あり(?:ます|ません)|ない[のでか？?]|ある[のか？?]|ござい", fold(text)))


def asks_for_a_ride(text: str) -> bool:
    """As against somewhere to keep a bicycle."""
    return bool(
        re.search(
            r"\bcycl(?:e|ing)\b(?! park)|(?:on a|by) bi[kc]|\bbike (?:it|to|there)|(?:自転車|チャリ)(?:で|だと|なら)",
            fold(text),
        )
    )


def asks_for_mats(text: str) -> bool:
    return bool(re.search(r"tatami|\bjou?\b|\bmats\b|畳|帖", fold(text)))


def asks_whether_enough(text: str) -> bool:
    return bool(re.search(r"enough|too small|cramped|\bfit\b|足り|十分|狭[いくす]|置け|入[りる]", fold(text)))


def asks_by_what_means(text: str) -> Means | None:
    if re.search(r"\bbik[ei]|\b(?:bi)?cycl|自転車|チャリ", text := fold(text)):
        return "bicycle"
    return "foot" if re.search(r"\bwalk (?:it|there|to)|on foot|walkable|歩[いけ]|徒歩(?:で|だと|圏)", text) else None


def asks_where(text: str) -> bool:
    return bool(
        re.search(
            r"\bwhere|address|locat|\b(?:ward|area|part of)\b|どこ|どの[辺へあ区駅]|住所|所在|場所|何区", fold(text)
        )
    )


def asks_for_areas(text: str) -> bool:
    return asks_where(text) or bool(
        re.search(
            r"\b(?:areas|neighbou?rhoods?|place|somewhere|suggest|recommend)|エリア|[街町]|地域|おすすめ|沿線",
            fold(text),
        )
    )


def asks_whether_far(text: str) -> bool:
    return bool(re.search(r"\b(?:far|close to|near to|commute|get to)\b|[遠近]い|通え|何分", fold(text)))


def refers_to_the_list(text: str) -> bool:
    return bool(
        re.search(r"\b(?:those|these) (?:two|three|\d)|\brank (?:them|these|those)|[こそ]の(?:\d件|中)", fold(text))
    )


def asks_what_it_is_like(text: str) -> bool:
    return bool(
        re.search(
            r"\b(?:the|that|this) (?:area|neighbou?rhood|town) like\b|\blike (?:to live|around there)|どんな(?:街|町|所|ところ|感じの[街町])|住みやす",
            fold(text),
        )
    )


def asks_how_much(text: str) -> bool:
    return bool(re.search(r"how much|what would .* (?:be|cost)|いくら|ど[のれ][くぐ]らい", fold(text)))


def asks_for_a_check(text: str) -> bool:
    return bool(
        re.search(
            r"\b(?:you(?:'ll| will)?|please)(?: just)? (?:ask|check|find out|confirm)|(?:確認|聞い)[しとて]て?(?:[もくおほ]|いた)",
            fold(text),
        )
    )


def asks_why(text: str) -> bool:
    return bool(re.search(r"\bwhy\b|how come|なぜ|なんで|どうして|理由", fold(text)))


def wonders_at_the_cost(text: str) -> bool:
    return bool(re.search(r"\b(?:cheap|expensive|dear|pric[ey])|安[いくすめ]|(?<!階が)高[いす]", fold(text)))


def asks_for_different_ones(text: str) -> bool:
    return bool(
        re.search(r"\b(?:others?|different|else|(?:few|any|some) more(?! \w+er\b))\b|ほかの|他の|別の", fold(text))
    )


def only_refers_back(text: str) -> bool:
    endings = r"(?:have|got) (?:one|that|any)|is (?:that|it) (?:ok|okay|possible|a problem)|間に合[いう]\w*|(?:大丈夫|だいじょうぶ)(?:です|でしょう)か|\w{1,9}は(?:どう|いかが)(?:です|でしょう)か"
    return bool(re.search(rf"(?:^|[、,] ?|it )(?:{endings})\W*$", fold(text).strip()))


def names_move_in_costs(text: str) -> bool:
    return bool(
        re.search(
            r"up.?front|move.in (?:cost|money)|first money|初期費用|(?:最初|さいしょ)の ?(?:お金|おかね)", fold(text)
        )
    )


def names_the_rent(text: str) -> bool:
    return bool(re.search(r"\brent|month|budget|家賃|月々|毎月|予算", fold(text)))


def names_purchase_costs(text: str) -> bool:
    return bool(re.search(r"on top of the price|closing|total cost|諸[費経]|価格以外", fold(text)))


def asks_how_far(text: str) -> bool:
    return bool(re.search(r"how (?:far|long|close|near)|minutes|distance|距離|何分|ど[のれ][くぐ]らい", fold(text)))


def asks_for_a_meaning(text: str) -> bool:
    """As "what's key money?" does, and "what's the key money?" does not."""
    return bool(
        re.search(
            r"\bwhat(?:'?s| is| are) (?!the |its |it like)|\bmean\b|って(?:何|なに|なん)|(?<![こあ])とは", fold(text)
        )
    )


def asks_for_the_background(text: str) -> bool:
    """As against how a matter stands for them, or for one home."""
    reasons = r"\bhow (?:does|do)\b|\bexplain|\bdifferen|\b(?:back|refund|return)|仕組み|意味|違い|[戻返]"
    return asks_for_a_meaning(text) or asks_why(text) or bool(re.search(reasons, fold(text)))


def asks_only_how_much(text: str) -> bool:
    return bool(
        re.fullmatch(
            r"how much(?: is| for)?|(?:\w{1,12}(?:だと|なら)(?:同じ条件で)?)?お?いくら(?:ですか)?\W*",
            fold(text).strip(),
        )
    )


def asks_for_a_direct_train(text: str) -> bool:
    return bool(re.search(r"\bdirect|transfer|chang\w+ (?:train|line)|乗り?換|[1一]本|直通", fold(text)))


def names_a_fee(text: str) -> bool:
    return bool(
        re.search(
            r"fee|charge|maintenance|outgoings|running cost|upkeep|管理費|共益費|積立|維持費(?!.*(?:入れ|込))",
            fold(text),
        )
    )
