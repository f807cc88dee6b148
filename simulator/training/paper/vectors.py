"""The RCNN's word vectors: a user's, or the multilingual encoder's embeddings, reduced to 200 dimensions."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from simulator.errors import UserError
from simulator.language.text import fold
from simulator.language.tokens import tokenize
from simulator.understanding.models.linear import Floats
from simulator.understanding.models.rcnn import PADDING, SPECIAL_WORDS, VECTOR_STEP, Vectors, spelling
from simulator.understanding.models.words import Words

DIMENSIONS = 200
#: As many as fit in the model's 10 MB: the corpus's words first, then the source's commonest.
_MOST_WORDS = 20_000


def build_vectors(chunks: Sequence[Words], file: Path | None) -> Vectors:
    counts = Counter(spelling(token) for words in chunks for token in words.tokens if token.kind != "number")
    # Words seen once get no place of their own, so that the network also meets unknown words.
    wanted = [word for word, count in counts.most_common(_MOST_WORDS) if count > 1]
    found = _from_file(file, wanted) if file else _from_encoder(wanted)
    words = [word for word in dict.fromkeys([*wanted, *found]) if word in found][:_MOST_WORDS]
    if len(set(wanted) & found.keys()) < 2:
        raise UserError(f"{file or 'The corpus'}: too few words have a vector. Give vectors in the corpus's language.")
    matrix = _reduced(np.stack([found[word] for word in words]))
    special = np.random.default_rng(0).normal(size=(len(SPECIAL_WORDS), matrix.shape[1]))
    special[PADDING] = 0
    steps = np.round(np.concatenate([special, matrix]) / VECTOR_STEP).clip(-127, 127).astype(np.int8)
    return Vectors([*SPECIAL_WORDS, *words], steps)


def _reduced(matrix: Floats) -> Floats:
    """The principal components, with each word's mean square made 1."""
    centred = matrix - matrix.mean(axis=0)
    _, axes = np.linalg.eigh(centred.T @ centred)
    reduced = centred @ axes[:, -DIMENSIONS:]
    scaled: Floats = reduced / np.sqrt((reduced**2).mean(axis=1, keepdims=True)).clip(1e-9)
    return scaled


def _from_encoder(wanted: list[str]) -> dict[str, Floats]:
    """A word's vector is the mean of its pieces'."""
    from tokenizers import Tokenizer
    from transformers import AutoModel

    from simulator.training.neural.network import RECIPES
    from simulator.training.neural.vocabulary import cut_vocabulary

    tokenizer, rows = cut_vocabulary(Tokenizer.from_pretrained(RECIPES["small"].name), wanted)
    embeddings = AutoModel.from_pretrained(RECIPES["small"].name).get_input_embeddings().weight.detach()[rows].numpy()
    ids_by_piece = tokenizer.get_vocab()
    words = list(dict.fromkeys([*wanted, *_whole_words(sorted(ids_by_piece, key=ids_by_piece.__getitem__))]))
    pieces = [
        [id_ for id_, piece in zip(encoding.ids, encoding.tokens, strict=True) if piece != "▁"]
        for encoding in tokenizer.encode_batch(words)
    ]
    return {word: embeddings[ids].mean(axis=0) for word, ids in zip(words, pieces, strict=True) if ids}


def _whole_words(pieces: Iterable[str]) -> Iterable[str]:
    for piece in pieces:
        tokens = tokenize(piece.removeprefix("▁"))
        # An English piece without the ▁ that opens a word is a fragment.
        if len(tokens) == 1 and tokens[0].kind != "number" and not piece.isascii():
            yield spelling(tokens[0])


def _from_file(path: Path, wanted: list[str]) -> dict[str, Floats]:
    """word2vec, fastText or GloVe text. Such files run to gigabytes, so only the lines that are needed are parsed."""
    needed, found = set(wanted), dict[str, Floats]()
    width = 0
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        for number, line in enumerate(file, 1):
            word, numbers = [*line.replace("\t", " ").rstrip().split(" ", 1), ""][:2]
            word = fold(word)
            is_header = number == 1 and word.isdigit() and numbers.isdigit()
            if is_header or not word or word in found or (word not in needed and len(found) >= _MOST_WORDS):
                continue
            try:
                found[word] = vector = np.array(numbers.split(), np.float32)
                width = width or len(vector)
                if not width or len(vector) != width or not np.isfinite(vector).all():
                    raise ValueError
            except ValueError as error:
                expected = f"expected a word and {width or 'its'} numbers"
                raise UserError(f"{path}, line {number}: {expected}. Give word2vec text, not binary.") from error
    return found
