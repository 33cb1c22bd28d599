"""A vocabulary as it was learnt: it can be stored, and applied to other texts."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from scipy import sparse

from topicgrid.core.batches import word_batches
from topicgrid.core.storage import check_version, read_json, write_json
from topicgrid.corpus.words import Words
from topicgrid.vocabulary.compounds import rewrite
from topicgrid.vocabulary.counts import TokenCounts
from topicgrid.vocabulary.diagnostics import Trail
from topicgrid.vocabulary.filters import RowFilter
from topicgrid.vocabulary.ngrams import count_ngrams
from topicgrid.vocabulary.settings import VocabularySettings
from topicgrid.vocabulary.stream import Stream, mark_words

FORMAT_VERSION = 1


class Applied(NamedTuple):
    """Counts; and for each document the step that emptied it and its share of unknown words."""

    counts: TokenCounts
    emptied_by: np.ndarray
    share_unknown: np.ndarray


@dataclass(frozen=True)
class Vocabulary:
    """tokens: what the filters on whole tokens left, in alphabetical order.

    is_kept: which of those also outlast the row filters. They are the models' columns.
    """

    settings: VocabularySettings
    stop_words: dict[str, list[str]]
    phrases: pd.DataFrame
    tokens: pd.DataFrame
    row_filters: list[RowFilter]
    is_kept: np.ndarray

    def apply(self, words: Words, languages: np.ndarray) -> Applied:
        """Count other documents as the training documents were counted. Nothing is learnt."""
        counts, emptied_by, unknown = zip(
            *(
                self._apply(words.take(rows).without_unused(), languages[rows])
                for rows in word_batches(words.offsets)
            )
        )
        matrix = sparse.vstack([part.matrix for part in counts], "csr")
        joined = TokenCounts(matrix, counts[0].tokens)
        return Applied(joined, np.concatenate(emptied_by), np.concatenate(unknown))

    def _apply(self, words: Words, languages: np.ndarray) -> Applied:
        stream = rewrite(mark_words(words, languages, self.settings, self.stop_words), self.phrases)
        trail = start_trail(stream, self.settings)
        trail.advance("unknown words", trail.counts.align(self.tokens))
        for row_filter in self.row_filters:
            trail.advance(row_filter.step, row_filter.apply(trail.counts))
        trail.advance("unknown words", trail.counts.keep_tokens(self.is_kept))

        is_known = pd.Series(stream.words.lexicon, dtype="str").isin(
            self.tokens["token"][self.is_kept]
        )
        known, total = stream.count_words(is_known.to_numpy()), stream.count_words()
        unknown = 1 - np.divide(known, total, out=np.full(len(total), np.nan), where=total > 0)
        return Applied(trail.counts, trail.emptied_by, unknown)

    def save(self, path: str | Path) -> None:
        """As one JSON file that needs none of the lists and files that it was built from."""
        content = {
            "format_version": FORMAT_VERSION,
            "settings": self.settings.model_dump(),
            "stop_words": self.stop_words,
            "phrases": self.phrases.to_dict("list"),
            "tokens": self.tokens.assign(is_kept=self.is_kept).to_dict("list"),
            "row_filters": [
                {key: np.asarray(value).tolist() for key, value in vars(row_filter).items()}
                for row_filter in self.row_filters
            ],
        }
        write_json(content, path)

    @classmethod
    def load(cls, path: str | Path) -> Self:
        """Read what `save` wrote."""
        content = read_json(path)
        check_version(content, FORMAT_VERSION, path)
        tokens = pd.DataFrame(content["tokens"])
        return cls(
            VocabularySettings.check(content["settings"]),
            content["stop_words"],
            pd.DataFrame(content["phrases"]),
            tokens[["token", "ngram"]],
            [_row_filter(**stored) for stored in content["row_filters"]],
            tokens["is_kept"].to_numpy(),
        )


def _row_filter(weights: list[float], thresholds: list[float] | None, **rest: Any) -> RowFilter:
    by_size = None if thresholds is None else np.array(thresholds)
    return RowFilter(weights=np.array(weights), thresholds=by_size, **rest)


def start_trail(stream: Stream, settings: VocabularySettings) -> Trail:
    """Count a stream, and empty the documents under `min_tokens`."""
    trail = Trail(count_ngrams(stream, settings))
    if settings.min_tokens > 1:
        is_long = stream.count_words() >= settings.min_tokens
        trail.record("min_tokens", trail.counts.keep_rows(trail.counts.by_row(is_long)))
    return trail
