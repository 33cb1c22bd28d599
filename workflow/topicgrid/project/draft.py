"""A first configuration, from a look at the user's files."""

import json
import re
from os.path import abspath, expanduser
from pathlib import Path

import pandas as pd

from topicgrid.corpus.columns import SUFFIX, user_columns
from topicgrid.corpus.overview import group_columns, time_column
from topicgrid.corpus.readers.files import text_files
from topicgrid.corpus.readers.settings import CorpusSettings
from topicgrid.corpus.readers.tables import TABLES, read_cells
from topicgrid.corpus.texts import read_texts
from topicgrid.design.matrices import build_design
from topicgrid.errors import StudyError

_ID = re.compile(r"(?i)(.*[_ .])?(id|key|doi)|(doc|response|text|post)id")
_AUTHOR = re.compile(r"(?i)author|speaker|writer|maintainer|sender|user(_?name)?")
_DRAFT = """\
# Drafted from your files: check each line. config/README.md lists every key.

corpus:
{corpus}

documents:
  unit: chunk  # text | paragraph | chunk | words | parts | pool

vocabularies:
  compounds: {{phrases: {{rule: npmi}}}}
  words: {{}}

# Your columns: {columns}
covariates: {covariates}

models:
  stm: {{}}  # five values of K scaled to the corpus, or {{k: [10, 20, 30]}}
"""


def draft_configuration(corpus: str, folder: Path, text: str | None = None) -> str:
    """The texts stay where they are. Nothing is proposed that would drop one."""
    path, home = Path(abspath(expanduser(corpus))), Path(abspath(folder))
    if home.is_relative_to(path):
        raise StudyError(
            f"{corpus} would hold the project, whose files would be read as texts. "
            "Put the texts in a folder of their own, such as data/texts."
        )
    keys: dict[str, str] = {"path": corpus}
    table = next(
        (f for f in text_files(CorpusSettings(path=corpus))[1] if f.suffix.lower() in TABLES), None
    )
    if table:
        cells = read_cells(table, text)[0]
        lengths = cells.head(5000).apply(lambda column: column.str.len().mean())
        keys["text"] = text or str(lengths.idxmax() if len(cells) else "text")
    texts = read_texts(CorpusSettings.check(keys))
    columns = user_columns(texts)
    complete = [column for column in columns if texts[column].notna().all()]
    candidates = {
        "id": [c for c in complete if _ID.fullmatch(c.removesuffix(SUFFIX)) and texts[c].is_unique],
        "author": [c for c in complete if _AUTHOR.fullmatch(c) and texts[c].nunique() >= 20],
    }
    keys |= {key: names[0].removesuffix(SUFFIX) for key, names in candidates.items() if names}
    keys["path"] = (path.relative_to(home) if path.is_relative_to(home) else path).as_posix()
    usable = texts[["text_id", *(c for c in complete if c not in (*candidates["id"], "file"))]]
    return _DRAFT.format(
        corpus="\n".join(f"  {key}: {_quoted(value)}" for key, value in keys.items()),
        columns=", ".join(_quoted(column.removesuffix(SUFFIX)) for column in columns) or "none",
        covariates=_quoted("~ " + (" + ".join(_terms(usable)) or "1")),
    )


def _terms(texts: pd.DataFrame) -> list[str]:
    """A trend and one grouping, if they can be estimated."""

    def named(column: str) -> str:
        return column.removesuffix(SUFFIX) if column.isidentifier() else f"`{column}`"

    wanted = []
    if time := time_column(texts):
        wanted.append([f"s({named(time)}, df=4)", named(time)][texts[time].nunique() < 10 :])
    wanted.append(
        [
            named(c)
            for c in group_columns(texts)
            if texts[c].value_counts().min() >= min(5, len(texts) / 30)
        ]
    )
    terms: list[str] = []
    for options in wanted if len(texts) >= 20 else []:
        terms += [term for term in options if _can_estimate([*terms, term], texts)][:1]
    return terms


def _can_estimate(terms: list[str], texts: pd.DataFrame) -> bool:
    try:
        build_design(" + ".join(terms), texts.iloc[:: 1 + len(texts) // 50_000])
    except StudyError:
        return False
    return True


def _quoted(value: str) -> str:
    return json.dumps(value, ensure_ascii=False)
