"""Kernels that find equal and similar word sequences.

A text is a run of word keys: values[offsets[t]:offsets[t + 1]]. Its shingles are the hashes of
its five-word sequences. MinHash proposes pairs, and the exact Jaccard index decides.
"""

import numpy as np

from topicgrid.compiling import inlined, kernel
from topicgrid.kernels.integers import mix, number_keys

SHINGLE_WORDS = 5
N_HASHES = 128
# Of the pairs that lie exactly on the threshold. Pairs above it are missed less often.
MISS_RATE = 0.003
# A crowded bucket holds one template or one group. Its latest members stand for it, so that the
# search stays linear.
BUCKET_DEPTH = 32


@inlined
def _hash_run(values: np.ndarray) -> np.uint64:
    key = np.uint64(0)
    for value in values:
        key = (key + np.uint64(value) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
        key ^= key >> np.uint64(29)
    return mix(key)


@kernel
def hash_texts(values: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """One 64-bit key for each text."""
    keys = np.empty(len(offsets) - 1, np.uint64)
    for text in range(len(keys)):
        keys[text] = _hash_run(values[offsets[text] : offsets[text + 1]])
    return keys


@kernel
def shingles(text: np.ndarray) -> np.ndarray:
    """In order, with repeats. A text under five words has one."""
    keys = np.empty(max(len(text) - SHINGLE_WORDS + 1, 1), np.uint64)
    for i in range(len(keys)):
        keys[i] = _hash_run(text[i : i + SHINGLE_WORDS])
    return keys


@kernel
def _sketch(
    values: np.ndarray, offsets: np.ndarray, texts: np.ndarray, factors: np.ndarray, rows: int
) -> tuple[np.ndarray, np.ndarray]:
    """Each text's key in each band of `rows` minima, and one byte of each minimum."""
    bands = np.empty((N_HASHES // rows, len(texts)), np.uint64)
    digests = np.empty((len(texts), N_HASHES), np.uint8)
    minima = np.empty(N_HASHES, np.uint32)
    for t, text in enumerate(texts):
        minima[:] = 0xFFFFFFFF
        for key in shingles(values[offsets[text] : offsets[text + 1]]):
            low, high = np.uint32(key), np.uint32(key >> np.uint64(32))
            for j in range(len(minima)):
                minima[j] = min(minima[j], np.uint32(factors[j] * low + high))
        for band in range(len(bands)):
            bands[band, t] = _hash_run(minima[band * rows : (band + 1) * rows])
        for j in range(len(minima)):
            digests[t, j] = minima[j] >> 4
    return bands, digests


@kernel
def _previous_in_bucket(buckets: np.ndarray) -> np.ndarray:
    latest, previous = np.full(len(buckets), -1, np.int32), np.empty(len(buckets), np.int64)
    for t, bucket in enumerate(buckets):
        previous[t], latest[bucket] = latest[bucket], t
    return previous


@kernel
def count_shared(first: np.ndarray, second: np.ndarray) -> int:
    """The size of the intersection of two sorted sets."""
    i = j = shared = 0
    while i < len(first) and j < len(second):
        a, b = first[i], second[j]
        shared += a == b
        i += a <= b
        j += b <= a
    return shared


@inlined
def _root(parents: np.ndarray, t: int) -> int:
    while parents[t] != t:
        parents[t] = parents[parents[t]]
        t = parents[t]
    return t


@kernel
def _link(
    values: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    previous: np.ndarray,
    digests: np.ndarray,
    threshold: float,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    n = len(starts)
    twins, groups, similarity = np.arange(n), np.arange(n), np.ones(n)
    # Sorted shingle sets are made when first needed. Pages never written cost no memory.
    sets, sizes = np.empty(len(values), np.uint64), np.zeros(n, np.int64)
    visited = np.full(n, -1)
    # Four standard deviations under what a pair on the threshold would share.
    fewest = N_HASHES * threshold - 4 * np.sqrt(N_HASHES * threshold * (1 - threshold))
    for t in range(n):
        best = 0.0
        for band in range(len(previous)):
            neighbour = t
            for _ in range(BUCKET_DEPTH):
                neighbour = previous[band, neighbour]
                if neighbour < 0:
                    break
                for other in (twins[neighbour], neighbour):
                    if visited[other] == t:
                        continue
                    visited[other] = t
                    is_kept = twins[other] == other
                    if not is_kept and _root(groups, other) == _root(groups, t):
                        continue
                    agreeing = 0
                    for j in range(N_HASHES):
                        agreeing += digests[t, j] == digests[other, j]
                    if agreeing < fewest:
                        continue
                    for side in (t, other):
                        if sizes[side] == 0:
                            distinct = np.unique(shingles(values[starts[side] : ends[side]]))
                            sizes[side] = len(distinct)
                            for j, key in enumerate(distinct):
                                sets[starts[side] + j] = key
                    shared = count_shared(
                        sets[starts[t] : starts[t] + sizes[t]],
                        sets[starts[other] : starts[other] + sizes[other]],
                    )
                    jaccard = shared / (sizes[t] + sizes[other] - shared)
                    if jaccard >= threshold:
                        a, b = _root(groups, t), _root(groups, other)
                        groups[max(a, b)] = min(a, b)
                        if is_kept and jaccard > best:
                            twins[t], similarity[t], best = other, jaccard, jaccard
    for t in range(n):
        groups[t] = _root(groups, t)
    return twins, groups, similarity


def link_similar(
    values: np.ndarray, offsets: np.ndarray, texts: np.ndarray, threshold: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each of `texts`' twin, group and similarity to its twin; twins and groups index `texts`.

    A twin is an earlier text that is kept, or the text itself. Groups follow chains of similar
    pairs, but twins do not: no text stands in for one that is under the threshold.
    """
    rows = max(
        (r for r in range(1, 17) if (1 - threshold**r) ** (N_HASHES // r) <= MISS_RATE), default=1
    )
    factors = np.random.default_rng(0).integers(2**32, size=N_HASHES, dtype=np.uint32) | 1
    bands, digests = _sketch(values, offsets, texts, factors, rows)
    previous = np.stack([_previous_in_bucket(number_keys(band)[0]) for band in bands])
    return _link(values, offsets[texts], offsets[texts + 1], previous, digests, threshold)
