"""What the form of a question says of the answer that it wants."""

import re

from simulator.language.text import fold


def asks_how_far(text: str) -> bool:
    return bool(re.search(r"how (?:far|long|close|near|many min)|distance|距離|何分|ど[のれ][くぐ]らい", fold(text)))


def asks_for_a_meaning(text: str) -> bool:
    """As "what's key money?" does, and "what's the key money?" does not."""
    return bool(
        re.search(r"\bwhat(?:'?s| is| are) (?!the |its |it like)|\bmean\b|って(?:何|なに|なん)|とは", fold(text))
    )


def asks_only_how_much(text: str) -> bool:
    return bool(re.fullmatch(r"how much(?: is| for)?|お?いくら(?:ですか)?", fold(text).strip()))


def names_a_fee(text: str) -> bool:
    return bool(re.search(r"fee|charge|maintenance|管理費|共益費|積立", fold(text)))
