"""Stems and dictionary forms."""

from collections.abc import Callable, Sequence

_STEMMERS = {"nb": "no", "nn": "no", "bs": "sr", "hr": "sr"}
_LEMMATISERS = {"no": "nb", "bs": "hbs", "hr": "hbs", "sr": "hbs"}


def can_reduce(method: str, language: str) -> bool:
    """Whether the language has a stemmer, or a dictionary of lemmas."""
    return _reducer(method, language) is not None


def reduce_words(words: Sequence[str], method: str, language: str) -> list[str]:
    """Each word's Snowball `stem` or its `lemma`. Words of a language without one are unchanged."""
    return (_reducer(method, language) or list)(words)


def _reducer(method: str, language: str) -> Callable[[Sequence[str]], list[str]] | None:
    # Imported here, because most studies need neither.
    if method == "stem":
        import Stemmer

        try:
            return Stemmer.Stemmer(_STEMMERS.get(language, language), maxCacheSize=0).stemWords
        except KeyError:
            return None

    from simplemma import lemmatize
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    if (code := _LEMMATISERS.get(language, language)) not in SUPPORTED_LANGUAGES:
        return None
    # German nouns are listed with their capital: in lower case, "Buch" is a form of "buchen".
    spell = str.capitalize if code == "de" else str
    return lambda words: [word and lemmatize(spell(word), code).lower() for word in words]
