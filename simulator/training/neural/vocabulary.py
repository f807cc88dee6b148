"""Cutting a 250,000-piece multilingual vocabulary down to Japanese and English, before training."""

import json
import re
from collections.abc import Iterable

import simplemma
from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers

from simulator.language.text import JAPANESE, fold

_SPECIAL = ["<s>", "<pad>", "</s>", "<unk>"]
_UNKNOWN = 3
_LATIN_FRAGMENTS = 18_000


def cut_vocabulary(source: Tokenizer, texts: Iterable[str]) -> tuple[Tokenizer, list[int]]:
    """A case-folding tokenizer, and for each of its pieces the row of the source's embeddings to start from."""
    scored = json.loads(source.to_str())["model"]["vocab"]
    # Where two pieces fold alike, the one that is already folded wins, and then the likelier.
    rows: dict[str, int] = {}
    for row, (piece, _) in sorted(enumerate(scored), key=lambda item: (fold(item[1][0]) != item[1][0], -item[1][1])):
        if fold(piece) == piece or _is_english_word(fold(piece)):
            rows.setdefault(fold(piece), row)
    for piece in (*_SPECIAL, "<mask>"):
        rows.pop(piece, None)

    def build(pieces: list[str]) -> Tokenizer:
        # Users may type "<s>", so the special pieces get names that folded text cannot hold.
        special = [(piece.upper(), 0.0) for piece in _SPECIAL]
        tokenizer = Tokenizer(models.Unigram(special + [(p, round(scored[rows[p]][1], 2)) for p in pieces], _UNKNOWN))
        tokenizer.normalizer = normalizers.Sequence(
            [normalizers.NFKC(), normalizers.Lowercase(), normalizers.Replace(Regex("[’‘]"), "'")]
        )
        tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
            [pre_tokenizers.WhitespaceSplit(), pre_tokenizers.Metaspace()]
        )
        return tokenizer

    whole = build(list(rows))
    kept = {piece for encoding in whole.encode_batch(list(texts)) for piece in encoding.tokens}
    kept.update([piece for piece in rows if re.fullmatch("▁?[a-z]{1,7}", piece)][:_LATIN_FRAGMENTS])
    pieces = [piece for piece in rows if piece in kept or _is_wanted(piece)]
    return build(pieces), [*range(len(_SPECIAL)), *(rows[piece] for piece in pieces)]


def _is_english_word(piece: str) -> bool:
    return bool(re.fullmatch("▁[a-z]{2,}", piece)) and simplemma.is_known(piece[1:], lang="en")


def _is_wanted(piece: str) -> bool:
    body = piece.removeprefix("▁")
    if JAPANESE.search(body):
        # Shift_JIS tells Japanese kanji from simplified Chinese ones.
        return body.encode("cp932", "ignore").decode("cp932") == body
    return _is_english_word(piece) or bool(
        re.fullmatch(r"[\d.,]{0,4}|[ -~¥£€]|[\U0001f300-\U0001f64f]", body, re.ASCII)
    )
