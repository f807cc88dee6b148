"""Turning a modifier of 物件, such as ペット可の or 公園が近い, into the other forms that a sentence needs."""

# Each ending, with its form before another modifier, as a polite statement, and as a polite denial.
_FORMS = [
    ("の", "で", "です", "ではございません"),
    ("な", "で", "です", "とは記載されておりません"),
    ("ある", "あり", "ございます", "ございません"),
    ("いる", "いて", "おります", "おりません"),
    ("い", "く", "いです", "いとは記載されておりません"),
    ("る", "て", "ます", "ません"),
    ("た", "ていて", "ています", "ていません"),
]


def joining(modifier: str) -> str:
    return _inflected(modifier, 1)


def predicate(modifier: str, holds: bool) -> str:
    return _inflected(modifier, 2 if holds else 3)


def _inflected(modifier: str, form: int) -> str:
    return next((modifier.removesuffix(row[0]) + row[form] for row in _FORMS if modifier.endswith(row[0])), modifier)
