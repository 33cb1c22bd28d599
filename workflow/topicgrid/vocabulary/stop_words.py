"""A vocabulary's stop words, gathered from its lists, files and settings."""

from collections.abc import Iterable

import numpy as np

from topicgrid.corpus.decoding import read_lines
from topicgrid.corpus.stop_lists import LANGUAGES, stop_list
from topicgrid.corpus.tokenizer import tokenize
from topicgrid.corpus.words import Words, drop_clitics
from topicgrid.kernels.integers import count_ids
from topicgrid.vocabulary.settings import VocabularySettings

EVERY_LANGUAGE = "*"


def as_words(entries: Iterable[str]) -> set[str]:
    """What a person typed, spelt as the tokeniser spells it."""
    return set(drop_clitics(tokenize(list(entries))).lexicon)


def gather_stop_words(settings: VocabularySettings, words: Words) -> dict[str, list[str]]:
    """The stop words of each language, and under `EVERY_LANGUAGE` those of all texts."""
    shared = as_words(settings.extra_stop_words).union(*map(stop_list, settings.stop_words))
    for path in settings.stop_word_files:
        shared |= as_words(line for line in read_lines(path).to_pylist() if line[:1] != "#")
    counts = count_ids(words.ids, len(words.lexicon))
    if settings.frequent_stop_words:
        order = np.lexsort((np.array(words.lexicon, object), -counts))
        shared |= {words.lexicon[i] for i in order[: settings.frequent_stop_words] if counts[i]}
    own = {name: stop_list(name) for name in LANGUAGES if "auto" in settings.stop_words}
    kept = as_words(settings.keep_words)
    return {name: sorted(found - kept) for name, found in {EVERY_LANGUAGE: shared, **own}.items()}
