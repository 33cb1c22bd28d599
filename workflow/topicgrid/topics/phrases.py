"""Phrases found after fitting: runs of words that the model gives to one topic."""

from dataclasses import replace

import numpy as np
import pandas as pd

from topicgrid.corpus.words import Words
from topicgrid.vocabulary.learnt import Vocabulary
from topicgrid.vocabulary.sequences import find_sequences, spell
from topicgrid.vocabulary.settings import JoinSettings
from topicgrid.vocabulary.stream import TOKEN, mark_words

# A seeded sample of documents with this many words shows every common phrase.
MAX_WORDS = 2_000_000
_LONGEST, _MIN_COUNT = 4, 3


def topic_phrases(
    beta: np.ndarray,
    theta: np.ndarray,
    words: Words,
    languages: np.ndarray,
    vocabulary: Vocabulary,
    n: int = 10,
) -> pd.DataFrame:
    """`topic`, `phrase`, `count`: each topic's n commonest, with their stop words and endings."""
    order = np.random.default_rng(0).permutation(len(words))
    sample = np.sort(order[np.cumsum(words.lengths[order]) - words.lengths[order] < MAX_WORDS])
    settings = vocabulary.settings.model_copy(update={"cross_punctuation": False})
    stream = mark_words(words.take(sample), languages[sample], settings, vocabulary.stop_words)
    document = np.repeat(sample, stream.words.lengths)
    tokens = pd.Index(vocabulary.tokens["token"][vocabulary.is_kept])
    column = tokens.get_indexer(stream.words.lexicon)[stream.words.ids]
    known = np.flatnonzero((column >= 0) & (stream.roles == TOKEN))
    topic, by_token = np.full(len(column), -1), np.ascontiguousarray(beta.T)
    for block in np.array_split(known, len(known) // 2048 + 1):
        topic[block] = (theta[document[block]] * by_token[column[block]]).argmax(axis=1)

    written = replace(stream, words=replace(stream.words, ids=stream.written))
    tables = []
    for found in find_sequences(
        written, JoinSettings(inner_stop_words=["all"]), _LONGEST, _MIN_COUNT
    ):
        kept = found.is_whole & (found.counts >= _MIN_COUNT)[found.ids]
        starts = found.starts[kept]
        own = topic[starts[:, None] + np.arange(found.n)]
        agree = (own[:, 0] >= 0) & (own[:, -1] >= 0) & ((own == own[:, :1]) | (own < 0)).all(axis=1)
        table = {
            "topic": own[agree, 0] + 1,
            "phrase": spell(written, starts[agree], found.n, " "),
            "document": document[starts[agree]],
        }
        tables.append(pd.DataFrame(table))
    totals = (
        pd.concat(tables).groupby(["topic", "phrase"])["document"].agg(count="size", n="nunique")
    )
    totals = (
        totals.query("n > 1").reset_index().sort_values("count", ascending=False, kind="stable")
    )
    top = totals.groupby("topic").head(3 * n)[["topic", "phrase", "count"]]
    top = top[~_is_fragment(top)].groupby("topic").head(n)
    return top.sort_values("topic", kind="stable", ignore_index=True)


def _is_fragment(phrases: pd.DataFrame) -> np.ndarray:
    """Whether a longer phrase of the same topic accounts for most of its occurrences."""
    pairs = phrases.reset_index(names="row").merge(phrases, on="topic", suffixes=("", "_longer"))
    pairs = pairs[
        (pairs["count_longer"] > 0.7 * pairs["count"]) & (pairs["phrase"] != pairs["phrase_longer"])
    ]
    inside = np.array(
        [f" {a} " in f" {b} " for a, b in zip(pairs["phrase"], pairs["phrase_longer"])], bool
    )
    return phrases.index.isin(pairs["row"][inside])
