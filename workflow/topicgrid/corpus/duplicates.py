"""Exact and near duplicates, among texts and among the documents cut from them."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from topicgrid.compiling import kernel
from topicgrid.core.arrays import as_strings
from topicgrid.corpus.minhash import hash_texts, link_similar, shingles
from topicgrid.corpus.settings import DuplicateSettings
from topicgrid.corpus.tokenizer import tokenize
from topicgrid.corpus.words import IN_LINK, Words
from topicgrid.kernels.integers import number_keys


class Copies(NamedTuple):
    """For each row: the row that is fitted in its place (or itself), its group, their likeness."""

    twin: np.ndarray
    group: np.ndarray
    similarity: np.ndarray

    @property
    def is_copy(self) -> np.ndarray:
        """The rows that another stands in for."""
        return self.twin != np.arange(len(self.twin))

    def table(self, ids: pd.Series) -> pd.DataFrame:
        """`id`, `group` (from 1; missing if alone), `group_size`, `similarity`, `duplicate_of`."""
        ids = ids.reset_index(drop=True)
        size = np.bincount(self.group, minlength=len(ids))
        number = pd.Series(np.cumsum(size > 1)[self.group], dtype="Int64")
        alone = size[self.group] == 1
        return pd.DataFrame(
            {
                "id": ids,
                "group": number.mask(alone),
                "group_size": size[self.group],
                "similarity": np.where(alone, np.nan, self.similarity),
                "keep": ~self.is_copy,
                "duplicate_of": ids.take(self.twin).reset_index(drop=True).where(self.is_copy),
            }
        )


def find_duplicate_texts(texts: pd.DataFrame, **settings: Any) -> pd.DataFrame:
    """`Copies.table` for a table with `text_id` and `text`. Keywords are the `duplicates` keys.

    Texts of any length are compared, unless `min_words` is given.
    """
    checked = DuplicateSettings.check({"min_words": 0} | settings)
    copies = find_copies(tokenize(texts["text"]), checked)
    return copies.table(texts["text_id"])


def find_copies(
    words: Words,
    settings: DuplicateSettings,
    last: np.ndarray | None = None,
    is_piece: np.ndarray | bool = False,
) -> Copies:
    """The first of a set of copies is kept. Rows in the mask `last` come after all others.

    A piece of a longer text, such as "Thank you.", can be a copy however short it is.
    """
    rows = np.arange(len(words))
    twin, group, similarity = rows.copy(), rows.copy(), np.ones(len(rows))
    if settings.method == "none":
        return Copies(twin, group, similarity)
    values, offsets = _letters_only(words)
    order = rows if last is None else np.argsort(last, kind="stable")
    order = order[(np.diff(offsets) >= np.where(is_piece, 1, max(settings.min_words, 1)))[order]]
    kind, first = number_keys(hash_texts(values, offsets)[order])
    distinct = order[first]
    twin[order] = group[order] = distinct[kind]
    if settings.method == "near":
        twins, groups, jaccard = link_similar(values, offsets, distinct, settings.threshold)
        twin[order], group[order] = distinct[twins[kind]], distinct[groups[kind]]
        similarity[order] = jaccard[kind]
    return Copies(twin, group, similarity)


def add_pieces_of_copies(
    copies: Copies, words: Words, source: np.ndarray, text_copies: Copies
) -> Copies:
    """Mark the pieces of copied texts that were cut at other places than their twins' pieces.

    A piece is a copy if most of its shingles occur in the text's twin, and takes the piece that
    holds the most of them. What a near copy adds is fitted. `source`: each piece's text, sorted.
    """
    missed = np.flatnonzero(text_copies.is_copy[source] & ~copies.is_copy)
    if not len(missed):
        return copies
    twin, group, similarity = (array.copy() for array in copies)
    values, offsets = _letters_only(words)
    originals = text_copies.twin[source[missed]]
    for text, pieces in pd.Series(missed).groupby(originals):
        candidates = np.arange(*np.searchsorted(source, [text, text + 1]))
        nearest, jaccard = _most_overlapping(values, offsets, pieces.to_numpy().copy(), candidates)
        found, nearest = pieces.to_numpy()[nearest >= 0], nearest[nearest >= 0]
        # A twin that is itself a copy of this piece would leave neither in the fit.
        apart = ~np.isin(copies.twin[nearest], missed)
        twin[found[apart]] = copies.twin[nearest[apart]]
        similarity[found[apart]] = jaccard[jaccard > 0][apart]
    twin = twin[twin]
    moved = twin != copies.twin
    group[moved] = copies.group[twin[moved]]
    return Copies(twin, group, similarity)


@kernel
def _most_overlapping(
    values: np.ndarray, offsets: np.ndarray, pieces: np.ndarray, candidates: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    owners = {}
    sizes = np.zeros(len(candidates), np.int64)
    for c, candidate in enumerate(candidates):
        for key in np.unique(shingles(values[offsets[candidate] : offsets[candidate + 1]])):
            owners[key] = c
            sizes[c] += 1
    nearest, jaccard = np.full(len(pieces), -1), np.zeros(len(pieces))
    for p, piece in enumerate(pieces):
        keys = np.unique(shingles(values[offsets[piece] : offsets[piece + 1]]))
        shared = np.zeros(len(candidates), np.int64)
        for key in keys:
            if key in owners:
                shared[owners[key]] += 1
        if 2 * shared.sum() > len(keys) and offsets[piece + 1] > offsets[piece]:
            c = int(shared.argmax())
            nearest[p], jaccard[p] = candidates[c], shared[c] / (len(keys) + sizes[c] - shared[c])
    return nearest, jaccard


def _letters_only(words: Words) -> tuple[np.ndarray, np.ndarray]:
    """The texts as numbered words, without links, digits and punctuation, and their offsets."""
    letters = pc.replace_substring_regex(as_strings(words.lexicon), r"[^\pL\pM]+", "")
    numbers = letters.dictionary_encode().indices.to_numpy()
    keys = np.where(pc.binary_length(letters).to_numpy() > 0, numbers, -1).astype(np.int32)
    return _compact(words.ids, words.flags, words.offsets, keys)


@kernel
def _compact(
    ids: np.ndarray, flags: np.ndarray, offsets: np.ndarray, keys: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    values, bounds = np.empty(len(ids), np.int32), np.zeros(len(offsets), np.int64)
    n = 0
    for text in range(len(offsets) - 1):
        for i in range(offsets[text], offsets[text + 1]):
            if keys[ids[i]] >= 0 and not flags[i] & IN_LINK:
                values[n] = keys[ids[i]]
                n += 1
        bounds[text + 1] = n
    return values[:n], bounds
