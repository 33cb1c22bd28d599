"""Rewriting a stream so that each phrase is one position.

A phrase table has `phrase` (its words, with spaces between), `token` (what replaces it, or ""
to delete it) and `rank`. Where occurrences overlap, the lowest rank wins, then the leftmost.
"""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from topicgrid.compiling import inlined, kernel
from topicgrid.core.arrays import as_strings, offsets_of
from topicgrid.kernels.integers import mix
from topicgrid.vocabulary.stream import DELETED, TOKEN, Stream


def rewrite(stream: Stream, phrases: pd.DataFrame) -> Stream:
    """The stream with its phrases joined or deleted."""
    if phrases.empty:
        return stream
    words = stream.words
    starts, which, lengths = find_phrases(stream, phrases["phrase"])
    order = np.lexsort((starts, phrases["rank"].to_numpy()[which]))
    taken, is_inner = _take_free(starts[order], lengths[which[order]], len(words.ids))
    starts, which = starts[order[taken]], which[order[taken]]
    ids, roles = words.ids.copy(), stream.roles.copy()
    is_deleted = (phrases["token"] == "").to_numpy()
    ids[starts] = len(words.lexicon) + which
    roles[starts] = np.where(is_deleted[which], DELETED, TOKEN)
    names = phrases["token"].where(~is_deleted, phrases["phrase"])
    kept, inner = ~is_inner, np.flatnonzero(is_inner)
    words = replace(
        words,
        lexicon=[*words.lexicon, *names],
        ids=ids[kept],
        flags=words.flags[kept],
        offsets=words.offsets - np.searchsorted(inner, words.offsets),
    )
    sizes = np.concatenate([stream.sizes, lengths.astype(np.int16)])
    return Stream(words, words.ids, roles[kept], stream.continues[kept], sizes)


def find_phrases(stream: Stream, phrases: pd.Series) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Every occurrence's first position and phrase, overlapping or not; and each phrase's length.

    A phrase matches the words as written or as stemmed.
    """
    split = pc.split_pattern(as_strings(phrases), " ")
    lengths = pc.list_value_length(split).to_numpy()
    lexicon = as_strings(stream.words.lexicon)
    parts = pc.index_in(pc.list_flatten(split), lexicon).fill_null(-1).to_numpy()
    trie = _build_trie(parts, offsets_of(lengths), len(lexicon))
    found = _walk_trie(stream.words.ids, stream.continues, *trie)
    if stream.written is not stream.words.ids:
        found = np.unique(
            np.vstack([found, _walk_trie(stream.written, stream.continues, *trie)]), axis=0
        )
    return found[:, 0], found[:, 1], lengths


@inlined
def _edge_slot(edges: np.ndarray, key: int) -> int:
    slot = np.int64(mix(np.uint64(key)) >> np.uint64(1)) & (len(edges) - 1)
    while edges[slot] >= 0 and edges[slot] != key:
        slot = (slot + 1) & (len(edges) - 1)
    return int(slot)


@kernel
def _build_trie(
    parts: np.ndarray, offsets: np.ndarray, n_words: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Nodes 0 to n_words - 1 are first words. Node n_words + s is slot s of the hash table of
    edges, whose keys are (node, next word). Gives that table, and for each node the phrase that
    ends there and whether any goes on.
    """
    size = 16
    while size < 3 * (len(parts) - len(offsets) + 1):
        size *= 2
    edges = np.full(size, -1, np.int64)
    ends, goes_on = np.full(n_words + size, -1, np.int32), np.zeros(n_words + size, np.bool_)
    for phrase in range(len(offsets) - 1):
        words = parts[offsets[phrase] : offsets[phrase + 1]]
        if words.min() < 0:
            continue
        node = int(np.int64(words[0]))
        for word in words[1:]:
            goes_on[node] = True
            slot = _edge_slot(edges, node << 32 | word)
            edges[slot] = node << 32 | word
            node = n_words + slot
        if ends[node] < 0:
            ends[node] = phrase
    return edges, ends, goes_on


@kernel
def _walk_trie(
    ids: np.ndarray, continues: np.ndarray, edges: np.ndarray, ends: np.ndarray, goes_on: np.ndarray
) -> np.ndarray:
    n_words = len(ends) - len(edges)
    found = []
    for start in range(len(ids)):
        node, i = int(np.int64(ids[start])), start + 1
        while True:
            if ends[node] >= 0:
                found.append((start, np.int64(ends[node])))
            if not (goes_on[node] and i < len(ids) and continues[i]):
                break
            # An empty slot is a node at which nothing ends or goes on.
            node = n_words + _edge_slot(edges, node << 32 | ids[i])
            i += 1
    pairs = np.empty((len(found), 2), np.int64)
    for row, (start, phrase) in enumerate(found):
        pairs[row, 0], pairs[row, 1] = start, phrase
    return pairs


@kernel
def _take_free(starts: np.ndarray, lengths: np.ndarray, n: int) -> tuple[np.ndarray, np.ndarray]:
    """Take occurrences in order unless they overlap one taken. Also marks their later words."""
    taken = np.zeros(len(starts), np.bool_)
    is_used, is_inner = np.zeros(n, np.bool_), np.zeros(n, np.bool_)
    for i, start in enumerate(starts):
        positions = range(start, start + lengths[i])
        taken[i] = True
        for position in positions:
            taken[i] &= not is_used[position]
        if taken[i]:
            for position in positions:
                is_used[position], is_inner[position] = True, position > start
    return taken, is_inner
