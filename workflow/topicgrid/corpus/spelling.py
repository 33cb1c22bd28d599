"""One spelling for the forms in which a word can be typed."""

import unicodedata

LIGATURES = {letters: unicodedata.normalize("NFKC", letters) for letters in "ﬀﬁﬂﬃﬄﬅﬆ"}
_FOLDS = str.maketrans(
    LIGATURES
    | dict.fromkeys("’‘ʼ＇", "'")
    | dict.fromkeys("\u00ad\u200b\u200e\u200f\u2060\ufeff", "")
    | {"İ": "i"}
)


def normalize_word(word: str) -> str:
    """Lower case, composed, with ligatures and curly apostrophes folded."""
    if not word.isascii():
        word = unicodedata.normalize("NFC", word).translate(_FOLDS)
    return word.lower().strip("_")
