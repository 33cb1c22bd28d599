"""From texts as they were read to texts that are clean and have a side and a language."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import pandas as pd
import pyarrow.compute as pc

from topicgrid.core.arrays import as_strings
from topicgrid.corpus.cleaning import rejoin_words, remove_noise
from topicgrid.corpus.columns import find_column
from topicgrid.corpus.languages import assign_languages
from topicgrid.corpus.ledger import Ledger
from topicgrid.corpus.settings import CleaningSettings, LanguageSettings, SplitSettings
from topicgrid.corpus.split import split_texts
from topicgrid.errors import StudyError, some


class Prepared(NamedTuple):
    """The texts, and the two things that were learnt from their training side."""

    texts: pd.DataFrame
    main_language: str
    rejoined_words: list[str]


def prepare_texts(
    texts: pd.DataFrame,
    cleaning: CleaningSettings | None = None,
    languages: LanguageSettings | None = None,
    split: SplitSettings | None = None,
    *,
    pool_by: Sequence[str] = (),
    known_words: Collection[str] = (),
    ledger: Ledger | None = None,
) -> Prepared:
    """Adds `split` and `language`. `known_words` also count as evidence for rejoining."""
    cleaning, languages = cleaning or CleaningSettings(), languages or LanguageSettings()
    ledger = ledger or Ledger()
    sides = split_texts(texts, split or SplitSettings(), pool_by)
    cleaned = remove_noise(as_strings(texts["text"]), cleaning)
    rejoined: list[str] = []
    if cleaning.hyphens:
        cleaned, rejoined = rejoin_words(cleaned, sides == "train", known_words)
    is_empty = ~pc.match_substring_regex(cleaned, r"\S").to_numpy(zero_copy_only=False)
    texts = texts.assign(text=pd.array(cleaned, "str"), split=sides)
    texts = ledger.drop(texts, is_empty, "cleaning", "nothing is left after cleaning")
    if texts.empty:
        raise StudyError(f"cleaning: nothing is left of the {len(sides):,} texts.")

    is_training = (texts["split"] == "train").to_numpy()
    found, main = assign_languages(
        as_strings(texts["text"]), languages.method, languages.default, is_training
    )
    texts = texts.assign(language=found)
    if languages.column:
        texts["language"] = _stated_languages(texts, languages.column).fillna(texts["language"])
    if languages.keep:
        present = texts["language"].value_counts().index
        is_other = ~texts["language"].isin(
            [*languages.keep, *["nb", "nn"] * ("no" in languages.keep)]
        )
        texts = ledger.drop(texts, is_other, "language", "language: " + texts["language"])
        if texts.empty:
            raise StudyError(f"languages.keep: no text is left. The texts are in {some(present)}.")
    return Prepared(texts.reset_index(drop=True), main, rejoined)


def _stated_languages(texts: pd.DataFrame, name: str) -> pd.Series:
    stated = texts[find_column(name, texts, "languages.column")].astype("str")
    codes = stated.str.lower().str.extract(r"^\s*([a-z]{2})(?:[-_]\w+)?\s*$")[0]
    unreadable = stated[codes.isna() & stated.notna() & (stated != "und")]
    if len(unreadable):
        raise StudyError(
            f"languages.column: {some(unreadable.unique())} are not two-letter codes such as `en`. "
            "Recode them, or leave this key out to detect the languages."
        )
    return codes
