"""Word positions, each marked as a token, a stop word or neither."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from topicgrid.core.arrays import as_strings, ranks_within
from topicgrid.corpus.words import AFTER_BREAK, Words
from topicgrid.kernels.integers import count_ids
from topicgrid.vocabulary.mixed_languages import second_languages
from topicgrid.vocabulary.settings import VocabularySettings
from topicgrid.vocabulary.stems import reduce_words
from topicgrid.vocabulary.stop_words import EVERY_LANGUAGE, as_words

# A position's role. Those after TOKEN are named by the step that removes the word.
TOKEN, STOP_WORD, NOT_LETTERS, TOO_SHORT, DELETED = range(5)
STEPS = {
    STOP_WORD: "stop_words",
    NOT_LETTERS: "digits_and_symbols",
    TOO_SHORT: "min_nchar",
    DELETED: "deletion_files",
}
# By the setting `digits`, the words that count as numbers.
_NUMBERS = {False: r"\pN", None: r"^\pN\PL*\pL{0,3}$", True: r"^\pN+[.,]\pN"}


@dataclass(frozen=True)
class Stream:
    """words: as they are counted, so perhaps stemmed or joined into compounds.

    written: (N,) ids before stemming, in the same lexicon. roles: (N,).
    continues: (N,) whether a word may be joined to the one before.
    sizes: for each entry of the lexicon, the number of words in it.
    """

    words: Words
    written: np.ndarray
    roles: np.ndarray
    continues: np.ndarray
    sizes: np.ndarray

    def tokens_or(self, stop_words: list[str]) -> np.ndarray:
        """A mask of the positions that hold a token or one of `stop_words`, which may be `all`."""
        allowed = self.roles == TOKEN
        if stop_words == ["all"]:
            allowed |= self.roles == STOP_WORD
        elif stop_words:
            listed = _is_in(as_strings(self.words.lexicon), sorted(as_words(stop_words)))
            allowed |= listed[self.words.ids]
        return allowed

    def count_words(self, entries: np.ndarray | bool = True) -> np.ndarray:
        """Each document's words in tokens, perhaps only those of a mask of the lexicon."""
        sizes = (self.sizes * entries)[self.words.ids]
        return self.words.sum_by_document(sizes * (self.roles == TOKEN))

    def removed_words(self) -> pd.DataFrame:
        """`token`, `count`, `removed_by` for the words that are not tokens."""
        lexicon = pd.Series(self.words.lexicon, dtype="str")
        cells = self.words.ids * np.int32(len(STEPS) + 1) + self.roles
        counts = count_ids(cells, len(lexicon) * (len(STEPS) + 1)).reshape(-1, len(STEPS) + 1)
        table = pd.concat(
            pd.DataFrame({"token": lexicon, "count": counts[:, role], "removed_by": step})
            for role, step in STEPS.items()
        )
        return table[table["count"] > 0].sort_values(["count", "token"], ascending=[False, True])


def mark_words(
    words: Words,
    languages: np.ndarray,
    settings: VocabularySettings,
    stop_words: dict[str, list[str]],
) -> Stream:
    """Apply the token rules. `languages` has one code a document."""
    lexicon = as_strings(words.lexicon)
    is_kept = _is_in(lexicon, sorted(as_words(settings.keep_words)))
    is_word = _matches(lexicon, r"\pL") & ~_matches(lexicon, _NUMBERS[settings.digits])
    is_word &= settings.abbreviations | ~_matches(lexicon, r"\.")
    is_long = pc.utf8_length(lexicon).to_numpy() >= settings.min_nchar
    by_word = np.select(
        [
            _is_in(lexicon, stop_words[EVERY_LANGUAGE]),
            ~(is_word | is_kept),
            ~(is_long | is_kept | _matches(lexicon, r"\p{Han}")),
        ],
        [STOP_WORD, NOT_LETTERS, TOO_SHORT],
        TOKEN,
    ).astype(np.uint8)

    roles, counted = _roles(words, languages, by_word, stop_words), words
    if settings.normalize != "none":
        for language in sorted(set(languages)):
            positions = words.positions_of(languages == language)
            tokens = roles == TOKEN if positions is None else positions & (roles == TOKEN)
            reduce = partial(reduce_words, method=settings.normalize, language=language)
            counted = counted.respell(reduce, tokens)

    if settings.cross_punctuation:
        continues = np.ones(len(roles), bool)
    else:
        continues = words.flags & AFTER_BREAK == 0
    continues[words.offsets[words.offsets < len(roles)]] = False
    return Stream(counted, words.ids, roles, continues, np.ones(len(counted.lexicon), np.int16))


def _roles(
    words: Words, languages: np.ndarray, by_word: np.ndarray, stop_words: dict[str, list[str]]
) -> np.ndarray:
    """(N,) `by_word`, with the stop words of each document's language, and of a second in it."""
    names = [name for name in stop_words if name != EVERY_LANGUAGE]
    if not names:
        return by_word[words.ids]
    lexicon = as_strings(words.lexicon)
    listed = np.column_stack([_is_in(lexicon, stop_words[name]) for name in names])
    own = pd.Index(names).get_indexer(languages)
    second = second_languages(words, own, listed)
    listed = np.column_stack([listed, np.zeros(len(listed), bool)])  # For -1, no language.
    commonest = np.bincount(own % listed.shape[1], minlength=1).argmax()
    roles = np.where(listed[:, commonest], np.uint8(STOP_WORD), by_word)[words.ids]
    others = np.flatnonzero((own % listed.shape[1] != commonest) | (second >= 0))
    lengths = words.lengths[others]
    positions = np.repeat(words.offsets[others], lengths) + ranks_within(lengths)
    ids = words.ids[positions]
    is_stop = np.any(
        [listed[ids, np.repeat(x[others].astype(np.int8), lengths)] for x in (own, second)], axis=0
    )
    roles[positions] = np.where(is_stop, np.uint8(STOP_WORD), by_word[ids])
    return roles


def _matches(lexicon: pa.Array, pattern: str) -> np.ndarray:
    return pc.match_substring_regex(lexicon, pattern).to_numpy(zero_copy_only=False)


def _is_in(lexicon: pa.Array, listed: list[str]) -> np.ndarray:
    return pc.is_in(lexicon, as_strings(listed)).to_numpy(zero_copy_only=False)
