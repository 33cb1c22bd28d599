"""A second table's columns, joined to the texts by id."""

from pathlib import Path

import numpy as np
import pandas as pd

from topicgrid.corpus.columns import find_column
from topicgrid.corpus.ledger import Ledger
from topicgrid.corpus.readers.archives import unpacked
from topicgrid.corpus.readers.cells import place
from topicgrid.corpus.readers.identifiers import build_ids, check_ids
from topicgrid.corpus.readers.settings import CorpusSettings
from topicgrid.corpus.readers.tables import read_cells
from topicgrid.corpus.readers.values import type_columns
from topicgrid.errors import StudyError


def read_metadata(
    path: Path, settings: CorpusSettings, texts: pd.DataFrame, ledger: Ledger
) -> pd.DataFrame:
    """Typed columns, indexed by the id of the text that each row names, or else as typed."""
    names = settings.metadata_id or settings.id
    wanted = names[0] if names else None
    with unpacked({path: path.name}) as (source, *_):
        cells, delimiter, notes = read_cells(source.path, wanted, encoding=settings.encoding)
    if cells.empty:
        raise StudyError(f"corpus.metadata: {path} has no rows.")
    keys = [find_column(name, cells, f"corpus.metadata_id ({path})") for name in names]
    keys = keys or [next((name for name in cells if name != "column_1"), "column_1")]
    ids = build_ids(cells, keys)
    if (ids == "").any():
        raise StudyError(f"{place(ids.index[ids == ''][0])}: the id is blank. Fill it in.")
    if "file" in texts:
        ids = _resolve_file_names(ids, texts)
    check_ids(ids, "corpus.metadata", "Keep one row for each text.")
    cells = cells.drop(columns=keys) if len(keys) == 1 else cells
    typed, types = type_columns(cells, [], delimiter, settings.decimal, settings.date_order)
    ledger.note(path.as_posix(), [*notes, *types])
    return typed.set_axis(pd.Index(ids.array))


def _resolve_file_names(ids: pd.Series, texts: pd.DataFrame) -> pd.Series:
    """A file may be named with or without its suffix, and without its folder if that is clear."""
    unknown = ~ids.isin(texts["text_id"]).to_numpy()
    if not unknown.any():
        return ids
    files = texts.drop_duplicates("file", keep=False)
    base = files["file"].str.replace(".*/", "", regex=True)
    spellings = [files["text_id"], files["file"], base, base.str.replace(r"\.\w+$", "", regex=True)]
    typed = ids.str.replace("\\", "/").str.removeprefix("./")
    for spelling in spellings:
        owners = files["text_id"].set_axis(spelling.array)[~spelling.duplicated(keep=False).array]
        found = typed.map(owners)
        matches = unknown & found.notna().to_numpy()
        ids = ids.mask(matches, found.astype("str"))
        unknown = np.logical_and(unknown, ~matches)
    return ids
