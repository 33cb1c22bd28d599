"""From a table of texts to the study's documents."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from topicgrid.corpus.chunks import cut_texts, evenly_spaced
from topicgrid.corpus.duplicates import Copies, add_pieces_of_copies, find_copies
from topicgrid.corpus.ledger import Ledger
from topicgrid.corpus.pools import join_pools
from topicgrid.corpus.settings import DocumentSettings, DuplicateSettings
from topicgrid.corpus.words import Words, drop_clitics
from topicgrid.errors import StudyError

_FIRST_COLUMNS = ["document_id", "text_id", "text", "n_words", "duplicate_of", "split", "language"]


class Corpus(NamedTuple):
    """The documents, their words row by row, every member of a duplicate group, and the
    `document_id` that each `text_id` went into."""

    documents: pd.DataFrame
    words: Words
    duplicates: pd.DataFrame
    members: pd.DataFrame


def build_documents(
    texts: pd.DataFrame,
    settings: DocumentSettings | None = None,
    duplicates: DuplicateSettings | None = None,
    ledger: Ledger | None = None,
) -> Corpus:
    """Cut or pool texts, apply the length limits and mark copies. `ledger` gets what is lost."""
    settings, duplicates = settings or DocumentSettings(), duplicates or DuplicateSettings()
    ledger = ledger or Ledger()
    missing = {"split": "train", "language": "en"}
    texts = texts.assign(**{name: value for name, value in missing.items() if name not in texts})

    def copies_among(table: pd.DataFrame, words: Words, is_piece: Any = False) -> Copies:
        # A training text is never the copy of a test text, which must not shape what is learnt.
        return find_copies(words, duplicates, (table["split"] == "test").to_numpy(), is_piece)

    documents, words, text_words = cut_texts(texts, settings)
    text_copies = copies_among(texts, text_words)
    text_marks, members = text_copies.table(texts["text_id"]), documents[["text_id", "document_id"]]
    source = np.cumsum(documents["chunk"].to_numpy() == 1) - 1
    if settings.unit == "pool":
        is_copy = text_copies.is_copy
        if duplicates.drop:
            texts = ledger.drop(
                texts, is_copy, "duplicates", "copy of " + text_marks["duplicate_of"]
            )
            words, is_copy = words.take(~is_copy), is_copy[~is_copy]
        documents, words, members = join_pools(
            texts, words, settings.pool_by, settings.pool_order, is_copy
        )
    documents = _limit_lengths(documents, settings, ledger)
    words = words.take(documents.index.to_numpy())

    if settings.unit == "pool":
        copies = copies_among(documents, words)
    elif len(words) == len(texts) == len(source):  # The documents are the texts.
        copies = text_copies
    else:
        is_piece = (np.bincount(source) > 1)[source[documents.index]]
        copies = copies_among(documents, words, is_piece)
        copies = add_pieces_of_copies(copies, words, source[documents.index], text_copies)
    marks = copies.table(documents["document_id"])
    groups = pd.concat([text_marks.assign(level="text"), marks.assign(level="document")])
    documents = documents.reset_index(drop=True).assign(duplicate_of=marks["duplicate_of"])
    if duplicates.drop:
        reason = "copy of " + documents["duplicate_of"]
        documents = ledger.drop(documents, copies.is_copy, "duplicates", reason, "document")
        words = words.take(~copies.is_copy)
    return Corpus(
        documents[list(dict.fromkeys([*_FIRST_COLUMNS, *documents]))].reset_index(drop=True),
        drop_clitics(words, documents["language"].to_numpy()),
        groups.dropna(subset="group").reset_index(drop=True),
        members,
    )


def _limit_lengths(
    documents: pd.DataFrame, settings: DocumentSettings, ledger: Ledger
) -> pd.DataFrame:
    if settings.max_chunks and settings.unit != "pool":
        spare = ~evenly_spaced(documents, settings.max_chunks)
        reason = f"not among the {settings.max_chunks} chunks kept of its text"
        documents = ledger.drop(documents, spare, "max_chunks", reason, "document")
    fewest, longest = max(settings.min_words, 1), documents["n_words"].max()
    if longest < fewest:
        raise StudyError(
            f"documents.min_words: no document has {fewest} words. The longest has {longest}."
        )
    reason = f"fewer than {fewest} words" if fewest > 1 else "no words"
    return ledger.drop(documents, documents["n_words"] < fewest, "length", reason, "document")
