"""The random sample, which outlasts changes to the study.

Each text has a key, from its words, and a lottery number, from its key and the seed. The sample is
the documents with the lowest numbers (Ohlsson 1995). So it is a simple random sample of the corpus
as it is now, a larger one holds a smaller one, and its first few are a random sample too.
"""

from collections.abc import Iterable, Sequence
from hashlib import blake2b

import numpy as np
import pandas as pd

from topicgrid.validation.records import FORMAT_VERSION, Record


def _hash(text: str) -> bytes:
    return blake2b(" ".join(text.split()).encode(), digest_size=8).digest()


def hash_texts(texts: Iterable[str]) -> np.ndarray:
    """A number for each, whatever its spaces and line ends."""
    return np.frombuffer(b"".join(map(_hash, texts)), "<u8")


class Frame:
    """The documents that can be drawn. Equal texts are told apart by their order."""

    def __init__(self, ids: pd.Series, hashes: np.ndarray) -> None:
        self.ids = pd.Index(ids)
        self._numbers = hashes + pd.Series(hashes).groupby(hashes).cumcount().to_numpy(np.uint64)

    def keys(self, rows: np.ndarray) -> list[str]:
        """The letter keeps a spreadsheet from taking one for a number."""
        return [f"t{number:016x}" for number in self._numbers[rows].tolist()]

    def rows(self, keys: Iterable[str]) -> np.ndarray:
        """Each key's document, or −1."""
        numbers = np.array([int(key[1:], 16) for key in keys], np.uint64)
        return pd.Index(self._numbers).get_indexer(numbers)

    def lottery(self, seed: int) -> np.ndarray:
        """SplitMix64's mixing, written out so that no update of a library changes a sample."""
        x = self._numbers ^ hash_texts([f"seed {seed}"])
        x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9
        x = (x ^ x >> 27) * 0x94D049BB133111EB
        return x ^ x >> 31


def draw_sample(
    frame: Frame, n: int, seed: int, earlier: Sequence[Record] = ()
) -> tuple[pd.DataFrame, Record]:
    """The sample in the order of the lottery, and the record to keep of it.

    A document `is_newcomer` if one of the `earlier` samples would have had it, had it existed.
    """
    lottery = frame.lottery(seed)
    rows = np.argsort(lottery, kind="stable")[:n]
    sample = pd.DataFrame({"document_id": frame.ids[rows], "key": frame.keys(rows)})
    sample = sample.assign(probability=len(rows) / len(lottery), document=rows, is_newcomer=False)
    for record in earlier:
        if record["seed"] == seed:
            is_within = lottery[rows] <= int(record["last"], 16)
            sample["is_newcomer"] |= is_within & ~sample["key"].isin(list(record["ids"]))
    last = 2**64 - 1 if len(rows) == len(lottery) else int(lottery[rows[-1]])
    record = {"format_version": FORMAT_VERSION, "seed": seed, "n_documents": len(lottery)}
    return sample, record | {
        "last": f"{last:x}",
        "ids": dict(zip(sample["key"], sample["document_id"])),
    }


def dealt_to(sample: pd.DataFrame, coder: int, n_coders: int, overlap: int | None) -> pd.DataFrame:
    """The rows of the coder with this number, from 0. A larger sample moves none to another."""
    turn = np.array([int(key[1:], 16) // 1000 % n_coders for key in sample["key"]])
    return (
        sample if overlap is None else sample[(np.arange(len(sample)) < overlap) | (turn == coder)]
    )
