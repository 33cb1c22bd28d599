"""Vectors that the user made elsewhere, joined to the documents by their ids."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from topicgrid.corpus.readers.limits import FILE_BYTES, check_file, opening
from topicgrid.corpus.readers.rows import opens_with_header
from topicgrid.corpus.readers.tables import read_cells
from topicgrid.embeddings.vectors import Passages, as_stored
from topicgrid.errors import StudyError, some

_IDS = "document_id", "text_id", "id"


def read_own_vectors(path: str, documents: pd.DataFrame, id_names: Sequence[str] = ()) -> Passages:
    """For the documents in their order. Several rows with one id are its passages.

    `id_names` are those of `corpus.id`, under which the file may have the texts' ids.
    """
    check_file(path, 4 * FILE_BYTES)
    key, ids, vectors = _read(Path(path), id_names)
    if key == "text_id" and (is_cut := documents["text_id"].duplicated()).any():
        raise StudyError(
            f"{path} has vectors for whole texts, but these became several documents: "
            f"{some(documents['text_id'][is_cut].unique())}. "
            "Set documents.unit to text, or give vectors by document_id."
        )
    wanted = pd.Index(documents[key])
    if len(missing := wanted.difference(ids, sort=False)):
        raise StudyError(
            f"{path} has no vector for {len(missing):,} of the {len(wanted):,} documents, such as "
            f"the {key} {some(missing)}. Its own ids begin {some(ids, 3)}."
        )
    owners = wanted.get_indexer(ids)
    rows = np.flatnonzero(owners >= 0)[np.argsort(owners[owners >= 0], kind="stable")]
    if (is_bad := ~(np.isfinite(vectors).all(axis=1) & vectors.any(axis=1))[rows]).any():
        raise StudyError(
            f"{path}: the vector of {some(ids[rows[is_bad]])} is all zeros, or holds something "
            "that is no number."
        )
    return Passages(owners[rows].astype(int), np.ones(len(rows), int), as_stored(vectors[rows]))


def _read(path: Path, id_names: Sequence[str]) -> tuple[str, pd.Index, np.ndarray]:
    """The documents' column that the ids are of, the ids, and a vector for each."""
    if path.suffix.lower() == ".npy":
        with opening(path, "NumPy's"):
            vectors = np.load(path).astype(np.float32)
        if id_names or vectors.ndim != 2:
            raise StudyError(
                f"{path} must have a row for each row of the corpus, in order, and the corpus no "
                "`id`. Otherwise give a table with the ids and the vectors."
            )
        return "text_id", pd.RangeIndex(1, len(vectors) + 1).astype("str"), vectors
    known = [name.casefold() for name in (*_IDS[:2], *id_names[: len(id_names) == 1], _IDS[2])]
    if path.suffix.lower() == ".parquet":
        with opening(path, "Parquet"):
            table = pd.read_parquet(path)
        table = table.reset_index(drop=not table.index.name)
    else:
        wanted = next((name for name in known if opens_with_header(path, name)), None)
        table = read_cells(path, wanted).table
        table = table.drop(columns="column_1", errors="ignore")  # pandas' or R's row numbers
    names = {str(name).casefold(): name for name in table}
    if not (keys := [names[name] for name in dict.fromkeys(known) if name in names]):
        raise StudyError(f"{path} needs a column `text_id` or `document_id`. It has {some(table)}.")
    ids = pd.Index(table[keys[0]].astype("str").str.strip())
    key = "document_id" if keys[0].casefold() == "document_id" else "text_id"
    return key, ids, _numbers(table.drop(columns=keys), path)


def _numbers(table: pd.DataFrame, path: Path) -> np.ndarray:
    """One column of lists, or a column for each dimension."""
    lists = [c for c in table if len(table) and isinstance(table[c].iloc[0], np.ndarray)]
    try:
        if len(lists) == 1:
            return np.stack(table[lists[0]]).astype(np.float32)
        if len(table.columns) > 1:
            return table.replace(",", ".", regex=True).to_numpy(np.float32)
        cause = "it has under two dimensions"
    except (ValueError, TypeError) as error:
        cause = str(error)[:100]
    raise StudyError(
        f"{path} must hold the ids and either one column of equally long lists, or a column of "
        f"numbers for each dimension, and nothing else: {cause}."
    )
