"""What a word is, and one spelling for the forms in which it can be typed."""

import unicodedata

import regex

LIGATURES = {letters: unicodedata.normalize("NFKC", letters) for letters in "ﬀﬁﬂﬃﬄﬅﬆ"}
# Languages in which the small letter of I is ı.
DOTLESS_I = ("tr", "az")
CAPITAL_I = "\ue000"  # Stands for it until the language is known.
_FOLDS = str.maketrans(LIGATURES | dict.fromkeys("’‘ʼ＇׳", "'") | {"İ": "i", "״": '"'})
# Marks of direction, of emoji and of Armenian intonation. The two joiners change letters, and stay.
_UNSPELT = regex.compile(r"[^\P{Cf}\u200c\u200d]|[\ufe0e\ufe0f՛՜՞]")
_GENDER = r"(?:innen\p{Ll}*|(?<=er|or|ent|ist|ant|eur)in)\b"
# German forms for all genders: Schüler*innen and Schüler_innen are spelt as Schüler:innen.
GENDER_MARK = regex.compile(rf"(?<=\p{{Ll}}\p{{Ll}})[*_](?={_GENDER})")
_LETTERS = r"[\pL\pM\pN\p{Cf}]"
_PARTS = regex.compile(
    "|".join(
        [
            rf"\p{{Lu}}\pL+:{_GENDER}",
            r"(?:\pL\.)+\pL(?:['’]s)?(?![\pL\pM\pN])",  # U.S., e.g.
            r"(?:\p{Lu}\p{Ll}?\.)+\p{Lu}\p{Ll}?(?![\pL\pM\pN])",  # Ph.D.
            r"(?:[\pL\pN]+\.)+(?:com|org|net|gov|edu|co\.uk)(?![\pL.])",
            rf"_*{_LETTERS}+(?:(?:['’‘ʼ＇_·\"״׳՛՜՞]+|(?<=\d)[^\pL\pN](?=\d)){_LETTERS}+)*_*",
            "(?s:.)",
        ]
    )
)


def split_segment(segment: str) -> list[str]:
    """Unicode's word boundaries leave `high.Wages` and `problem:housing` whole."""
    return [segment] if len(segment) == 1 or segment.isalnum() else _PARTS.findall(segment)


def normalize_word(word: str, capital_i: str = "i") -> str:
    """Lower case, composed, with ligatures and curly apostrophes folded."""
    if not word.isascii():
        word = _UNSPELT.sub("", unicodedata.normalize("NFC", word).translate(_FOLDS))
    return word.replace("I", capital_i).lower().strip("_")
