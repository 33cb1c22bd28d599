"""From a table of texts to the study's documents."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from topicgrid.corpus.chunks import cut_texts, evenly_spaced
from topicgrid.corpus.duplicates import add_pieces_of_copies, find_copies
from topicgrid.corpus.ledger import Ledger
from topicgrid.corpus.settings import DocumentSettings, DuplicateSettings
from topicgrid.corpus.words import Words, drop_clitics
from topicgrid.errors import StudyError

_FIRST_COLUMNS = ["document_id", "text_id", "text", "n_words", "duplicate_of", "split", "language"]


class Corpus(NamedTuple):
    """The documents, their words row by row, and every member of a duplicate group."""

    documents: pd.DataFrame
    words: Words
    duplicates: pd.DataFrame


def build_documents(
    texts: pd.DataFrame,
    settings: DocumentSettings | None = None,
    duplicates: DuplicateSettings | None = None,
    ledger: Ledger | None = None,
) -> Corpus:
    """Cut texts, apply the length limits and mark copies. What is left out goes into `ledger`."""
    settings, duplicates = settings or DocumentSettings(), duplicates or DuplicateSettings()
    ledger = ledger or Ledger()
    missing = {"split": "train", "language": "en"}
    texts = texts.assign(**{name: value for name, value in missing.items() if name not in texts})
    documents, words, text_words = cut_texts(texts, settings)
    # A training text is never the copy of a test text, which must not shape what is learnt.
    text_copies = find_copies(text_words, duplicates, (texts["split"] == "test").to_numpy())
    source = np.cumsum(documents["chunk"].to_numpy() == 1) - 1

    def drop(unwanted: np.ndarray | pd.Series, stage: str, reason: object) -> pd.DataFrame:
        return ledger.drop(documents, unwanted, stage, reason, unit="document")

    if settings.max_chunks:
        spare = ~evenly_spaced(documents, settings.max_chunks)
        documents = drop(spare, "max_chunks", f"beyond {settings.max_chunks} chunks of its text")
    longest = documents["n_words"].max()
    documents = drop(
        documents["n_words"] < max(settings.min_words, 1),
        "length",
        f"fewer than {settings.min_words} words" if settings.min_words > 1 else "no words",
    )
    if documents.empty:
        raise StudyError(
            f"documents.min_words: no document has {max(settings.min_words, 1)} words or more. "
            f"The longest has {longest}."
        )

    words = words.take(documents.index.to_numpy())
    if len(words) == len(texts) == len(source) and settings.unit != "pool":
        copies = text_copies
    else:
        copies = find_copies(words, duplicates, (documents["split"] == "test").to_numpy())
        copies = add_pieces_of_copies(copies, words, source[documents.index], text_copies)
    marks = copies.table(documents["document_id"])
    groups = pd.concat(
        [text_copies.table(texts["text_id"]).assign(level="text"), marks.assign(level="document")]
    ).dropna(subset="group")
    documents = documents.reset_index(drop=True).assign(duplicate_of=marks["duplicate_of"])
    if duplicates.drop:
        documents = drop(copies.is_copy, "duplicates", "copy of " + documents["duplicate_of"])
        words = words.take(~copies.is_copy)
    documents = documents[list(dict.fromkeys([*_FIRST_COLUMNS, *documents]))]
    return Corpus(
        documents.reset_index(drop=True),
        drop_clitics(words, documents["language"].to_numpy()),
        groups.reset_index(drop=True),
    )
