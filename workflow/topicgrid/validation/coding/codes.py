"""All coders' files as one table, with each code attached to the text that its coder read."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from topicgrid.codebooks.categories import NONE, folded
from topicgrid.core.storage import digest_of
from topicgrid.design.matrices import as_levels
from topicgrid.errors import StudyError, some, suggest
from topicgrid.validation.coding.files import RECEIVED, stored_records
from topicgrid.validation.coding.sample import Frame
from topicgrid.validation.coding.sheets import COLUMNS, Sheet, read_sheet
from topicgrid.validation.records import FORMAT_VERSION, Record, store_record


class Categories:
    """The present ones, by any name that they have had and however it was typed."""

    def __init__(self, names: Iterable[str], renamed: Mapping[str, str] | None = None) -> None:
        self.names = list(names)
        self._known = {"none": NONE} | {folded(name): name for name in [*self.names, NONE]}
        for old, new in (renamed or {}).items():
            self._known[folded(old)] = self.find(new, f"coding.renamed.{old}")

    def get(self, typed: str) -> str | None:
        # Exports put an apostrophe before what looks like a formula.
        return self._known.get(folded(typed)) or self._known.get(folded(typed).removeprefix("'"))

    def find(self, typed: str, place: str) -> str:
        if name := self.get(typed):
            return name
        raise StudyError(
            f"{place}: there is no category {typed!r}. {suggest(typed, [*self.names, NONE])} A "
            "text takes one. If you renamed or dropped it, say so in coding.renamed."
        )


def read_codes(
    paths: Sequence[str],
    folder: str | Path,
    frame: Frame,
    draws: Sequence[Record],
    categories: Categories,
    coders: Sequence[str] = (),
) -> pd.DataFrame:
    """A row for each `coder` and text's `key`: the `category`, its `place` in a file, the
    categories that were `not_offered`, and the `document`, which is −1 if the text is gone.

    It records in `folder` what each new file means, since ids and categories may change later.
    """
    received, tables, records = stored_records(Path(folder, RECEIVED)), [], []
    by_digest = {record["file"]: record for record in received}
    pins = {tuple(pin[:3]): pin[3] for record in received for pin in record["pins"]}
    spelt = {folded(coder): coder for coder in coders}
    sheets = [read_sheet(path, coders) for path in paths]
    surely_offered = _surely_offered(categories, draws, sheets)
    for path, (rows, saved, offered) in zip(paths, sheets):
        rows["coder"] = [spelt.setdefault(folded(coder), coder) for coder in rows["coder"]]
        named = rows[rows["key"] == ""]
        _check_pairs(rows[rows["key"] != ""], draws)
        typed = list(zip(named["coder"], named["document_id"], named["category"]))
        record = by_digest.get(digest := digest_of(path))
        own = {pin[1]: pin[3] for pin in record["pins"]} if record else {}
        keys = _find_keys(
            named, [own.get(code[1]) or pins.get(code) for code in typed], frame, draws
        )
        rows.loc[named.index, "key"] = keys
        if not record and not saved and len(rows):
            record = {
                "format_version": FORMAT_VERSION,
                "file": digest,
                "categories": offered or surely_offered,
            }
            records.append(record | {"pins": [[*code, key] for code, key in zip(typed, keys)]})
        seen = set(map(categories.get, offered or (record or {}).get("categories", ())))
        rows["category"] = list(map(categories.find, rows["category"], rows["place"]))
        seen |= set(rows["category"])
        lacking = [name for name in categories.names if name not in seen]
        tables.append(
            rows.assign(
                saved=pd.Timestamp(saved or pd.NaT).value, not_offered=[lacking] * len(rows)
            )
        )
    empty = pd.DataFrame(columns=[*COLUMNS, "saved", "not_offered"])
    codes = _one_code_each(pd.concat(tables or [empty], ignore_index=True))
    for record in records:  # Only now, so that a file that is refused leaves no trace.
        store_record(record, Path(folder, RECEIVED))
    documents = frame.rows(codes["key"])
    ids = pd.Series(frame.ids[documents], codes.index).where(documents >= 0)
    return codes.assign(document_id=ids, document=documents).astype(dict.fromkeys(COLUMNS, "str"))


def _surely_offered(
    categories: Categories, draws: Sequence[Record], sheets: Sequence[Sheet]
) -> list[str]:
    """A plain table may answer any codebook that was handed out. So a category that one of those
    lacked counts only if somebody has chosen it."""
    handed_out = [
        set(map(categories.get, own)) for draw in draws if (own := draw.get("categories"))
    ]
    chosen = {
        categories.get(typed) for sheet in sheets for typed in sheet.rows["category"].unique()
    }
    return [
        name
        for name in categories.names
        if name in chosen or all(name in own for own in handed_out)
    ]


def _check_pairs(rows: pd.DataFrame, draws: Sequence[Record]) -> None:
    """A key and an id that were never together show that one column was sorted on its own."""
    for row in rows[rows["document_id"] != ""].itertuples():
        ids = {draw["ids"][row.key] for draw in draws if row.key in draw["ids"]}
        if (
            ids
            and row.document_id not in ids
            and any(row.document_id in d["ids"].values() for d in draws)
        ):
            raise StudyError(
                f"{row.place}: this `key` was handed out with the document {some(ids)}, and not "
                f"{row.document_id!r}. Were some columns sorted without the others? Undo that."
            )


def _find_keys(
    rows: pd.DataFrame, pinned: list[str | None], frame: Frame, draws: Sequence[Record]
) -> list[str]:
    """For rows that have only an id: as it was read before, or in the sample that the file is of,
    or else in the corpus now."""
    ids = set(rows["document_id"])
    samples = [{name: key for key, name in draw["ids"].items() if name in ids} for draw in draws]
    likeliest = [own for own in samples if len(own) == max(map(len, samples))]
    places = frame.ids.get_indexer(rows["document_id"])
    keys = []
    for row, pin, place, present in zip(rows.itertuples(), pinned, places, frame.keys(places)):
        among = likeliest if any(row.document_id in own for own in likeliest) else samples
        found = {own[row.document_id] for own in among if row.document_id in own}
        found = {pin} if pin else found or ({present} if place >= 0 else set())
        if not found:
            raise StudyError(
                f"{row.place}: there is no document {row.document_id!r}. Ids look like "
                f"{frame.ids[0]!r}. For codes of whole texts, use coding.known."
            )
        if len(found) > 1:
            raise StudyError(
                f"{row.place}: {row.document_id!r} has named different texts in different samples. "
                "Add the column `key` from the spreadsheet that was handed out."
            )
        keys.append(found.pop())
    return keys


def _one_code_each(codes: pd.DataFrame) -> pd.DataFrame:
    """A code from the fuller codebook counts, and of two from forms the one saved later."""
    by = ["coder", "key"]
    lacking = codes["not_offered"].map(len)
    codes = codes[lacking == lacking.groupby([codes[c] for c in by]).transform("min")]
    is_table = codes["saved"] == pd.NaT.value
    codes = codes[is_table | (codes["saved"] == codes.groupby(by)["saved"].transform("max"))]
    codes = codes.drop_duplicates([*by, "category"]).drop(columns="saved")
    if len(twice := codes[codes.duplicated(by, keep=False)].sort_values(by)):
        one, other = twice.head(2).itertuples()
        raise StudyError(
            f"{one.coder} gave one text two codes: {one.category!r} in {one.place}, and "
            f"{other.category!r} in {other.place}. Keep one, or move the older file out of the "
            "folder."
        )
    return codes.reset_index(drop=True)


def known_codes(values: pd.Series, categories: Categories) -> pd.DataFrame:
    """`document` and `category`, from a column of the documents in which blanks are no codes."""
    typed = as_levels(values.dropna())
    names = {name: categories.find(name, "coding.known") for name in typed.unique()}
    return pd.DataFrame(
        {"document": np.flatnonzero(values.notna()), "category": typed.map(names).array}
    )
