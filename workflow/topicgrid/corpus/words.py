"""Documents as arrays of word numbers: what all vocabularies are built from."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from pathlib import Path
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from topicgrid.core.arrays import as_strings, offsets_of
from topicgrid.core.batches import word_batches
from topicgrid.kernels.integers import count_ids, take_runs

# Bits of `Words.flags`.
AFTER_BREAK = 1  # Punctuation or the end of a paragraph comes before the word.
IN_LINK = 2

ELISIONS = {
    "fr": re.compile(r"^(?:[cdjlmnst]|qu|jusqu|lorsqu|puisqu|quoiqu|quelqu|presqu)'(?=\w)"),
    "it": re.compile(
        r"^(?:[cdlmnstv]|un|gl|all|dall|dell|nell|sull|coll|agl|degl|quell|quest|nessun|anch"
        r"|com|dov|cos|senz|tutt|ciascun|qualcun)'(?=\w)"
    ),
}
_WORDS_PER_ROW_GROUP = 20_000_000


@dataclass(frozen=True)
class Words:
    """Every word position of D documents, N in all.

    lexicon: the distinct words. ids, flags: (N,), each position's word and what precedes it.
    offsets: (D + 1,), document d is ids[offsets[d]:offsets[d + 1]].
    """

    lexicon: list[str]
    ids: np.ndarray
    flags: np.ndarray
    offsets: np.ndarray

    @classmethod
    def join(cls, parts: Iterable[Self]) -> Self:
        """The documents of one part after another's. Words are numbered as they first come."""
        numbers: dict[str, int] = {}
        ids, flags, lengths = bytearray(), bytearray(), []  # These grow without a second copy.
        for part in parts:
            new = [numbers.setdefault(word, len(numbers)) for word in part.lexicon]
            ids += np.array(new, np.int32)[part.ids].data
            flags += part.flags.data
            lengths.append(part.lengths)
        positions = np.frombuffer(ids, np.int32), np.frombuffer(flags, np.uint8)
        return cls(list(numbers), *positions, offsets_of(np.concatenate(lengths)))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, document: int) -> list[str]:
        start, end = self.offsets[document], self.offsets[document + 1]
        return [self.lexicon[word] for word in self.ids[start:end]]

    @property
    def lengths(self) -> np.ndarray:
        """The number of words in each document."""
        return np.diff(self.offsets)

    def take(self, documents: np.ndarray | slice) -> Self:
        """Some documents, by index, mask or slice."""
        chosen = np.arange(len(self))[documents]
        if np.array_equal(chosen, np.arange(len(self))):
            return self
        starts, ends = self.offsets[chosen], self.offsets[chosen + 1]
        return replace(
            self,
            ids=take_runs(self.ids, starts, ends),
            flags=take_runs(self.flags, starts, ends),
            offsets=offsets_of(ends - starts),
        )

    def without_unused(self) -> Self:
        """The same documents, with only their own words in the lexicon."""
        is_used = count_ids(self.ids, len(self.lexicon)) > 0
        numbers = (np.cumsum(is_used) - 1).astype(np.int32)
        return replace(self, lexicon=list(compress(self.lexicon, is_used)), ids=numbers[self.ids])

    def respell(
        self, change: Callable[[list[str]], list[str]], positions: np.ndarray | None = None
    ) -> Self:
        """Apply `change` to the lexicon, at all positions or a mask of them. Equal words merge."""
        changed = change(self.lexicon)
        if changed == self.lexicon:
            return self
        numbers = {} if positions is None else {word: i for i, word in enumerate(self.lexicon)}
        new = np.array([numbers.setdefault(word, len(numbers)) for word in changed], np.int32)
        ids = new[self.ids] if positions is None else np.where(positions, new[self.ids], self.ids)
        return replace(self, lexicon=list(numbers), ids=ids)

    def sum_by_document(self, values: np.ndarray) -> np.ndarray:
        """Each document's total of a whole number given for each position."""
        runs = (self.offsets[rows.start : rows.stop + 1] for rows in word_batches(self.offsets))
        return np.concatenate(
            [np.diff(offsets_of(values[run[0] : run[-1]])[run - run[0]]) for run in runs]
        )

    def positions_of(self, documents: np.ndarray) -> np.ndarray | None:
        """A mask of documents as a mask of positions, or None if it holds them all."""
        return None if documents.all() else np.repeat(documents, self.lengths)


def drop_clitics(words: Words, languages: Sequence[str] | np.ndarray | None = None) -> Words:
    """Drop a final 's everywhere, and elided prefixes (l', dell') in French and Italian texts."""
    words = words.respell(lambda lexicon: [word.removesuffix("'s") for word in lexicon])
    for language, prefix in ELISIONS.items():
        documents = np.asarray(languages) == language
        if documents.any():

            def unelide(lexicon: list[str], prefix: re.Pattern[str] = prefix) -> list[str]:
                return [prefix.sub("", word) if "'" in word else word for word in lexicon]

            words = words.respell(unelide, words.positions_of(documents))
    return words


def write_words(words: Words, document_ids: Sequence[str], path: str | Path) -> None:
    """One row a document: `document_id`, `words`, and for each word `after_break`."""
    offsets = pa.array(words.offsets)
    spelt = pa.DictionaryArray.from_arrays(words.ids, as_strings(words.lexicon), safe=False)
    breaks = pa.array((words.flags & AFTER_BREAK).view(bool))
    table = pa.table(
        {
            "document_id": as_strings(document_ids),
            "words": pa.LargeListArray.from_arrays(offsets, spelt),
            "after_break": pa.LargeListArray.from_arrays(offsets, breaks),
        }
    )
    rows = len(words) * _WORDS_PER_ROW_GROUP // max(len(words.ids), 1)
    pq.write_table(
        table,
        path,
        row_group_size=max(1, min(rows, len(words))),
        dictionary_pagesize_limit=2**31 - 1,
        write_statistics=False,
    )


def read_words(path: str | Path) -> Words:
    """Read what `write_words` wrote. Rows are in the order of the documents table."""
    file = pq.ParquetFile(path)
    return Words.join(_read_group(file, group) for group in range(file.num_row_groups))


def _read_group(file: pq.ParquetFile, group: int) -> Words:
    table = file.read_row_group(group, ["words", "after_break"])
    spelt = pc.list_flatten(table["words"]).unify_dictionaries().combine_chunks()
    return Words(
        lexicon=spelt.dictionary.to_pylist(),
        ids=spelt.indices.to_numpy(),
        flags=pc.list_flatten(table["after_break"]).to_numpy().astype(np.uint8),
        offsets=offsets_of(pc.list_value_length(table["words"]).to_numpy()),
    )
