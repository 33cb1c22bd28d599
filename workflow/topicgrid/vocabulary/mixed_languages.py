"""Documents that hold a second language, whose function words would form topics of their own."""

import numpy as np

from topicgrid.corpus.words import Words
from topicgrid.vocabulary.counts import tally

# Stricter than chance allows: English has "war", "man" and "die", but few such words.
_MIN_DISTINCT, _MIN_SHARE = 6, 0.04


def second_languages(words: Words, own: np.ndarray, listed: np.ndarray) -> np.ndarray:
    """(D,) the column of `listed` for each document's second language, or -1.

    `listed` (lexicon, languages) marks each language's stop words, and `own` is each document's
    column in it, or -1. Only stop words that the own language lacks are evidence.
    """
    is_listed = listed.any(axis=1)
    numbers = np.where(is_listed, np.cumsum(is_listed) - 1, -1).astype(np.int32)
    counts, listed = (
        tally(numbers[words.ids], words.offsets, int(is_listed.sum())),
        listed[is_listed],
    )
    second = np.full(len(words), -1)
    for language in np.unique(own):
        is_evidence = ~listed[:, language] if language >= 0 else np.ones(len(listed), bool)
        rows = np.flatnonzero(own == language)
        found, foreign = counts[rows][:, is_evidence], listed[is_evidence].astype(np.int32)
        distinct, occurrences = found.sign() @ foreign, found @ foreign
        distinct[occurrences < _MIN_SHARE * words.lengths[rows, None]] = 0
        second[rows] = np.where(distinct.max(axis=1) >= _MIN_DISTINCT, distinct.argmax(axis=1), -1)
    return second
