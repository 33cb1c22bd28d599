"""The settings of one named vocabulary."""

from typing import Literal, Self

from pydantic import field_validator, model_validator

from topicgrid.core.settings import (
    Count,
    CountOrZero,
    OneOrMore,
    Settings,
    Share,
    UserPath,
    setting,
)
from topicgrid.corpus.stop_lists import list_names
from topicgrid.errors import suggest

Measure = Literal["npmi", "pmi", "t_score", "g2", "c_value", "count"]
Metric = Literal["tf_idf", "tf", "idf", "count", "corpus_count", "n_documents"]
Grouping = Literal["ngram", "document", "all"]


class JoinSettings(Settings):
    """Which stop words may be part of a word sequence."""

    inner_stop_words: OneOrMore[str] = setting(
        list, "Stop words allowed inside sequences of three words or more, or `all`."
    )
    edge_stop_words: OneOrMore[str] = setting(
        list, "Stop words allowed first or last in a sequence (`my` for `my wife`), or `all`."
    )


class PhraseSettings(JoinSettings):
    """Phrases become single tokens, and their words are not counted again."""

    rule: Literal["npmi", "top_n", "none"] = setting(
        "npmi", "How phrases are found. The default is `none` if only files are given."
    )
    min_npmi: float = setting(0.5, "The threshold of the `npmi` rule.", ge=-1, le=1)
    n: Count = setting(1000, "How many phrases the `top_n` rule keeps.")
    measure: Measure = setting("t_score", "What the `top_n` rule ranks by.")
    min_count: Count = setting(5, "The fewest occurrences of a candidate.")
    min_documents: Count = setting(2, "The fewest documents that hold a phrase, listed ones too.")
    max_words: int = setting(3, "The most words in a candidate.", ge=2, le=12)
    max_share_nested: Share = setting(
        1.0, "Skip a candidate if more of its occurrences lie inside longer ones."
    )
    files: OneOrMore[UserPath] = setting(
        list, "MALLET replacement files: a phrase a line, optionally a tab and its replacement."
    )
    deletion_files: OneOrMore[UserPath] = setting(
        list, "Files of phrases to delete from the texts."
    )
    veto: OneOrMore[str] = setting(list, "Phrases that are never joined.")
    veto_files: OneOrMore[UserPath] = setting(list, "Files of such phrases.")

    @model_validator(mode="after")
    def _files_alone_find_nothing(self) -> Self:
        given = self.model_fields_set
        only_files = given <= {"files", "deletion_files", "veto", "veto_files", "min_documents"}
        if only_files and (self.files or self.deletion_files):
            self.rule = "none"
        return self


class QuantileSettings(Settings):
    """Keeps the (document, token) rows strictly above a quantile."""

    quantile: Share = setting(..., "The share of rows to remove.")
    metric: Metric = setting("tf_idf", "What the rows are ranked by.")
    by: Grouping = setting("ngram", "Within n-gram sizes, within documents, or overall.")


class VocabularySettings(JoinSettings):
    """What is counted, and which counts are kept. Filters run in the order listed."""

    stop_words: OneOrMore[UserPath] = setting(
        lambda: ["auto"],
        "`auto` (each text's own language), `none`, `tidytext`, language codes, or files.",
    )
    extra_stop_words: OneOrMore[str] = setting(list, "More words or phrases to remove.")
    keep_words: OneOrMore[str] = setting(list, "Words that always count, stop words or not.")
    frequent_stop_words: CountOrZero = setting(0, "Also remove this many most frequent words.")
    min_nchar: Count = setting(2, "The fewest characters in a word. One Han character is enough.")
    digits: bool | None = setting(
        None,
        "Words with digits. Default: `co2` and `ge2015` are words, and `20th` and `5km` are "
        "numbers. `true` admits both kinds, and `false` neither.",
    )
    abbreviations: bool = setting(True, "Admit words with inner dots, such as `U.S.`.")
    normalize: Literal["none", "stem", "lemma"] = setting(
        "none", "Replace words by Snowball stems or dictionary forms, in each text's language."
    )
    ngrams: Count = setting(1, "Count sequences of up to this many words, beside the words.")
    cross_punctuation: bool = setting(False, "Let n-grams and phrases span punctuation.")
    phrases: PhraseSettings = setting(
        lambda: PhraseSettings(rule="none"), "Rewrite the texts with compounds. Default: none."
    )
    min_tokens: Count = setting(1, "Drop documents with fewer words once stop words are gone.")
    min_documents: Count | None = setting(
        None,
        "Keep tokens found in this many documents. Default: 1% of them, from 2 to 5, and 1 in "
        "20,000 of a larger corpus.",
    )
    min_document_share: Share | None = setting(None, "Keep tokens in this share of documents.")
    max_documents: Count | None = setting(None, "Remove tokens found in more documents.")
    max_document_share: Share | None = setting(None, "Remove tokens in a larger share of them.")
    min_count: Count | None = setting(None, "Keep tokens that occur this often in the corpus.")
    max_count: Count | None = setting(None, "Remove tokens that occur more often.")
    max_types: Count | None = setting(None, "Keep this many of the most frequent tokens.")
    min_tf_idf: float | None = setting(None, "Keep rows with a tf-idf above this.", ge=0)
    tf_idf_quantile: Share | None = setting(
        None, "Keep rows above this quantile of tf-idf, within each n-gram size."
    )
    quantiles: OneOrMore[QuantileSettings] = setting(list, "Further quantile filters.")

    @field_validator("stop_words")
    @classmethod
    def _known_lists(cls, names: list[str]) -> list[str]:
        if "none" in names and len(names) > 1:
            raise ValueError("these lists are merged. To compare them, write [[auto], [none]].")
        for name in names:
            if name not in ("auto", "none") and not _is_file(name) and name not in list_names():
                raise ValueError(
                    f"{name!r} is neither a list nor a file; single words go in `extra_stop_words`."
                    f" {suggest(name, ('auto', 'none', *list_names()))}"
                )
        return names

    @property
    def stop_word_files(self) -> list[str]:
        """The entries of `stop_words` that are files."""
        return [name for name in self.stop_words if _is_file(name)]

    @property
    def files(self) -> list[str]:
        """Every file that this vocabulary reads."""
        phrases = self.phrases
        return [*self.stop_word_files, *phrases.files, *phrases.deletion_files, *phrases.veto_files]


def _is_file(name: str) -> bool:
    return "." in name or "/" in name
