"""The user's columns beside ours."""

import re
from collections.abc import Iterable

import pandas as pd

from topicgrid.errors import StudyError, suggest

# Names in our tables of texts, documents and counts. A user's column with one gets a suffix.
RESERVED = frozenset(
    "text_id document_id text language n_words duplicate_of split chunk n_chunks n_texts "
    "n_copies page share_unknown used_covariates start end count token ngram topic effect "
    "estimate std_error low high".split()
)
SUFFIX = "_user"
# In `DataFrame.attrs`, which Parquet files keep.
AUTHOR_NAME = re.compile(
    r"(?i)(.*\.)?(author|speaker|president|writer|maintainer|sender|user|screen)([_ ]?(name|id))?"
)
VARIES_IN_POOLS = "varies_in_pools"


def stored_name(name: str) -> str:
    """The name under which a user's column is kept."""
    is_topic = name.startswith("topic_") and name.removeprefix("topic_").isdigit()
    return name + SUFFIX if name in RESERVED or is_topic else name


def find_column(name: str, columns: Iterable[str], key: str) -> str:
    """The column that the setting `key` means by `name`, whatever its case and outer spaces."""
    columns = list(columns)
    for wanted in (name + SUFFIX, name) if stored_name(name) != name else (name,):
        if wanted in columns:
            return wanted
        alike = [c for c in columns if c.strip().casefold() == wanted.strip().casefold()]
        if len(alike) == 1:
            return alike[0]
    raise StudyError(f"{key}: there is no column {name!r}. {suggest(name, columns)}")


def user_columns(columns: Iterable[str]) -> list[str]:
    """The columns that came from the user's files."""
    return [name for name in columns if name not in RESERVED]


def find_covariate(name: str, documents: pd.DataFrame, key: str) -> str:
    """`find_column` in a table of documents, which may be pools that lost the column."""
    varying = documents.attrs.get(VARIES_IN_POOLS, [])
    column = find_column(name, [*documents, *varying], key)
    if column in varying:
        raise StudyError(
            f"{key}: {name!r} varies inside pools. Add it to `documents.pool_by`, or, for a date, "
            "make it `documents.pool_order` and use the pools' `start` or `end`."
        )
    return column
