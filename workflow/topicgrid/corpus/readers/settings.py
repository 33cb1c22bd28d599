"""The `corpus` settings."""

from typing import Literal, Self

from pydantic import field_validator, model_validator

from topicgrid.core.settings import OneOrMore, Settings, setting


class CorpusSettings(Settings):
    """Where the texts are."""

    path: str = setting(..., "A file, a folder or a glob.")
    text: str = setting("text", "The column that holds the text.")
    id: OneOrMore[str] = setting(
        list, "The columns that identify a text, joined by `_`. Default: row number or file name."
    )
    author: str | None = setting(
        None, "A column that names the speaker or writer. Effects are clustered by it."
    )
    join_rows: bool = setting(False, "Join the rows that share an id, as paragraphs of one text.")
    row_order: str | None = setting(
        None, "The column that orders those paragraphs. Default: the order in the file."
    )
    metadata: str | None = setting(None, "A table of more columns, with one row for each text.")
    metadata_id: OneOrMore[str] = setting(
        list,
        "The metadata's columns that hold the ids or file names. Default: those named in `id`, "
        "or else its first column.",
    )
    columns: dict[str, str] = setting(
        dict, "Further columns, by name: SQL expressions such as `year >= 2001`, in order."
    )
    where: str | None = setting(
        None, "An SQL condition such as `year >= 1945`. The other texts go to the dropped table."
    )
    drop_missing: OneOrMore[str] = setting(
        list, "Texts that are blank in any of these columns go to the dropped table."
    )
    sheet: str | None = setting(
        None, "The name of the workbook's sheet. Default: all that have the text column."
    )
    encoding: str | None = setting(
        None, "The encoding of text files, such as `windows-1252`. Default: detected."
    )
    date_order: Literal["dmy", "mdy", "ymd"] | None = setting(
        None, "How to read a column of dates such as 03/04/2021, if no value in it settles that."
    )
    decimal: Literal[".", ","] | None = setting(
        None,
        "The decimal mark in a column such as 1,234, if no value in it settles that.",
    )

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, name: str | None) -> str | None:
        try:
            "a".encode(name or "utf-8")
        except (LookupError, UnicodeError):
            raise ValueError(f"{name!r} is not an encoding. Try utf-8 or windows-1252.") from None
        return name

    @model_validator(mode="after")
    def _keys_agree(self) -> Self:
        if self.join_rows and not self.id:
            raise ValueError("join_rows needs `id`, the column that says which text a row is in.")
        if self.row_order and not self.join_rows:
            raise ValueError("row_order needs `join_rows: true`.")
        if self.metadata_id and not self.metadata:
            raise ValueError("metadata_id needs `metadata`, the table to join.")
        return self
