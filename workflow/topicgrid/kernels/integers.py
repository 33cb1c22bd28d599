"""Numbering, counting and gathering in the arrays of ids that the text stages share."""

import numpy as np

from topicgrid.compiling import inlined, kernel


@inlined
def mix(key: np.uint64) -> np.uint64:
    """Spread a key's bits evenly (the SplitMix64 finaliser). It is one to one."""
    key = (key ^ (key >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    key = (key ^ (key >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return key ^ (key >> np.uint64(31))


@inlined
def _find_slot(slots: np.ndarray, seen: np.ndarray, key: np.uint64) -> int:
    mask = len(slots) - 1
    slot = np.int64(mix(key) >> np.uint64(1)) & mask
    while slots[slot] >= 0 and seen[slots[slot]] != key:
        slot = (slot + 1) & mask
    return int(slot)


@kernel
def _number_until_full(
    keys: np.ndarray, ids: np.ndarray, first: np.ndarray, seen: np.ndarray, start: int, n: int
) -> tuple[int, int]:
    slots = np.full(2 * len(seen), -1, np.int32)
    for known in range(n):
        slots[_find_slot(slots, seen, seen[known])] = known
    for i in range(start, len(keys)):
        slot = _find_slot(slots, seen, keys[i])
        if slots[slot] < 0:
            if n == len(seen):
                return i, n
            slots[slot], seen[n], first[n] = n, keys[i], i
            n += 1
        ids[i] = slots[slot]
    return len(keys), n


def number_keys(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Number 64-bit keys by first appearance: each key's number, and each number's first index."""
    ids = np.empty(len(keys), np.int32)
    first, seen = np.empty(0, np.int64), np.empty(0, np.uint64)
    done = n = 0
    while done < len(keys):
        # The table starts small enough to stay in the processor's cache.
        more = 3 * n or 1 << min(17, len(keys).bit_length())
        first = np.concatenate([first, np.empty(more, np.int64)])
        seen = np.concatenate([seen, np.empty(more, np.uint64)])
        done, n = _number_until_full(keys.view(np.uint64), ids, first, seen, done, n)
    return ids, first[:n]


@kernel
def take_runs(values: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """values[starts[0]:ends[0]], values[starts[1]:ends[1]], … joined, without an index array."""
    taken = np.empty((ends - starts).sum(), values.dtype)
    n = 0
    for run in range(len(starts)):
        for value in values[starts[run] : ends[run]]:
            taken[n] = value
            n += 1
    return taken


@kernel
def count_ids(ids: np.ndarray, n: int) -> np.ndarray:
    """Like bincount, but negative ids are skipped and 32-bit ids are not copied."""
    counts = np.zeros(n, np.int64)
    for value in ids:
        if value >= 0:
            counts[value] += 1
    return counts
