"""A first configuration, from a look at the user's files."""

import json
import re
from os.path import abspath, expanduser
from pathlib import Path
from textwrap import fill

import pandas as pd
import pyarrow as pa

from topicgrid.core.progress import log
from topicgrid.corpus.columns import AUTHOR_NAME, SUFFIX, user_columns
from topicgrid.corpus.languages import assign_languages
from topicgrid.corpus.overview import group_columns, time_column
from topicgrid.corpus.readers.archives import unpacked
from topicgrid.corpus.readers.files import text_files
from topicgrid.corpus.readers.formats import PLAIN, is_table
from topicgrid.corpus.readers.rows import opens_with_header
from topicgrid.corpus.readers.settings import CorpusSettings
from topicgrid.corpus.readers.tables import read_cells
from topicgrid.corpus.texts import read_texts
from topicgrid.corpus.tokenizer import tokenize
from topicgrid.design.matrices import build_design
from topicgrid.embeddings.settings import (
    LEAST_ENGLISH,
    SHORT_WORDS,
    extra_for,
    installation,
    is_installed,
)
from topicgrid.embeddings.sources import default_model
from topicgrid.errors import StudyError

_TEXT = r"(?i)^((.*\.)?(full_?)?text|body|content|abstract|AB|speech|message)$"
_ID = re.compile(
    r"(?i)(.*[_ .])?(id|id_str|key|doi|eid)|(doc|response|text|post|file|speech)id|UT"
    "|respondent|participant"
)
# Groupings that studies ask about, and columns that tell of the data rather than the texts.
_GROUPING = re.compile(r"(?i)party|treat|condition|group|gender|sex|source|outlet|region|country")
_INCIDENTAL = re.compile(
    r"(?i)type|status|format|version|finished|progress|truncated|lang|^is_|sensitive|^user\.|"
    r"favorited|retweeted|split|channel"
)
_NO_TREND = re.compile(r"(?i)birth|born|death|died|\bdob\b|load|updated|retrieved|user\.")
_SAMPLE = 2000  # texts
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
{by_meaning}  stm: {{}}  # five values of K scaled to the corpus, or {{k: [10, 20, 30]}}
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
    if text := text or _text_column(corpus):
        keys["text"] = text
    texts = read_texts(CorpusSettings.check(keys))
    columns = user_columns(texts)
    complete = [column for column in columns if texts[column].notna().all()]
    candidates = {
        "id": [c for c in complete if _ID.fullmatch(c.removesuffix(SUFFIX)) and texts[c].is_unique],
        "author": [
            c for c in complete if AUTHOR_NAME.fullmatch(c) and 2 < texts[c].nunique() < len(texts)
        ],
    }
    keys |= {key: names[0].removesuffix(SUFFIX) for key, names in candidates.items() if names}
    keys["path"] = (path.relative_to(home) if path.is_relative_to(home) else path).as_posix()
    usable = texts[["text_id", *(c for c in complete if c not in (*candidates["id"], "file"))]]
    usable = usable.drop(columns=[*candidates["author"], *filter(_NO_TREND.search, usable)])
    return _DRAFT.format(
        corpus="\n".join(f"  {key}: {_quoted(value)}" for key, value in keys.items()),
        columns=", ".join(_quoted(column.removesuffix(SUFFIX)) for column in columns) or "none",
        covariates=_quoted("~ " + (" + ".join(_terms(usable)) or "1")),
        by_meaning=_by_meaning(texts["text"]),
    )


def _by_meaning(texts: pd.Series) -> str:
    """The lines for the family that suits short texts and several languages, if these are such."""
    sample = texts.iloc[:: 1 + len(texts) // _SAMPLE]
    languages = assign_languages(pa.array(sample, pa.large_string()), "detector")[0]
    is_mixed = pd.Series(languages).value_counts(normalize=True).max() < LEAST_ENGLISH
    if not (is_mixed or tokenize(sample).lengths.mean() < SHORT_WORDS):
        return ""
    reason = "Your texts are " + ("in several languages" if is_mixed else "short")
    if is_installed(extra := extra_for(default_model(languages))):
        return f"  embedding: {{}}  # {reason}, so topics go by meaning. The STM checks them.\n"
    advice = (
        f"{reason}, and topics by meaning would suit them better. To get those, "
        f"{installation(extra)}, and then take the # from before `embedding` in the configuration."
    )
    log.warning(advice)
    comment = fill(advice, 100, initial_indent="  # ", subsequent_indent="  # ")
    return f"{comment}\n  # embedding: {{}}\n"


def _text_column(corpus: str) -> str | None:
    """Of the first table: one with a usual name, or else the longest that holds running words."""
    files = text_files(CorpusSettings(path=corpus))[1]
    with unpacked({file: file.name for file in files}) as sources:
        for path, name, _ in sources:
            if path.suffix.lower() in PLAIN and opens_with_header(path, "AB"):
                return "AB"  # Web of Science's abstracts.
            if is_table(name):
                if "text" not in (cells := read_cells(path, "text").table):
                    cells = read_cells(path).table
                return _wordiest(cells.head(5000)) if len(cells) else None
    return None


def _wordiest(cells: pd.DataFrame) -> str:
    def words(column: pd.Series) -> float:
        is_data = column.str.match(r"""\s*(?:\{["']|\[[{"'\d]|https?://\S*$)""")
        return column.mask(is_data, "").str.len().mean()

    lengths = cells.apply(words)
    named = lengths[lengths > 0].filter(regex=_TEXT)
    exact = [name for name in named.index if name.casefold() == "text"]
    return str(exact[0] if exact else (named if len(named) else lengths).idxmax())


def _terms(texts: pd.DataFrame) -> list[str]:
    """A trend and one grouping, if they can be estimated."""

    def named(column: str) -> str:
        return column.removesuffix(SUFFIX) if column.isidentifier() else f"`{column}`"

    wanted = []
    if time := time_column(texts):
        wanted.append([f"s({named(time)}, df=4)", named(time)][texts[time].nunique() < 10 :])
    groups = [
        c
        for c in group_columns(texts)
        if texts[c].value_counts().min() >= min(5, len(texts) / 30) or _GROUPING.search(c)
    ]
    groups.sort(key=lambda column: not _GROUPING.search(column))
    wanted.append([named(column) for column in groups if not _INCIDENTAL.search(column)])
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
