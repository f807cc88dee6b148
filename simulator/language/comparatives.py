"""The words around a number that make it a limit: "up to", "no lower than", "or higher", 以上, 未満."""

import re
from typing import Literal, NamedTuple

Bound = Literal["<=", ">="]


class Limit(NamedTuple):
    bound: Bound
    #: Whether the number itself is outside it, as in "above the 3rd floor".
    strict: bool = False


_AT_MOST, _AT_LEAST, _UNDER, _OVER = Limit("<="), Limit(">="), Limit("<=", True), Limit(">=", True)
_OPPOSITES = {_UNDER: _AT_LEAST, _OVER: _AT_MOST, _AT_MOST: _OVER, _AT_LEAST: _UNDER}
_LESS = "less|smaller|fewer|cheaper|newer|lower|shorter|closer|nearer"
#: In "3 bedrooms and up to 90k" the words belong to the next number.
_NO_NUMBER = r"\b(?! to\b| than\b| (?:the |about )?[\d$£¥€])"

#: The first that matches stands.
_AFTER = {
    _AT_MOST: rf"以下|以内|まで|圏内|上限|限界|(?:or|and) (?:{_LESS}|under|below|down){_NO_NUMBER}|max|tops|at (?:the )?most",
    _UNDER: r"未満|より(?:も)?(?:下|低|狭|小さ|少な|安)",
    _AT_LEAST: rf"以上|から|\+|plus|(?:or|and) (?:more|above|over|bigger|larger|higher|up){_NO_NUMBER}|upwards?|min(?:imum)?\b|at (?:the )?least",
    _OVER: r"を?(?:超|越え)|より(?:も)?(?:上|高|広|大き|多)",
}
_REFUSED_AFTER = re.compile(
    r"え?る?(?:の?[はだ]|と|になると).{0,4}(?:無理|出せ|払え|厳し|きつ|嫌|いや|困|避け|だめ|ダメ|ng)|え(?:ない|たくな|ず|られな)"
)
_BEFORE = {
    _UNDER: rf"under|below|beneath|(?:{_LESS}) than|<",
    _AT_MOST: r"up to|at most|max(?:imum)?|within|<=|≤|~|上限|最大|最高|高くても",
    _OVER: r"over|above|beyond|exceed\w*|than|>",
    _AT_LEAST: r"at least|min(?:imum)?|from|upwards of|>=|≥|最低(?:でも|限)?|少なくとも|下限",
}
_REFUSED_BEFORE = re.compile(
    r"\b(?:no|not|nothing|nowhere|never|cannot|\w+n't)\b(?:(?!\b(?:and|but|or|mind)\b)[a-z ]){0,24}$"
)


def limit_between(before: str, after: str) -> Limit | None:
    """The limit that normalised text sets on the number that stands between its two parts."""
    for limit, words in _AFTER.items():
        if found := re.match(rf"(?:くらい|ぐらい|程度|が|は| |a month|walk)*(?:{words})", after):
            # 9万以上は無理 and 10万を超えない set the other limit; 9万までは厳しい does not.
            turned = _REFUSED_AFTER.match(after, found.end()) and "まで" not in found[0]
            return _OPPOSITES[limit] if turned else limit
    before = re.sub(r"\bpast (?=(?:the )?$)", "beyond ", before[-50:])
    for limit, words in _BEFORE.items():
        if found := re.search(rf"(?<![a-z])(?:{words})(?: |is|of|about|around|an?|the|は|で|:)*$", before):
            return _OPPOSITES[limit] if limit.strict and _is_refused(before[: found.start()], found[0]) else limit
    return _AT_LEAST if after.startswith("~") else None


def _is_refused(before: str, comparative: str) -> bool:
    """ "Nothing under 30 m²" is a least size, but "no pets under 90k" denies something else."""
    if (found := _REFUSED_BEFORE.search(before)) is None:
        return False
    if not re.match("under|below|beneath", comparative):
        return True
    return bool(
        re.fullmatch(r"(?:\S+)(?: (?:want|to|go|be|live|take|do|accept|consider|anything|anywhere))* ", found[0])
    )
