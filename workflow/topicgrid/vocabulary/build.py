"""Learning a vocabulary from a study's documents."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from topicgrid.corpus.split import document_roles
from topicgrid.corpus.words import Words
from topicgrid.errors import StudyError
from topicgrid.vocabulary.compounds import rewrite
from topicgrid.vocabulary.counts import TokenCounts
from topicgrid.vocabulary.diagnostics import Trail, tf_idf_curve
from topicgrid.vocabulary.filters import RowFilter, filter_tokens, learn_quantile, learn_threshold
from topicgrid.vocabulary.learnt import Vocabulary, start_trail
from topicgrid.vocabulary.phrases import choose_phrases
from topicgrid.vocabulary.settings import QuantileSettings, VocabularySettings
from topicgrid.vocabulary.stop_words import gather_stop_words, typed_stop_words
from topicgrid.vocabulary.stream import mark_words


@dataclass(frozen=True)
class BuiltVocabulary:
    """counts: the documents that are not copies and keep a token, the training side first.

    all_rows: as `rows`, for counts that also have the emptied documents. `counted_row` is a
    document's row in these counts, or −1.
    rows: `document_id`, `document` (its place in the documents table), `row` (in `counts`; a
    copy has its twin's) and `role` (train, test or copy), for each document that has a row.
    unfiltered: the same tokens in all training documents, before any row was filtered.
    tables: what the steps did, by name. They describe the training side.
    """

    vocabulary: Vocabulary
    counts: TokenCounts
    unfiltered: sparse.csr_matrix
    rows: pd.DataFrame
    dropped: pd.DataFrame
    tables: dict[str, pd.DataFrame]
    all_rows: pd.DataFrame

    @property
    def n_training(self) -> int:
        """The first rows of `counts`, which are fitted."""
        return int((self.rows["role"] == "train").sum())

    @property
    def document_ids(self) -> pd.Series:
        """The id of each row of `counts`."""
        return self.rows[self.rows["role"] != "copy"].sort_values("row")["document_id"]


def build_vocabulary(
    documents: pd.DataFrame, words: Words, settings: VocabularySettings | None = None
) -> BuiltVocabulary:
    """Learn from the training documents that are not copies, and count the test side too."""
    role = document_roles(documents)
    is_copy = role == "copy"
    train, test = np.flatnonzero(role == "train"), np.flatnonzero(role == "test")
    languages = documents["language"].to_numpy()
    vocabulary, trail, unfiltered, tables = learn_vocabulary(
        words.take(train), languages[train], settings or VocabularySettings()
    )
    counts = trail.counts.keep_tokens(vocabulary.is_kept)
    matrix, emptied_by = counts.matrix, np.full(len(documents), None)
    emptied_by[train] = trail.emptied_by
    if len(test):
        applied = vocabulary.apply(words.take(test), languages[test])
        matrix, emptied_by[test] = (
            sparse.vstack([matrix, applied.counts.matrix]),
            applied.emptied_by,
        )
    has_tokens = np.diff(matrix.indptr) > 0
    matrix = matrix[has_tokens]
    matrix.sort_indices()

    ids = documents["document_id"].reset_index(drop=True)
    row = np.full(len(documents), -1)
    row[np.concatenate([train, test])[has_tokens]] = np.arange(matrix.shape[0])
    twins = pd.Index(ids).get_indexer(documents["duplicate_of"][is_copy]) if is_copy.any() else []
    row[is_copy], emptied_by[is_copy] = row[twins], emptied_by[twins]
    rows = pd.DataFrame({"document_id": ids, "document": ids.index, "row": row, "role": role})
    place = np.empty(len(documents), int)
    place[np.concatenate([train, test])] = np.arange(len(has_tokens))
    place[is_copy] = place[twins]
    dropped = pd.DataFrame({"id": ids[row < 0], "stage": emptied_by[row < 0]}, dtype="str")
    dropped["reason"] = np.where(
        dropped["stage"] == "min_tokens", "too few words besides stop words", "no token is left"
    )
    return BuiltVocabulary(
        vocabulary,
        TokenCounts(matrix, counts.tokens),
        unfiltered,
        rows[row >= 0],
        dropped,
        tables,
        rows.assign(row=place, counted_row=row),
    )


def learn_vocabulary(
    words: Words, languages: np.ndarray, settings: VocabularySettings
) -> tuple[Vocabulary, Trail, sparse.csr_matrix, dict[str, pd.DataFrame]]:
    """Stop words, phrases and filters, in that order."""
    usual = max(2, min(5, len(words) // 100), len(words) // 20_000)
    settings = settings.model_copy(update={"min_documents": settings.min_documents or usual})
    stop_words = gather_stop_words(settings, words, set(languages))
    stream = mark_words(words, languages, settings, stop_words)
    phrases, collocations = choose_phrases(
        stream, settings.phrases, set(languages), typed_stop_words(settings)[1]
    )
    stream = rewrite(stream, phrases)
    trail = start_trail(stream, settings)
    if not len(trail.tokens):
        raise StudyError(f"stop_words: none of the {len(words.ids):,} words is left to count.")
    _require_tokens(trail, settings.min_tokens)
    for key, value, counts in filter_tokens(trail.counts, settings):
        trail.record(key, counts)
        _require_tokens(trail, value)

    trail.counts = trail.counts.keep_tokens(trail.counts.tokens["token"].argsort().to_numpy())
    tokens, curve = trail.counts.tokens.reset_index(drop=True), tf_idf_curve(trail.counts)
    row_filters: list[RowFilter] = []

    def run(row_filter: RowFilter, value: float) -> None:
        row_filters.append(row_filter)
        trail.record(row_filter.step, row_filter.apply(trail.counts))
        _require_tokens(trail, value)

    if settings.min_tf_idf is not None:
        run(learn_threshold(trail.counts, "min_tf_idf", settings.min_tf_idf), settings.min_tf_idf)
    rules = {f"quantiles.{i}": rule for i, rule in enumerate(settings.quantiles, 1)}
    if settings.tf_idf_quantile is not None:
        rules = {"tf_idf_quantile": QuantileSettings(quantile=settings.tf_idf_quantile), **rules}
    for step, rule in rules.items():
        run(learn_quantile(trail.counts, step, rule), rule.quantile)

    is_kept = trail.counts.n_documents > 0
    tables = {
        "tokens": trail.token_table,
        "diagnostics": trail.diagnostics,
        "diagnostics_by_ngram": trail.by_ngram,
        "collocations": collocations,
        "removed_words": stream.removed_words(),
        "tf_idf_curve": curve,
    }
    vocabulary = Vocabulary(settings, stop_words, phrases, tokens, row_filters, is_kept)
    return vocabulary, trail, trail.first.matrix[:, trail.counts.tokens.index[is_kept]], tables


def _require_tokens(trail: Trail, value: float) -> None:
    if not trail.counts.matrix.nnz:
        last = trail.diagnostics.iloc[-1]
        raise StudyError(
            f"{last.step}: {value} leaves nothing of the {last.removed_types:,} distinct tokens "
            f"and {last.removed_occurrences:,} occurrences in {last.removed_documents:,} "
            "documents. Loosen this filter."
        )
