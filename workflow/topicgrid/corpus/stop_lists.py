"""Stop words by language: our own lists (see stop_words/README.md), then Stopwords ISO's."""

import re
from functools import cache
from itertools import chain
from pathlib import Path

from topicgrid.corpus.spelling import normalize_word

FOLDER = Path(__file__).parent / "stop_words"
# These lists hold function words alone, so they can also tell the languages apart.
LANGUAGES = tuple(sorted(path.stem for path in FOLDER.glob("??.txt")))
_SHARES_A_LIST = {"nb": "no", "nn": "no", "bs": "hr", "sr": "hr"}
_TO_CYRILLIC = str.maketrans("abcčćdđefghijklmnoprsštuvzž", "абцчћдђефгхијклмнопрсштувзж")


def list_names() -> list[str]:
    """Every name that has a list."""
    import stopwordsiso

    return sorted({*LANGUAGES, *_SHARES_A_LIST, *stopwordsiso.langs(), "tidytext"})


@cache
def stop_list(name: str) -> frozenset[str]:
    """The function words of a language, by its two-letter code, or the longer `tidytext` list."""
    if name in (*LANGUAGES, "tidytext"):
        return frozenset((FOLDER / f"{name}.txt").read_text(encoding="utf-8").split())
    if name in _SHARES_A_LIST:
        words = stop_list(_SHARES_A_LIST[name])
        joined = (w.replace("lj", "љ").replace("nj", "њ") for w in words if name == "sr")
        return words | {word.translate(_TO_CYRILLIC) for word in joined}
    import stopwordsiso  # It loads every language.

    # The Malay list is the commonest words of a news agency, `islam` and `ekonomi` among them.
    listed = stop_list("id") if name == "ms" else stopwordsiso.stopwords(name)
    words = frozenset(normalize_word(word) for word in listed if " " not in word)
    for line in (FOLDER / "corrections.tsv").read_text(encoding="utf-8").splitlines():
        language, change, entries = line.split("\t")
        if language == name:
            words = (words.union if change == "add" else words.difference)(entries.split())
    return frozenset(chain(*map(_greek_spellings, words))) if name == "el" else words


def _greek_spellings(word: str) -> list[str]:
    """The list has most words without their accent, and ∆ for δ."""
    word = re.sub("σ$", "ς", word.replace("∆", "δ"))
    vowels = (found.end() for found in re.finditer("[αεηιουω]", word))
    return [word, *(normalize_word(f"{word[:n]}\u0301{word[n:]}") for n in vowels)]
