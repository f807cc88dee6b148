"""What the wording of a wish or a reply says beyond its field."""

import re

from simulator.language.text import fold


def insists(text: str) -> bool:
    return bool(
        re.search(
            r"\b(?:need|must|ha(?:s|ve) to|at most|max\w*|budget|only)\b|必[須要ず]|絶対|予算|以内|まで|ないと",
            fold(text),
        )
    )


def is_for_the_staff(text: str) -> bool:
    """How to be reached, or a proviso on a viewing."""
    english = r"\blet (?:me|us) know|\b(?:call|phone|text|e-?mail|contact) (?:me|us)\b|\b(?:subject to|provided that|on condition|as long as (?:they|you))\b"
    return bool(re.search(rf"{english}|(?:連絡|電話|メール).*(?:ください|下さい|お願い|ほしい)|伝えて", fold(text)))


def is_only_a_preference(text: str) -> bool:
    english = (
        r"\b(?:if possible|ideally|preferably|nice to have|(?:not|n't) (?:essential|a must|vital|a deal.?breaker))"
    )
    return bool(re.search(rf"{english}|できれば|出来れば|可能なら|なるべく|必須(?:では|じゃ)(?:な|ありま)", fold(text)))


def sets_a_proviso(text: str) -> bool:
    return bool(
        re.search(
            r"\b(?:if|unless)\b(?! (?:possible|you (?:can|could|would)|that's))|なら(?!な)|(?:し|だっ|かっ)たら|場合",
            fold(text),
        )
    )


def has_a_reservation(text: str) -> bool:
    return bool(re.search(r"\b(?:but|though)\b|(?:けど|ですが)\W*$", fold(text)))


def calls_it_too_much(text: str) -> bool:
    """As "15 minutes is too far" does, where "15 minutes too far" gives the excess."""
    return bool(re.search(r"(?:\bis|\bare|'s) (?:\w+ ){0,2}too\b|\d\w*(?:は|だと|じゃ)", fold(text)))


def names_an_application(text: str) -> bool:
    return bool(re.search(r"\bappl[yi]|\bsign\b|put (?:me|us) down|申し?込|契約", fold(text)))


def names_both(text: str) -> bool:
    return bool(re.search(r"\b(?:both|each)\b|どっちも|どちらも|両方|[2二]人とも|それぞれ", fold(text)))


def agrees_to_the_commute(text: str) -> bool:
    english = r"\b(?:commute|journey|\d+ min\w*)(?: is|'s| sounds| seems) (?:fine|ok|good|right)"
    return bool(re.search(rf"{english}|通[勤学](?:時間)?[はも](?:それで|ok|大丈夫)", fold(text)))


def agrees_to_the_rest(text: str) -> bool:
    return bool(
        re.search(
            r"\b(?:rest|others?|everything else)(?: is| are|'s)? (?:all )?(?:right|fine|ok|good|correct)|(?:他|ほか|それ以外|あと)は(?:ok|合って|その[通と]|それで)",
            fold(text),
        )
    )
