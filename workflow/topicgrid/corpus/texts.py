"""The user's files as one table of texts."""

import posixpath
from collections import Counter
from itertools import groupby
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from topicgrid.corpus.columns import find_column, stored_name
from topicgrid.corpus.ledger import Ledger
from topicgrid.corpus.readers.cells import is_blank, place
from topicgrid.corpus.readers.documents import DOCUMENTS, read_documents
from topicgrid.corpus.readers.files import metadata_file, relative_name, text_files
from topicgrid.corpus.readers.identifiers import build_ids, check_ids, join_rows
from topicgrid.corpus.readers.limits import TEXT_BYTES, check_size
from topicgrid.corpus.readers.metadata import read_metadata
from topicgrid.corpus.readers.settings import CorpusSettings
from topicgrid.corpus.readers.tables import TABLES, CellTable, read_cells
from topicgrid.corpus.readers.values import type_columns
from topicgrid.errors import StudyError, some

# Why a row is left out. No user's column has this name, since theirs are trimmed.
_REASON = " reason"


def read_texts(
    settings: CorpusSettings, ledger: Ledger | None = None, threads: int = 1
) -> pd.DataFrame:
    """`text_id`, `text` and the user's columns, typed. What is left out goes into `ledger`."""
    ledger = ledger or Ledger()
    cells, delimiter, our_columns = _read_files(settings, threads, ledger)
    cells = _one_row_a_text(cells, settings, delimiter)
    reasons = cells.pop(_REASON)
    reasons = reasons.mask((reasons == "") & is_blank(cells["text"]), "empty text")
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
    texts = type_columns(cells, as_typed, delimiter, settings.decimal, settings.date_order)
    texts = texts.reset_index(drop=True)
    if metadata is not None:
        texts = _add_metadata(texts, metadata, settings, our_columns, spare)
    if settings.author:
        find_column(settings.author, texts, "corpus.author")
    return _drop_missing(texts, settings, ledger).reset_index(drop=True)


def _read_files(
    settings: CorpusSettings, threads: int, ledger: Ledger
) -> tuple[pd.DataFrame, str | None, list[str]]:
    """All rows as strings, the tables' delimiter, and the columns that tell of the files."""
    root, files = text_files(settings)
    if root is None and files[0].suffix.lower() not in TABLES + DOCUMENTS:
        raise StudyError(
            f"corpus.path: {files[0]} is of a type that is not read. "
            f"The suffixes are {' '.join(TABLES + DOCUMENTS)}."
        )
    names = {file: relative_name(file, root) for file in files}
    ids = _file_ids(names)
    parts, n_rows, delimiters = [], [], set()
    for is_table, group in groupby(files, lambda file: file.suffix.lower() in TABLES):
        if not is_table:
            run = list(group)
            texts = read_documents(run, settings.encoding, threads)
            ledger.files.update((file, text.encoding) for file, text in zip(run, texts))
            parts.append(_file_rows(run, ids, [text[:2] for text in texts]))
            n_rows += [1] * len(run)
            continue
        for file in group:
            prefix = f"{ids[file]}_" if files[1:] else ""
            table, delimiter, ledger.files[file] = _read_rows(file, settings, prefix)
            delimiters.add(delimiter)
            parts.append(table if len(table) else _file_rows([file], ids, [("", "empty file")]))
            n_rows.append(len(parts[-1]))
    if settings.id and not delimiters and not settings.metadata:
        raise StudyError(
            "corpus.id: these files have no columns, and their names are their ids. Remove the key."
        )
    cells = _stack(parts)
    ours = [name for name in ("file", "folder") if root and name not in cells]
    for name in ours:
        values = [n if name == "file" else posixpath.dirname(n) or "." for n in names.values()]
        cells[name] = pd.array(values, "str").repeat(n_rows)
    # Semicolons hint at decimal commas, so they count before any other delimiter.
    return cells, ";" if ";" in delimiters else min(filter(None, delimiters), default=None), ours


def _file_ids(names: dict[Path, str]) -> dict[Path, str]:
    """Each name without its suffix, unless that is another file's id. Unread files keep theirs."""
    stems = {
        file: name.removesuffix(file.suffix) if file.suffix.lower() in TABLES + DOCUMENTS else name
        for file, name in names.items()
    }
    uses = Counter(name for file in names for name in {stems[file], names[file]})
    return {file: stem if uses[stem] == 1 else names[file] for file, stem in stems.items()}


def _file_rows(
    files: list[Path], ids: dict[Path, str], texts: list[tuple[str, str]]
) -> pd.DataFrame:
    index = pd.MultiIndex.from_arrays([list(map(str, files)), [0] * len(files)])
    rows = pd.DataFrame(texts, index, ["text", _REASON], "str")
    rows.insert(0, "text_id", pd.array([ids[file] for file in files], "str"))
    return rows


def _read_rows(file: Path, settings: CorpusSettings, prefix: str) -> CellTable:
    """A table's rows. Without id columns they are numbered, after `prefix`."""
    read = read_cells(file, settings.text, encoding=settings.encoding, sheet=settings.sheet)
    if not len(cells := read.table):
        return read
    if settings.text == "text" and "text" not in map(str.casefold, cells):
        raise StudyError(
            f"corpus.text: {file} has no column 'text'. Name the one that holds the text: "
            f"{some(cells, 25)}."
        )
    text = find_column(settings.text, cells, f"corpus.text ({file})")
    keys = [find_column(name, cells, f"corpus.id ({file})") for name in settings.id]
    if keys:
        ids = build_ids(cells, keys)
        for label in ids.index[(ids == "") & ~is_blank(cells[text])][:1]:
            raise StudyError(f"{place(label)}: the id ({some(keys)}) is blank. Fill it in.")
        if (blank := (ids == "").to_numpy()).any():
            ids[blank] = [f"{prefix}row {line}" for _, line in ids.index[blank]]
    elif settings.metadata:
        raise StudyError("corpus.id: name the column by which the metadata table is joined.")
    else:
        ids = prefix + pd.Series(np.arange(len(cells)) + 1, cells.index).astype("str")
    rows = _with_stored_names(cells.drop(columns=text))
    rows.insert(0, "text_id", ids.array)
    rows.insert(1, "text", cells[text].array)
    return read._replace(table=rows.assign(**{_REASON: ""}))


def _with_stored_names(table: pd.DataFrame) -> pd.DataFrame:
    for name in table:
        if stored_name(name) != name and stored_name(name) in table:
            raise StudyError(
                f"corpus: the column {name!r} is kept as {stored_name(name)!r}, which is also "
                "the name of another. Rename one of them."
            )
    return table.rename(columns=stored_name)


def _stack(parts: list[pd.DataFrame]) -> pd.DataFrame:
    """One table. A column that files spell in different cases is one column."""
    spellings: dict[str, str] = {}
    for part in parts:
        known = {name: spellings.setdefault(name.casefold(), name) for name in part}
        part.columns = [name if known[name] in part else known[name] for name in part]
    return pd.concat(parts).fillna("") if parts[1:] else parts[0]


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
    check_ids(
        cells["text_id"],
        "corpus.id",
        "Add a column that tells them apart, or set corpus.join_rows if they are paragraphs.",
    )
    sizes = np.asarray(pc.binary_length(pa.array(cells["text"])))
    longest = int(sizes.argmax())
    check_size(place(cells.index[longest]), sizes[longest], TEXT_BYTES, "bytes in one text")
    return cells


def _row_order(column: pd.Series, settings: CorpusSettings, delimiter: str | None) -> pd.Series:
    table = type_columns(column.to_frame(), [], delimiter, settings.decimal, settings.date_order)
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
    metadata = _with_stored_names(metadata)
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
