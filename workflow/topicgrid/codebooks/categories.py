"""A codebook and its file. The workflow reads it on every run, so this stays light."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from pydantic import field_validator

from topicgrid.core.settings import Settings, setting
from topicgrid.core.yaml_files import read_yaml
from topicgrid.errors import StudyError, some

NONE = "none of these"
MAX_CATEGORIES, MAX_KEYWORDS = 500, 20_000
_NAME_COLUMNS = "category", "name", "label", "code"
_SEPARATORS = re.compile(r"[,;|\n，、؛،]")


class Category(Settings):
    """What a codebook says of one."""

    description: str = setting("", "A sentence or two on what belongs in it.")
    keywords: list[str] = setting(list, "Words or phrases. A final * stands for any ending.")

    @field_validator("description", mode="before")
    @classmethod
    def _one_line(cls, given: Any) -> Any:
        return plain(given or "") if isinstance(given, str | None) else given

    @field_validator("keywords", mode="before")
    @classmethod
    def _listed(cls, given: Any) -> Any:
        typed = given if isinstance(given, list) else [given]
        if not all(isinstance(item, str | None) for item in typed):
            return typed
        parts = (plain(part) for item in typed for part in _SEPARATORS.split(item or ""))
        spellings: dict[str, str] = {}
        for part in filter(None, parts):
            spellings.setdefault(part.casefold(), part)
        keywords = list(spellings.values())
        for keyword in keywords:
            if not re.search(r"[^\W_]", keyword) or re.search(r"\*\S|(?<!\w)\*", keyword):
                raise ValueError(f"{keyword!r} is no word or phrase. A * can only end a word.")
        return keywords


# By name, in the order of the file.
Codebook = dict[str, Category]


def plain(text: str) -> str:
    """With composed accents and single spaces."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def folded(name: str) -> str:
    """The same for two ways of typing one name."""
    return plain(name).replace("’", "'").casefold()


def read_codebook(path: str | Path) -> Codebook:
    """From YAML, or from a table with the columns `category`, `description` and `keywords`."""
    if not Path(path).is_file():
        raise StudyError(f"there is no file {str(path)!r}.")
    is_yaml = Path(path).suffix.lower() in (".yaml", ".yml")
    return as_codebook(read_yaml(path, as_text=True).items() if is_yaml else _rows(path), path)


def as_codebook(entries: Iterable[tuple[Any, Any]], source: object) -> Codebook:
    """From names with their entries. A list stands for keywords, and a text for a description."""
    codebook: Codebook = {}
    taken = {NONE}
    for typed, entry in entries:
        name = plain(str(typed or ""))
        if not name or folded(name) in taken:
            cause = f"is given twice, or is the answer {NONE!r}" if name else "has no name"
            raise StudyError(f"{source}: the category {name!r} {cause}. Give it its own name.")
        taken.add(folded(name))
        if not isinstance(entry, Mapping | None):
            entry = {"keywords" if isinstance(entry, list) else "description": entry}
        try:
            codebook[name] = Category.check(entry)
        except StudyError as error:
            raise StudyError(f"{source}, category {name!r}: {error}") from None
    n_keywords = sum(len(category.keywords) for category in codebook.values())
    if not 0 < len(codebook) <= MAX_CATEGORIES or n_keywords > MAX_KEYWORDS:
        raise StudyError(
            f"{source} has {len(codebook):,} categories and {n_keywords:,} keywords. A codebook "
            f"takes 1 to {MAX_CATEGORIES} categories, and up to {MAX_KEYWORDS:,} keywords."
        )
    return codebook


def as_json(codebook: Codebook) -> dict[str, Any]:
    """Its items are what `as_codebook` takes."""
    return {name: category.model_dump() for name, category in codebook.items()}


def _rows(path: str | Path) -> Iterable[tuple[str, dict[str, str]]]:
    """A category may take several rows, as where each keyword has its own."""
    from topicgrid.corpus.readers.tables import read_cells

    table = read_cells(path).table.rename(columns=lambda name: folded(name).removesuffix("s"))
    names = next((column for column in _NAME_COLUMNS if column in table), None)
    if not names or not {"description", "keyword"} & set(table):
        raise StudyError(
            f"{path} needs a column `category`, with `description`, `keywords` or both. Its "
            f"columns are {some(table)}."
        )
    table = table.reindex(columns=[names, "description", "keyword"], fill_value="")
    merged: dict[str, tuple[str, dict[str, str]]] = {}
    name = ""
    for typed, description, keywords in table.itertuples(index=False):
        # Merged cells, and people, leave the name out beside further keywords.
        name = typed.strip() or name * (not description.strip())
        if name or description.strip() or keywords.strip():
            _, entry = merged.setdefault(folded(name), (name, {"description": "", "keywords": ""}))
            entry["description"] += f" {description}" * (description not in entry["description"])
            entry["keywords"] += f",{keywords}"
    return merged.values()
