"""The word sequences that occur in a stream, numbered one length at a time."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from topicgrid.core.arrays import as_strings
from topicgrid.kernels.integers import count_ids, number_keys
from topicgrid.vocabulary.settings import JoinSettings
from topicgrid.vocabulary.stream import TOKEN, Stream


@dataclass(frozen=True)
class Sequences:
    """The occurrences of the sequences of n words.

    For each occurrence: `starts`, its first position (sorted); `ids`, its sequence; `is_whole`,
    whether it may stand as a token and is not merely part of one, as "form of" is.
    For each sequence: `examples`, where it first starts; `counts`.
    """

    n: int
    starts: np.ndarray
    ids: np.ndarray
    is_whole: np.ndarray
    examples: np.ndarray
    counts: np.ndarray

    def id_at(self, positions: np.ndarray) -> np.ndarray:
        """The sequences that start at these positions, where one is known to."""
        return self.ids[np.searchsorted(self.starts, positions)]


def find_sequences(
    stream: Stream, settings: JoinSettings, longest: int, min_count: int = 1
) -> Iterator[Sequences]:
    """Lengths 2 to `longest`. A sequence under `min_count` is counted, but not extended."""
    if longest < 2:
        return
    words = stream.words.ids
    at_edge = stream.tokens_or(settings.edge_stop_words)
    inside = stream.tokens_or(settings.inner_stop_words)
    usable = at_edge | inside if longest > 2 else at_edge
    has_stop_words = bool(settings.edge_stop_words or settings.inner_stop_words)
    joins_next = np.append(usable[:-1] & usable[1:] & stream.continues[1:], False)
    starts = np.flatnonzero(joins_next)
    ids = words[starts]
    for n in range(2, longest + 1):
        ids, first = number_keys(ids.astype(np.int64) << 32 | words[starts + (n - 1)])
        is_whole = np.ones(len(starts), bool)
        if has_stop_words:
            is_whole = at_edge[starts] & at_edge[starts + (n - 1)]
            for i in range(1, n - 1):
                is_whole &= inside[starts + i]
            is_whole &= np.any([stream.roles[starts + i] == TOKEN for i in range(n)], axis=0)
        counts = count_ids(ids, len(first))
        yield Sequences(n, starts, ids, is_whole, starts[first], counts)
        if n == longest:
            return
        grows = joins_next[starts + (n - 1)] & (counts >= min_count)[ids]
        starts, ids = starts[grows], ids[grows]
        if not len(starts):
            return


def spell(
    stream: Stream, starts: np.ndarray, n: int, joiner: str = "_"
) -> pd.arrays.ArrowStringArray:
    """The n words from each of `starts`, joined."""
    lexicon = as_strings(stream.words.lexicon)
    parts = [lexicon.take(stream.words.ids[starts + i]) for i in range(n)]
    return pd.array(pc.binary_join_element_wise(*parts, pa.scalar(joiner, lexicon.type)), "str")
