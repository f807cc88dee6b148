"""What the wording of a question or a reply says beyond its field."""

import re

from simulator.language.text import fold


def asks_how_far(text: str) -> bool:
    return bool(re.search(r"how (?:far|long|close|near)|minutes|distance|距離|何分|ど[のれ][くぐ]らい", fold(text)))


def asks_for_a_meaning(text: str) -> bool:
    """As "what's key money?" does, and "what's the key money?" does not."""
    return bool(
        re.search(r"\bwhat(?:'?s| is| are) (?!the |its |it like)|\bmean\b|って(?:何|なに|なん)|とは", fold(text))
    )


def asks_only_how_much(text: str) -> bool:
    return bool(re.fullmatch(r"how much(?: is| for)?|お?いくら(?:ですか)?", fold(text).strip()))


def asks_for_a_direct_train(text: str) -> bool:
    return bool(re.search(r"\bdirect|transfer|chang\w+ (?:train|line)|乗り?換|[1一]本|直通", fold(text)))


def says_which_pets(text: str) -> bool:
    """Listings say that pets are allowed, and never how large or how many."""
    return bool(
        re.search(
            r"\b(?:larg|big|size|limit|weigh|both|two|three)|\d ?(?:kg|lb|pound|キロ|匹|頭)|[大中]型|多頭", fold(text)
        )
    )


def agrees_to_the_rest(text: str) -> bool:
    return bool(
        re.search(
            r"\b(?:rest|others?|everything else)(?: is| are|'s)? (?:all )?(?:right|fine|ok|good|correct)|(?:他|ほか|それ以外|あと)は(?:ok|合って|その[通と]|それで)",
            fold(text),
        )
    )


def names_a_fee(text: str) -> bool:
    return bool(re.search(r"fee|charge|maintenance|管理費|共益費|積立", fold(text)))
