"""New texts through a stored model's own cleaning, phrases, vocabulary and spline knots."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from topicgrid.codebooks.categories import as_codebook
from topicgrid.codebooks.guide import Guide
from topicgrid.codebooks.keywords import find_keywords
from topicgrid.core.storage import PREPARATION_VERSION, check_version, read_json
from topicgrid.corpus.columns import stored_name
from topicgrid.corpus.documents import build_documents
from topicgrid.corpus.expressions import MissingColumn, add_columns
from topicgrid.corpus.ledger import Ledger
from topicgrid.corpus.preparation import prepare_texts
from topicgrid.corpus.settings import (
    CleaningSettings,
    DocumentSettings,
    DuplicateSettings,
    LanguageSettings,
)
from topicgrid.embeddings.encoding import embed
from topicgrid.embeddings.own_vectors import read_own_vectors
from topicgrid.embeddings.sources import Source
from topicgrid.embeddings.vectors import Embeddings
from topicgrid.errors import StudyError
from topicgrid.models.covariates import code_covariates
from topicgrid.models.inputs import Inputs
from topicgrid.models.storage import load_fit
from topicgrid.study.model_files import category_names
from topicgrid.topics.categories import with_main_category
from topicgrid.vocabulary.learnt import Vocabulary


class Inferred(NamedTuple):
    """documents: the new ones, with `share_unknown`, `used_covariates` and `topic_1` …

    Topics of counted words are missing where no word is known. dropped: what never became one.
    """

    documents: pd.DataFrame
    dropped: pd.DataFrame


def apply_model(
    folder: str | PathLike[str],
    texts: pd.DataFrame | Sequence[str],
    threads: int = 1,
    ledger: Ledger | None = None,
    vectors: str | None = None,
    id_names: Sequence[str] = (),
) -> Inferred:
    """θ for strings, or for a table with `text` and perhaps `text_id` and covariates.

    `folder` is a model's, such as `results/models/words/stm/k20`, and may have been moved. A
    document whose covariates are absent, blank or of a new level is inferred without them.
    A model that was fitted to your own vectors needs the file with these texts' `vectors`, which
    may have their ids under `id_names`.
    """
    folder, ledger = Path(folder), ledger or Ledger()
    fit, tokens, _, extra = load_fit(folder, with_theta=False)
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
    for name, expression in stored.get("columns", {}).items():
        if stored_name(name).casefold() not in map(str.casefold, table):
            with suppress(MissingColumn):  # Then it is absent, as any other covariate can be.
                table = add_columns(table, {name: expression})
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

    states = {name: extra[name] for name in ("design", "groups") if extra.get(name)}
    matrices = {name: code_covariates(state, documents) for name, state in states.items()}
    used_covariates = np.full(len(documents), any(state["codings"] for state in states.values()))
    for matrix in matrices.values():
        used_covariates &= np.isfinite(matrix).all(axis=1)
    inputs = Inputs(counts.matrix, tokens).with_covariates(matrices)
    if "codebook" in extra:
        codebook = as_codebook(extra["codebook"].items(), folder / "fit.json")
        spoken, normalize = documents["language"].to_numpy(), vocabulary.settings.normalize
        hits = find_keywords(codebook, words, spoken, normalize).by_category
        inputs = replace(inputs, guide=Guide(hits))
    if "encoder" in extra:
        embeddings = _embed(documents, Source.of(extra["encoder"]), vectors, id_names, threads)
        theta = fit.infer_from(replace(inputs, embeddings=embeddings), threads)
    else:
        theta = fit.infer_from(inputs, threads)
        theta[counts.lengths == 0] = np.nan
    documents = documents.drop(columns="split").assign(
        share_unknown=share_unknown, used_covariates=used_covariates
    )
    shares = pd.DataFrame(
        theta, columns=[f"topic_{i + 1}" for i in range(len(fit.beta))], copy=False
    )
    return Inferred(
        documents.join(
            with_main_category(shares, category_names(extra)), suffixes=("_original", "")
        ),
        ledger.dropped,
    )


def _embed(
    documents: pd.DataFrame, source: Source, file: str | None, id_names: Sequence[str], threads: int
) -> Embeddings:
    languages = documents["language"].to_numpy()
    if source.kind != "file":
        return embed(documents["text"].tolist(), source, languages, threads)
    if not file:
        raise StudyError(
            f"These topics were fitted to the vectors in {source.name}. Give `vectors`: a file "
            "like it, for the new texts."
        )
    passages = read_own_vectors(file, documents, id_names)
    return Embeddings(passages, np.arange(len(documents)), languages)
