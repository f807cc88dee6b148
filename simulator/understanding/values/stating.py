"""What the wording of a wish or a reply says beyond its field."""

import re

from simulator.language.numbers import normalise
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
    english = r"\blet (?:me|us) know (?:about|before|by|what|when)|\b(?:call|phone|text|e-?mail|contact) (?:me|us)(?=\W*$| (?:on|at|by|in|after|before|rather|instead|first|when|if|about)\b)|\b(?:subject to|provided that|on condition|as long as (?:they|you))\b"
    return bool(re.search(rf"{english}|(?:連絡|電話|メール).*(?:ください|下さい|お願い|ほしい)|伝えて", fold(text)))


def is_only_a_preference(text: str) -> bool:
    english = (
        r"\b(?:if possible|ideally|preferably|nice to have|(?:not|n't) (?:essential|a must|vital|a deal.?breaker))"
    )
    return bool(re.search(rf"{english}|できれば|出来れば|可能なら|必須(?:では|じゃ)(?:な|ありま)", fold(text)))


def sets_a_proviso(text: str) -> bool:
    """As against a courtesy, such as "if you don't mind"."""
    english = r"\b(?:if|unless) (?:they|there|the|no|not|it(?:'s| is) (?!ok|possible|not too|alright|all right|no t)|it (?:has|does|turns))"
    return bool(re.search(rf"{english}|(?<!可能)なら(?!な)|(?:でし|だっ|なかっ)たら|場合", fold(text)))


def hangs_on_the_answer(text: str) -> bool:
    return bool(
        re.search(r"\bif (?:so|yes|it (?:is|does|has))\b|あれば|あるなら|(?:ok|可|大丈夫|そう)なら", fold(text))
    )


def has_a_reservation(text: str) -> bool:
    return bool(re.search(r"\b(?:but|though)\b|[いな](?:です)?けど\W*$", fold(text)))


def gives_a_step(text: str) -> bool:
    """As "10k less" does, where "15 minutes is too far" gives the figure to get away from."""
    english = r"\b(?:another|extra|by|add|plus|on top|off|up|down|stops?)\b|\d\S* (?:\S+ )?(?:more|less|too|\w+er)\b(?! than)|\+"
    text = normalise(text)
    is_a_verdict = re.search(r"(?:\bis|\bare|'s) (?:\w+ ){0,2}too\b", text)
    return not is_a_verdict and bool(
        re.search(
            rf"{english}|[万円分年米階2](?:ほど|[くぐ]らい)?(?:安|広|高|近|短|新し)|あと|もう|プラス|[上下]げ|[上下]が|安く|広く|短く|増や|減ら|足し|上乗|自腹|延ば|伸ば|アップ|駅",
            text,
        )
    )


def names_an_application(text: str) -> bool:
    return bool(re.search(r"\bappl[yi]|\bsign\b|put (?:me|us) down|申し?込|契約", fold(text)))


def adds_to_it(text: str) -> bool:
    return bool(
        re.search(
            r"\b(?:and|also|too|as well|same day|with)\b|番も|の(?:方|ほう|物件|部屋)も|同じ日|一緒に|あわせて",
            fold(text),
        )
    )


def replaces_the_last(text: str) -> bool:
    """As against adding to it."""
    is_only_moved = re.search(r"\b(?:move|change|push|shift)\b|直[しす]|移[しす]|変[え更]|ずら", fold(text))
    return not (adds_to_it(text) or is_only_moved) and bool(
        re.search(r"\b(?:only|wrong|instead|meant|was talking)\b|だけ|のみ|じゃなく|ではなく|代わり|かわり", fold(text))
    )


def names_all(text: str) -> bool:
    return bool(re.search(r"\b(?:all|both|everything)\b|全部|すべて|全て|両方|[つ件]とも", fold(text)))


def names_buying(text: str) -> bool:
    return bool(re.search(r"\bbu[yi]|purchas|for sale|買|購入|分譲", fold(text)))


def only_counts_heads(text: str) -> bool:
    return bool(
        re.fullmatch(
            r"(?:(?:it's|just|only|the|there(?:'s| are)) )*\w+ of us|\w人(?:だけ|きり)?(?:です|なので)?", fold(text)
        )
    )


def names_both(text: str) -> bool:
    return bool(re.search(r"\b(?:both|each)\b|どっちも|どちらも|両方|[2二]人とも|それぞれ", fold(text)))


def agrees_to_the_commute(text: str) -> bool:
    english = r"(?<!any )\b(?:commute|journey|\d+ min\w*)(?: is|'s| sounds| seems) (?:fine|ok|good|right)"
    return bool(re.search(rf"{english}|通[勤学](?:時間)?[はも](?:それで|ok)", fold(text)))


def agrees_to_the_rest(text: str) -> bool:
    return bool(
        re.search(
            r"\b(?:rest|others?|everything else)(?: is| are|'s)? (?:all )?(?:right|fine|ok|good|correct)|(?:他|ほか|それ以外|あと)は(?:ok|合って|その[通と]|それで)",
            fold(text),
        )
    )
