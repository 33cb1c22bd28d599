"""A vocabulary's stop words, gathered from its lists, files and settings."""

import re
from collections.abc import Iterable
from itertools import compress
from statistics import median

import numpy as np

from topicgrid.corpus.decoding import read_lines
from topicgrid.corpus.stop_lists import LANGUAGES, stop_list
from topicgrid.corpus.tokenizer import tokenize
from topicgrid.corpus.words import Words, drop_clitics
from topicgrid.kernels.integers import count_ids
from topicgrid.vocabulary.settings import VocabularySettings

EVERY_LANGUAGE = "*"


# Snowball's lists use a bar. A hashtag is no comment unless it opens its line.
_COMMENT = re.compile(r"^(?:#|//).*|(?:^|\s)(?:\||#\s|//\s).*")
_HEADING = re.compile("(?:stop[_ ]?)?words?|terms?|tokens?")


def as_words(entries: Iterable[str]) -> set[str]:
    """What a person typed, spelt as the tokeniser spells it, in Turkish too."""
    entries = list(entries)
    return {w for code in ("en", "tr") for w in drop_clitics(tokenize(entries, code)).lexicon}


def typed_stop_words(settings: VocabularySettings) -> tuple[list[str], list[str]]:
    """The user's entries of one word, and those of several, which go only where they are whole."""
    entries = [part for entry in settings.extra_stop_words for part in entry.split(",")]
    for path in settings.stop_word_files:
        entries += _listed(path)
    is_phrase = tokenize(entries).lengths > 1
    return list(compress(entries, ~is_phrase)), list(compress(entries, is_phrase))


def _listed(path: str) -> list[str]:
    lines = [_COMMENT.sub("", line) for line in read_lines(path).to_pylist()]
    rows = [re.split(r"[,;\t|]", line) for line in lines if line.strip()]
    names = [cell.strip(' "').casefold() for row in rows[:1] for cell in row]
    columns = [n for n, name in enumerate(names) if _HEADING.fullmatch(name)]
    if columns and (names[1:] or path.lower().endswith(".csv")) and len({*map(len, rows)}) == 1:
        return [row[columns[0]] for row in rows[1:]]  # A table, such as tidytext's.
    listed = [cell for row in rows for cell in row if cell.strip()]
    # In a list of one entry a line, a longer line is a phrase. Other lists are running words.
    is_by_line = len(listed) > 1 and median(len(entry.split()) for entry in listed) <= 3
    return listed if is_by_line else " ".join(listed).split()


def gather_stop_words(
    settings: VocabularySettings, words: Words, languages: Iterable[str] = ()
) -> dict[str, list[str]]:
    """The stop words of each language, and under `EVERY_LANGUAGE` those of all texts.

    The longer lists of further languages are taken only for the `languages` that the corpus has.
    """
    shared = as_words(typed_stop_words(settings)[0]).union(*map(stop_list, settings.stop_words))
    counts = count_ids(words.ids, len(words.lexicon))
    if settings.frequent_stop_words:
        order = np.lexsort((np.array(words.lexicon, object), -counts))
        shared |= {words.lexicon[i] for i in order[: settings.frequent_stop_words] if counts[i]}
    names = [*LANGUAGES, *sorted(filter(stop_list, set(languages) - set(LANGUAGES)))]
    own = {name: stop_list(name) for name in names if "auto" in settings.stop_words}
    kept = as_words(settings.keep_words)
    return {name: sorted(found - kept) for name, found in {EVERY_LANGUAGE: shared, **own}.items()}
