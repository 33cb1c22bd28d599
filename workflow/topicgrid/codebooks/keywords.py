"""Where a codebook's keywords occur.

They are sought among all the words of a text, so no stop list or filter can hide one.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from topicgrid.codebooks.categories import Codebook
from topicgrid.core.arrays import as_strings
from topicgrid.corpus.tokenizer import tokenize
from topicgrid.corpus.words import AFTER_BREAK, Words, drop_clitics
from topicgrid.kernels.integers import count_ids
from topicgrid.vocabulary.stems import reduce_words


class Hits(NamedTuple):
    """Counts for each document. A word that two of a category's keywords match is one hit."""

    by_category: sparse.csr_matrix
    by_keyword: sparse.csr_matrix  # in the order of the codebook


def find_keywords(
    codebook: Codebook, words: Words, languages: np.ndarray, normalize: str = "none"
) -> Hits:
    """With `normalize` as `stem` or `lemma`, a keyword matches every form of its words.

    A phrase takes its words from shorter keywords: "social security" is no hit for "security".
    """
    keywords = [keyword for category in codebook.values() for keyword in category.keywords]
    owners = np.repeat(np.arange(len(codebook)), [len(c.keywords) for c in codebook.values()])
    found = [np.empty((3, 0), np.int64)]
    for language in sorted(set(languages)) if keywords else ():
        rows = np.flatnonzero(languages == language)
        own = words.take(rows)
        starts, which = _occurrences(own, _Lexicon(own, language, normalize), keywords)
        is_new = np.zeros(len(starts), np.int64)
        is_new[np.unique(starts * len(codebook) + owners[which], return_index=True)[1]] = 1
        found.append(
            np.array([rows[np.searchsorted(own.offsets, starts, "right") - 1], which, is_new])
        )
    documents, which, is_new = np.hstack(found)
    by_category = sparse.csr_matrix(
        (is_new, (documents, owners[which])), (len(words), len(codebook))
    )
    by_keyword = sparse.csr_matrix(
        (np.ones_like(which), (documents, which)), (len(words), len(keywords))
    )
    return Hits(by_category, by_keyword)


class _Part(NamedTuple):
    """One word of a keyword."""

    numbers: list[int]  # of the words that match it
    may_follow_break: bool  # as "forces" in "U.S. forces"


class _Lexicon:
    """The words that some documents in one language use."""

    def __init__(self, words: Words, language: str, normalize: str) -> None:
        self._language, self._normalize = language, normalize
        used = np.flatnonzero(count_ids(words.ids, len(words.lexicon))).tolist()
        self._written = sorted((words.lexicon[number], number) for number in used)
        self._by_stem: dict[str, list[int]] = {}
        for stem, number in zip(self._reduced([words.lexicon[n] for n in used]), used):
            self._by_stem.setdefault(stem, []).append(number)

    def forms(self, keywords: Sequence[str]) -> Iterator[list[_Part]]:
        """For each keyword, its words."""
        pieces = [piece for keyword in keywords for piece in keyword.split()]
        typed = tokenize(as_strings([piece.rstrip("*") for piece in pieces]), self._language)
        typed = drop_clitics(typed, np.full(len(pieces), self._language))
        numbers = iter(range(len(pieces)))
        for keyword in keywords:
            parts: list[_Part] = []
            has_mark = False
            for piece, number in zip(keyword.split(), numbers):
                has_mark |= not piece.rstrip("*").isalnum()
                stems = self._reduced(typed[number])
                parts += [_Part(self._by_stem.get(stem, []), has_mark) for stem in stems]
                if piece.endswith("*") and stems:
                    parts[-1] = _Part(self._starting_with(typed[number][-1]), has_mark)
                has_mark = not piece.rstrip("*")[-1].isalnum()
            yield parts or [_Part([], False)]

    def _starting_with(self, start: str) -> list[int]:
        first, last = (
            bisect_left(self._written, (bound,)) for bound in (start, f"{start}\U0010ffff")
        )
        return [number for _, number in self._written[first:last]]

    def _reduced(self, words: list[str]) -> list[str]:
        is_kept = self._normalize == "none"
        return words if is_kept else reduce_words(words, self._normalize, self._language)


def _occurrences(
    words: Words, lexicon: _Lexicon, keywords: Sequence[str]
) -> tuple[np.ndarray, np.ndarray]:
    """Each one's first position and keyword."""
    forms = list(lexicon.forms(keywords))
    opens = np.zeros(len(words.lexicon), bool)
    opens[[number for parts in forms for number in parts[0].numbers]] = True
    places = np.flatnonzero(opens[words.ids])
    by_word = sparse.csr_array(
        (np.ones(len(places), bool), (words.ids[places], places)), (len(opens), len(words.ids) + 1)
    )
    is_inner = np.ones(len(words.ids) + 1, bool)
    is_inner[words.offsets] = False
    continues = is_inner & np.append(words.flags & AFTER_BREAK == 0, False)
    found = []
    for first, *rest in forms:
        starts = by_word[first.numbers].indices.astype(np.int64)
        for step, (numbers, may_follow_break) in enumerate(rest, 1):
            starts = starts[(is_inner if may_follow_break else continues)[starts + step]]
            starts = starts[np.isin(words.ids[starts + step], numbers)]
        found.append(starts)
    which = np.repeat(np.arange(len(forms)), list(map(len, found)))
    starts, sizes = np.concatenate(found), np.array(list(map(len, forms)), np.int16)[which]
    longest = np.zeros(len(words.ids), np.int16)
    for step in range(sizes.max(initial=0)):
        np.maximum.at(longest, starts[sizes > step] + step, sizes[sizes > step])
    is_kept = sizes >= longest[starts]
    return starts[is_kept], which[is_kept]
