"""Stems and dictionary forms."""

from collections.abc import Sequence

_STEMMERS = {"nb": "no", "nn": "no", "bs": "sr", "hr": "sr"}
_LEMMATISERS = {"no": "nb", "bs": "hbs", "hr": "hbs", "sr": "hbs"}


def reduce_words(words: Sequence[str], method: str, language: str) -> list[str]:
    """Each word's Snowball `stem` or its `lemma`. Words of a language without one are unchanged."""
    # Imported here, because most studies need neither.
    if method == "stem":
        import Stemmer

        try:
            return Stemmer.Stemmer(_STEMMERS.get(language, language), maxCacheSize=0).stemWords(
                words
            )
        except KeyError:
            return list(words)

    from simplemma import lemmatize
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    language = _LEMMATISERS.get(language, language)
    if language not in SUPPORTED_LANGUAGES:
        return list(words)
    # German nouns are listed with their capital: in lower case, "Buch" is a form of "buchen".
    spelt = map(str.capitalize, words) if language == "de" else words
    return [word and lemmatize(word, language).lower() for word in spelt]
