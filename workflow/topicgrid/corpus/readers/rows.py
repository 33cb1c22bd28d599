"""All the files of a corpus as one table of strings, with an id for each row."""

import posixpath
import re
from collections import Counter
from contextlib import suppress
from itertools import groupby
from pathlib import Path

import numpy as np
import pandas as pd

from topicgrid.corpus.columns import find_column, stored_name
from topicgrid.corpus.ledger import Ledger
from topicgrid.corpus.readers.archives import Source
from topicgrid.corpus.readers.cells import CellTable, is_blank, names_column, place, stack
from topicgrid.corpus.readers.documents import Document, read_documents
from topicgrid.corpus.readers.formats import DOCUMENTS, PLAIN, TABLES, is_table
from topicgrid.corpus.readers.identifiers import build_ids
from topicgrid.corpus.readers.services import with_whole_tweets
from topicgrid.corpus.readers.settings import CorpusSettings
from topicgrid.corpus.readers.tables import read_cells
from topicgrid.errors import StudyError, some

# Why a row is left out. No user's column has this name, since theirs are trimmed.
REASON = " reason"
_TITLE_LINES = 6


def read_rows(
    sources: list[Source], settings: CorpusSettings, is_folder: bool, threads: int, ledger: Ledger
) -> tuple[pd.DataFrame, str | None, list[str]]:
    """The rows, the tables' delimiter, and the columns that tell of the files."""
    kinds, ids = _kinds(sources, settings, is_folder), _file_ids(sources)
    parts, n_rows, delimiters = [], [], set()
    for kind, group in groupby(sources, kinds.__getitem__):
        run = list(group)
        if kind == "table":
            for source in run:
                prefix = f"{ids[source]}_" if sources[1:] else ""
                table, delimiter, notes = _read_rows(source.path, settings, prefix)
                ledger.note(source.place, notes)
                delimiters.add(delimiter)
                empty = {source: Document([], "empty file")}
                parts.append(table if len(table) else _document_rows(empty, ids, settings))
                n_rows.append(len(parts[-1]))
            continue
        if kind == "document":
            read = read_documents([s.path for s in run], settings.text, settings.encoding, threads)
        else:
            suffixes = (source.path.suffix.lower() or "no suffix" for source in run)
            read = [Document([], f"file type that is not read ({suffix})") for suffix in suffixes]
        for source, document in zip(run, read):
            ledger.note(source.place, document.notes)
        parts.append(_document_rows(dict(zip(run, read)), ids, settings))
        n_rows += [len(document.rows) or 1 for document in read]
    cells = stack(parts)
    if settings.id and not (delimiters or settings.metadata or len(cells.columns) > 3):
        raise StudyError(
            "corpus.id: these files have no columns, and their names are their ids. Remove the key."
        )
    ours = [name for name in ("file", "folder") if is_folder and name not in cells]
    for name in ours:
        values = [s.name if name == "file" else posixpath.dirname(s.name) or "." for s in sources]
        cells[name] = pd.array(values, "str").repeat(n_rows)
    # Semicolons hint at decimal commas, so they count before any other delimiter.
    return cells, ";" if ";" in delimiters else min(filter(None, delimiters), default=None), ours


def _kinds(sources: list[Source], settings: CorpusSettings, is_folder: bool) -> dict[Source, str]:
    """`table`, `document` or `other`. A glob can name plain text with any suffix."""
    is_glob = is_folder and not Path(settings.path).expanduser().exists()
    has_known = any(source.path.suffix.lower() in TABLES + DOCUMENTS for source in sources)
    kinds = {}
    for source in sources:
        suffix = source.path.suffix.lower()
        if is_table(source.name) or (
            suffix in PLAIN and opens_with_header(source.path, settings.text)
        ):
            kinds[source] = "table"
        elif suffix in DOCUMENTS or (is_glob and not has_known):
            kinds[source] = "document"
        elif not has_known:
            raise StudyError(
                f"corpus.path: {source.place} is of a type that is not read. The suffixes are "
                f"{' '.join(TABLES + DOCUMENTS)}. If it is plain text, name it by a glob, such as "
                f"data/texts/**/*{suffix}."
            )
        else:
            kinds[source] = "other"
    return kinds


def opens_with_header(path: Path, wanted: str) -> bool:
    """Whether a text file is a table with this column, as Web of Science and Excel save them."""
    with suppress(OSError), path.open("rb") as file:
        start = file.read(20_000).replace(b'" "', b"\t")  # R's write.table uses spaces.
        # Without its zeros and marks, UTF-16 reads as any other encoding does.
        lines = start.translate(None, b'\0"\xff\xfe').decode("utf-8-sig", "ignore").splitlines()
        # Below a title, only tabs are sure enough a sign.
        for line in lines[:1] + [line for line in lines[1:_TITLE_LINES] if "\t" in line.strip()]:
            names = re.split("\t" if "\t" in line else "[,;|]", line)
            is_prose = "\t" not in line and re.search("[,;] ", line)
            if len(names) > 1 and not is_prose and names_column(names, wanted):
                return True
    return False


def _file_ids(sources: list[Source]) -> dict[Source, str]:
    """Each name without its suffix, unless that is another file's id. Unread files keep theirs."""
    stems = {
        s: posixpath.splitext(s.name)[0] if s.path.suffix.lower() in TABLES + DOCUMENTS else s.name
        for s in sources
    }
    uses = Counter(name for source in sources for name in {stems[source], source.name})
    return {source: stem if uses[stem] == 1 else source.name for source, stem in stems.items()}


def _document_rows(
    documents: dict[Source, Document], ids: dict[Source, str], settings: CorpusSettings
) -> pd.DataFrame:
    """The texts of a file with several are numbered, unless they have the columns of `id`."""
    rows, labels = [], []
    for source, (texts, reason, _) in documents.items():
        for number, row in enumerate(texts or [{"text": ""}], 1):
            own = {name if name == "text" else stored_name(name): x for name, x in row.items()}
            name = f"{ids[source]}_{number}" if texts[1:] else ids[source]
            rows.append({"text_id": name, "text": "", REASON: reason} | own)
            labels.append((f"{source.place}, text", number) if texts[1:] else (source.place, 0))
    table = pd.DataFrame(rows, pd.MultiIndex.from_tuples(labels), dtype="str").fillna("")
    if settings.id and len(table.columns) > 3:
        typed = build_ids(table, [find_column(name, table, "corpus.id") for name in settings.id])
        table["text_id"] = typed.where(typed != "", table["text_id"])
    return table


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
    cells, notes = with_whole_tweets(cells, text)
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
    rows = with_stored_names(cells.drop(columns=text))
    rows.insert(0, "text_id", ids.array)
    rows.insert(1, "text", cells[text].array)
    return CellTable(rows.assign(**{REASON: ""}), read.delimiter, [*read.notes, *notes])


def with_stored_names(table: pd.DataFrame) -> pd.DataFrame:
    """With a suffix on each of the user's columns that has one of our names."""
    for name in table:
        if stored_name(name) != name and stored_name(name) in table:
            raise StudyError(
                f"corpus: the column {name!r} is kept as {stored_name(name)!r}, which is also "
                "the name of another. Rename one of them."
            )
    return table.rename(columns=stored_name)
