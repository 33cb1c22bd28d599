"""The user's files as one table of texts."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from topicgrid.corpus.columns import find_column, stored_name
from topicgrid.corpus.expressions import add_columns, matching_rows
from topicgrid.corpus.ledger import Ledger
from topicgrid.corpus.readers.archives import unpacked
from topicgrid.corpus.readers.cells import is_blank, place
from topicgrid.corpus.readers.files import metadata_file, relative_name, text_files
from topicgrid.corpus.readers.identifiers import check_ids, join_rows, repeated_rows
from topicgrid.corpus.readers.limits import TEXT_BYTES, check_size
from topicgrid.corpus.readers.metadata import read_metadata
from topicgrid.corpus.readers.rows import REASON, read_rows, with_stored_names
from topicgrid.corpus.readers.services import is_placeholder
from topicgrid.corpus.readers.settings import CorpusSettings
from topicgrid.corpus.readers.values import type_columns
from topicgrid.errors import StudyError, some


def read_texts(
    settings: CorpusSettings, ledger: Ledger | None = None, threads: int = 1
) -> pd.DataFrame:
    """`text_id`, `text` and the user's columns, typed. What is left out goes into `ledger`."""
    ledger = ledger or Ledger()
    root, files = text_files(settings)
    with unpacked({file: relative_name(file, root) for file in files}) as sources:
        is_folder = root is not None or len(sources) > 1
        texts = _typed_texts(
            *read_rows(sources, settings, is_folder, threads, ledger), settings, ledger
        )
    texts = add_columns(texts, settings.columns)
    if settings.where:
        others = ~matching_rows(texts, settings.where)
        texts = ledger.drop(texts, others, "where", f"not {settings.where}")
    if settings.author:
        find_column(settings.author, texts, "corpus.author")
    return _drop_missing(texts, settings, ledger).reset_index(drop=True)


def _typed_texts(
    cells: pd.DataFrame,
    delimiter: str | None,
    our_columns: list[str],
    settings: CorpusSettings,
    ledger: Ledger,
) -> pd.DataFrame:
    cells = _one_row_a_text(cells, settings, delimiter)
    reasons = cells.pop(REASON)
    reasons = reasons.mask((reasons == "") & is_blank(cells["text"]), "empty text")
    reasons = reasons.mask((reasons == "") & is_placeholder(cells["text"]), "placeholder, no text")
    account = pd.DataFrame({"text_id": cells["text_id"].array, "reason": reasons.array})
    unread = (reasons != "").to_numpy()
    if unread.all():
        causes = some(reasons.unique()) if len(reasons) else "no rows"
        raise StudyError(f"corpus.path: there is no text in {settings.path!r} ({causes}).")

    ledger.drop(account, unread, "reading", account["reason"])
    metadata = None
    if path := metadata_file(settings):
        metadata = read_metadata(path, settings, cells, ledger)
        spare = metadata.index[~metadata.index.isin(cells["text_id"])]
        rows, reason = pd.DataFrame({"row_id": metadata.index}), "metadata row without a text"
        ledger.drop(rows, rows["row_id"].isin(spare), "metadata", reason, "row")

    as_typed = ["text_id", "text", *our_columns]
    if len(settings.id) == 1:
        name = settings.id[0].strip().casefold()
        as_typed += [column for column in cells if column.casefold() in (name, stored_name(name))]
    cells = cells[~unread] if unread.any() else cells
    texts, notes = type_columns(cells, as_typed, delimiter, settings.decimal, settings.date_order)
    ledger.note("", notes)
    texts = texts.reset_index(drop=True)
    if metadata is not None:
        texts = _add_metadata(texts, metadata, settings, our_columns, spare)
    return texts


def _one_row_a_text(
    cells: pd.DataFrame, settings: CorpusSettings, delimiter: str | None
) -> pd.DataFrame:
    if settings.join_rows:
        order = None
        if settings.row_order:
            name = find_column(settings.row_order, cells, "corpus.row_order")
            order = _row_order(
                cells.pop(name).mask(is_blank(cells["text"]), ""), settings, delimiter
            )
            for label in cells.index[order.isna().to_numpy() & ~is_blank(cells["text"])][:1]:
                raise StudyError(f"{place(label)}: {name!r} is blank, so the row has no place.")
        cells = join_rows(cells, order)
    if (is_repeat := repeated_rows(cells)).any():
        cells = cells.assign(**{REASON: cells[REASON].mask(is_repeat, "the same row again")})
    check_ids(
        cells["text_id"][~is_repeat],
        "corpus.id",
        "Add a column that tells them apart, or set corpus.join_rows if they are paragraphs.",
    )
    sizes = np.asarray(pc.binary_length(pa.array(cells["text"])))
    longest = int(sizes.argmax())
    check_size(place(cells.index[longest]), sizes[longest], TEXT_BYTES, "bytes in one text")
    return cells


def _row_order(column: pd.Series, settings: CorpusSettings, delimiter: str | None) -> pd.Series:
    table, _ = type_columns(column.to_frame(), [], delimiter, settings.decimal, settings.date_order)
    order = table[column.name]
    if order.dtype == "str":  # So that p2 comes before p10.
        order = order.str.replace(r"\d+", lambda digits: digits[0].zfill(30), regex=True)
    return order


def _add_metadata(
    texts: pd.DataFrame,
    metadata: pd.DataFrame,
    settings: CorpusSettings,
    our_columns: list[str],
    spare: pd.Index,
) -> pd.DataFrame:
    metadata = with_stored_names(metadata)
    alone = texts["text_id"][~texts["text_id"].isin(metadata.index)]
    droppable = {stored_name(name.strip()).casefold() for name in settings.drop_missing}
    if len(alone) and droppable.isdisjoint(map(str.casefold, metadata)):
        raise StudyError(
            f"corpus.metadata: {settings.metadata} has no row for {some(alone)}"
            + (f", and there is no text for its {some(spare)}" if len(spare) else "")
            + ". Correct the ids or corpus.metadata_id, or list one of its columns in "
            "corpus.drop_missing to leave those texts out."
        )
    if len(alone):
        metadata = metadata.astype(dict.fromkeys(metadata.select_dtypes("bool"), "boolean"))
    for name, column in metadata.reindex(texts["text_id"]).reset_index(drop=True).items():
        if name not in texts or name in our_columns:
            texts[name] = column
        elif not column.equals(texts[name]):
            texts[f"{name}_metadata"] = column
    return texts


def _drop_missing(texts: pd.DataFrame, settings: CorpusSettings, ledger: Ledger) -> pd.DataFrame:
    names = [find_column(name, texts, "corpus.drop_missing") for name in settings.drop_missing]
    if not names:
        return texts
    blank = texts[list(dict.fromkeys(names))].isna()
    if blank.any(axis=1).all():
        raise StudyError(f"corpus.drop_missing: every text is blank in one of {some(names)}.")
    kept = ledger.drop(texts, blank.any(axis=1), "missing values", "blank " + blank.idxmax(axis=1))
    # The gaps had made floats of whole numbers.
    whole = [n for n in names if kept[n].dtype == float and (kept[n] % 1 == 0).all()]
    return kept.astype({n: "int64" for n in whole if kept[n].abs().max() < 2**53})
