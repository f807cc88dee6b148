"""Japanese evidence as a polite clause of reason, ending in ので."""

import re

from simulator.conditions import Span
from simulator.language.tokens import Token, tokenize

_RESPECTFUL = {
    "妻": "奥様", "嫁": "奥様", "家内": "奥様", "女房": "奥様", "夫": "ご主人", "主人": "ご主人", "旦那": "ご主人",
    "息子": "息子さん", "娘": "娘さん", "子供": "お子様", "子ども": "お子様", "こども": "お子様", "孫": "お孫さん",
    "母": "お母様", "母親": "お母様", "父": "お父様", "父親": "お父様", "両親": "ご両親", "親": "親御さん",
    "祖母": "おばあ様", "祖父": "おじい様", "兄": "お兄様", "姉": "お姉様", "弟": "弟さん", "妹": "妹さん",
    "家族": "ご家族", "夫婦": "ご夫婦", "友人": "ご友人", "友達": "お友達", "好き": "お好き",
    "実家": "ご実家", "彼女": "パートナーの方", "彼氏": "パートナーの方", "弊社": "お勤め先", "うち": "お宅",
    "私": "お客様", "わたし": "お客様", "僕": "お客様", "俺": "お客様", "あたし": "お客様", "自分": "ご自分",
}  # fmt: skip
_PROGRESSIVE = ("居る", "てる", "でる", "とる")
_STATES = ("居る", "有る", "出来る")
_POLITE = ("ます", "です", "だ", "や", "じゃ")
_LONGEST = 36


def turn(utterance: str, span: Span) -> str | None:
    tokens = tokenize(utterance)
    inside = [index for index, token in enumerate(tokens) if token.start < span.end and token.end > span.start]
    if not inside or tokens[inside[0]].tag[0] in ("助詞", "助動詞", "接尾辞"):
        return None
    words = tokens[inside[0] : _predicate_end(tokens, inside[-1] + 1)]
    following = tokens[inside[0] + len(words) :][:1]
    if utterance[words[-1].end :].lstrip("の").startswith(("かも", "かど", "はず", "ほど")):
        return None
    # Before a noun it only describes that noun: 「弾かない日はない」.
    if (
        following
        and following[0].tag[0] == "名詞"
        and following[0].text not in ("こと", "予定", "つもり", "ため", "ところ")
    ):
        return None
    if len(words) > 2 and _RESPECTFUL.get(words[0].text) in ("お客様", "お宅") and words[1].text in "はがもの":
        words = words[2:]
    while words and words[-1].lemma in _POLITE and words[-1].tag[0] == "助動詞":
        following = [words.pop()]
    words = (
        words[:-1] if len(words) > 1 and words[-1].text == "もの" and words[-2].kind in ("verb", "adjective") else words
    )
    # A polite form that is left is negative or past, and has no plain form to fall back to.
    if not words or any(word.lemma in ("ます", "です") or word.text in "。！？!?「」" for word in words):
        return None
    clause = _clause(words, following[0] if following else None)
    return clause if clause and len(clause) <= _LONGEST + 10 else None


def quote(utterance: str, span: Span) -> str:
    tokens = tokenize(utterance)
    before = sum(token.start < span.end for token in tokens)
    return (
        utterance[span.start : tokens[_predicate_end(tokens, before) - 1].end].removesuffix("な")
        if before
        else span.text
    )


def _predicate_end(tokens: list[Token], end: int) -> int:
    """Evidence stops before its endings, but they hold the tense and any negation."""
    if [token.tag[0] for token in tokens[end : end + 2]] == ["助詞", "動詞"] and tokens[end].text in "がをもにで":
        end += 2 * (tokens[end - 1].kind in ("noun", "proper") or tokens[end - 1].tag[0] == "接尾辞")
    while end < len(tokens) and _continues(tokens[end - 1], tokens[end]):
        end += 1
    return end


def _continues(previous: Token, token: Token) -> bool:
    if token.tag[0] in ("助動詞", "接尾辞") or (token.tag[-1] == "接続助詞" and token.lemma == "て"):
        return True
    if token.tag[0] == "名詞":
        return previous.tag[0] in ("名詞", "接頭辞")
    helps = "非自立可能" in token.tag and token.kind in ("verb", "adjective")
    return helps and (previous.tag[0] != "助詞" or previous.lemma == "て")


def _clause(words: list[Token], following: Token | None) -> str | None:
    last = words[-1]
    if last.lemma == "て" and last.tag[0] == "助詞" and len(words) > 1:
        # A bare て may be a state, a step or a cause, and only an adjective or いる has one plain form for all.
        return _clause(words[:-1], None) if words[-2].kind == "adjective" or words[-2].lemma in _STATES else None
    stem = _spell(words[:-1])
    if last.lemma in _PROGRESSIVE and (last.tag[0] == "助動詞" or stem.endswith(("て", "で"))):
        stem += (
            {"て": "て", "と": "て", "で": "で", "ど": "で"}.get(last.text[0], "") if last.tag[0] == "助動詞" else ""
        )
        # With が the subject may be a thing or a pet, which takes no honorific.
        return stem + (
            "いるとのことですので" if re.search("(?<!様)(?<!さん)(?<!ご主人)が", stem) else "いらっしゃるので"
        )
    if last.tag[0] in ("動詞", "形容詞") or last.lemma in ("た", "ない", "たい", "れる", "られる", "せる", "ちゃう"):
        base = {"おる": "いる", "ござる": "ある", "住む": "お住まいになる"}.get(last.base, last.base)
        base = "いらっしゃる" if base == "いる" and re.search("様|さん|ご主人|ご両親", stem) else base
        return None if last.text in ("たら", "だら") else f"{stem}{base}とのことですので"
    is_predicate = following is None or following.tag[0] in ("助動詞", "補助記号") or following.text == "で"
    if last.tag[0] in ("名詞", "形状詞", "接尾辞") and is_predicate and (len(words) > 1 or len(last.text) > 3):
        return f"{_spell(words)}とのことですので"
    return None


def _spell(words: list[Token]) -> str:
    """The words, with the customer's family named as an agent would name them."""
    spelt = []
    for before, word, after in zip([None, *words], words, [*words[1:], None], strict=False):
        prefixed = before and (
            before.tag[0] in ("接頭辞", "接尾辞") or (before.tag[0] == "名詞" and word.text == "好き")
        )
        joined = prefixed or (after and after.tag[0] == "接尾辞" and after.text != "たち")
        gap = " " if before and before.end < word.start else ""
        spelt.append(gap + (word.text if joined else _RESPECTFUL.get(word.text, word.text)))
    return "".join(spelt)
