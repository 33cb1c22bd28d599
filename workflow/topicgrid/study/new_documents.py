"""New texts through a stored model's own cleaning, phrases, vocabulary and spline knots."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from topicgrid.corpus.columns import stored_name
from topicgrid.corpus.documents import build_documents
from topicgrid.corpus.ledger import Ledger
from topicgrid.corpus.preparation import prepare_texts
from topicgrid.corpus.settings import (
    CleaningSettings,
    DocumentSettings,
    DuplicateSettings,
    LanguageSettings,
)
from topicgrid.models.design import Design
from topicgrid.models.starts import infer_theta
from topicgrid.models.storage import load_fit
from topicgrid.storage import PREPARATION_VERSION, check_version, read_json
from topicgrid.vocabulary.learnt import Vocabulary


class Inferred(NamedTuple):
    """documents: the new documents with `share_unknown`, `used_covariates` and `topic_1` …; the
    topics are missing where no word is known. dropped: what never became a document."""

    documents: pd.DataFrame
    dropped: pd.DataFrame


def apply_model(
    folder: str | Path,
    texts: pd.DataFrame | Sequence[str],
    threads: int = 1,
    ledger: Ledger | None = None,
) -> Inferred:
    """θ for strings, or for a table with `text` and perhaps `text_id` and covariates.

    `folder` is a model's, such as `results/models/words/stm/k20`, and may have been moved. A
    document whose covariates are absent, blank or of a new level is inferred without them.
    """
    folder, ledger = Path(folder), ledger or Ledger()
    fit, tokens, _, extra = load_fit(folder)
    vocabulary = Vocabulary.load(folder / "vocabulary.json")
    stored = read_json(folder / "preparation.json")
    check_version(stored, PREPARATION_VERSION, folder / "preparation.json")

    table = (
        texts.reset_index(drop=True)
        if isinstance(texts, pd.DataFrame)
        else pd.DataFrame({"text": texts})
    )
    table = table.rename(columns=lambda c: c if c in ("text", "text_id") else stored_name(c))
    if "text_id" not in table:
        table = table.assign(text_id=(table.index + 1).astype("str"))
    languages = LanguageSettings.check(stored["languages"] | {"default": stored["main_language"]})
    if languages.column and stored_name(languages.column) not in table:
        languages.column = None
    prepared = prepare_texts(
        table,
        CleaningSettings.check(stored["cleaning"]),
        languages,
        known_words=[*stored["rejoined_words"], *tokens],
        ledger=ledger,
    )
    documents, words, *_ = build_documents(
        prepared.texts,
        DocumentSettings.check(stored["documents"]),
        DuplicateSettings.check(stored["duplicates"] | {"drop": False}),
        ledger,
    )
    counts, _, share_unknown = vocabulary.apply(words, documents["language"].to_numpy())

    matrix, used_covariates = None, np.zeros(len(documents), bool)
    if extra["design"]:
        design = Design.from_state(extra["design"])
        known = {column.casefold(): column for column in design.columns}
        names = {
            c: known[c.casefold()] for c in documents if known.get(c.casefold(), c) not in documents
        }
        matrix = design.transform(documents.rename(columns=names).reindex(columns=design.columns))
        used_covariates = np.isfinite(matrix).all(axis=1) & bool(design.columns)
    theta = infer_theta(fit, counts.matrix, matrix, threads)
    theta[counts.lengths == 0] = np.nan
    documents = documents.drop(columns="split").assign(
        share_unknown=share_unknown, used_covariates=used_covariates
    )
    shares = pd.DataFrame(theta, columns=[f"topic_{i + 1}" for i in range(len(fit.beta))])
    return Inferred(documents.join(shares), ledger.dropped)
