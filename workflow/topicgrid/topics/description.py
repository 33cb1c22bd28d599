"""The tables by which one model is read."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from topicgrid.codebooks.categories import Codebook
from topicgrid.core.tables import stack
from topicgrid.corpus.columns import find_column, find_covariate
from topicgrid.corpus.overview import as_groups
from topicgrid.corpus.words import Words
from topicgrid.models.fit import Fit
from topicgrid.selection.word_scores import top_indices
from topicgrid.topics.categories import (
    KEYWORDS,
    SUGGESTIONS,
    keyword_table,
    suggest_keywords,
    without_topics,
)
from topicgrid.topics.documents import topic_documents
from topicgrid.topics.languages import language_terms, own_languages
from topicgrid.topics.phrases import topic_phrases
from topicgrid.topics.relations import topic_correlations
from topicgrid.topics.settings import ReadingSettings
from topicgrid.topics.terms import topic_terms, topic_word_mass
from topicgrid.topics.wording.comparison import compare_wording
from topicgrid.topics.wording.passages import are_general, passages
from topicgrid.topics.wording.sides import Sides
from topicgrid.vocabulary.learnt import Vocabulary
from topicgrid.vocabulary.placement import CountedCorpus

# More than are shown, so that enough remain once some are hidden or grouped.
_STORED_WORDS = 50
_MANY_WORDLESS = 0.15  # of a topic's documents


def describe_model(
    fit: Fit,
    corpus: CountedCorpus,
    vocabulary: Vocabulary,
    documents: pd.DataFrame,
    words: Words,
    settings: ReadingSettings,
    author: str | None = None,
    shares: np.ndarray | None = None,
) -> dict[str, pd.DataFrame]:
    """By file name. Prevalence counts copies; lists of words and documents leave them out.

    It is the mean of the `shares` that effects regress, so that a page's figures agree. Where a
    topic's documents are very short, the mean of θ is far too low.
    """
    tokens, originals = corpus.tokens, corpus.placement.originals
    theta, counts = originals.of_theta(fit.theta), originals.of_counts(corpus.counts)
    languages = corpus.placement.all.of_documents(documents["language"])
    documents, words = originals.of_documents(documents), originals.of_documents(words)
    one_per = (
        find_column(author, documents, "corpus.author")
        if author and settings.one_per_author
        else None
    )

    def pick(n: int, **options: Any) -> pd.DataFrame:
        return topic_documents(theta, documents, n, one_per=one_per, **options)

    picked = [
        pick(settings.n_documents).assign(selection="top", by=None, group=None),
        pick(settings.n_documents, seed=settings.seed).assign(selection="sample"),
    ]
    for name in settings.by or []:
        groups = as_groups(documents[find_covariate(name, documents, "reading.by")])
        picked.append(pick(1, groups=groups).assign(selection="group", by=name))
    masses = [
        topic_word_mass(fit.beta, tokens, pattern).assign(pattern=name)
        for name, pattern in settings.word_patterns.items()
    ]
    totals = np.asarray(corpus.training.sum(axis=0)).ravel()
    return {
        "terms": topic_terms(fit.beta, tokens, totals, _STORED_WORDS),
        "prevalence": pd.DataFrame(
            {
                "topic": np.arange(len(fit.beta)) + 1,
                "prevalence": _mean_shares(fit.theta if shares is None else shares),
                "mean_theta": fit.theta.mean(axis=0),
                "n_dominated": np.bincount(fit.theta.argmax(axis=1), minlength=len(fit.beta)),
                "wordless": _wordless_answers(theta, counts, words),
                "language": own_languages(fit.theta, languages, fit).array,
            }
        ),
        "documents": pd.concat(picked, ignore_index=True).astype({"by": "str", "group": "str"}),
        "correlations": topic_correlations(fit.beta, theta),
        "language_terms": language_terms(
            fit, theta, counts, tokens, documents["language"], _STORED_WORDS
        ),
        "word_mass": stack(masses, "topic mass words pattern"),
        "phrases": topic_phrases(
            fit.beta, theta, words, documents["language"].to_numpy(), vocabulary
        ),
        "versions": stack([], "topic group words n_dominated"),
        "keywords": stack([], KEYWORDS),
        "suggestions": stack([], SUGGESTIONS),
    }


def _mean_shares(shares: np.ndarray) -> np.ndarray:
    means = np.maximum(shares.mean(axis=0), 0)
    return means / means.sum()


def describe_wording(
    fit: Fit,
    corpus: CountedCorpus,
    sides: Sequence[Sides],
    picked: pd.DataFrame,
    threads: int = 1,
) -> dict[str, pd.DataFrame]:
    """`wording`, and the `picked` documents with one to quote for each group."""
    originals = corpus.placement.originals  # A copy is no further evidence.
    theta, counts = originals.of_theta(fit.theta), originals.of_counts(corpus.counts)
    own = [side.of(originals.of_documents) for side in sides]
    wording = compare_wording(fit.beta, theta, counts, corpus.tokens, own, threads)
    wording = wording.astype({"clear": bool}).assign(general=are_general)
    quoted = passages(wording, theta, counts, corpus.tokens, own)
    quoted = quoted.assign(
        document_id=originals.ids[quoted.pop("row").to_numpy(int)], rank=1, selection="wording"
    )
    texts = dict.fromkeys(["document_id", "by", "group"], "str")
    return {
        "wording": wording,
        "documents": pd.concat([picked, quoted][: 1 + bool(len(quoted))], ignore_index=True).astype(
            texts
        ),
    }


def group_versions(fit: Fit, corpus: CountedCorpus, names: Sequence[str], n: int) -> pd.DataFrame:
    """Each `group`'s most probable `words` in its own version of each `topic`, and the number of
    its documents whose main topic that is."""
    assert fit.group_beta is not None and corpus.groups is not None
    originals, tokens = corpus.placement.originals, np.asarray(corpus.tokens, object)
    main, groups = originals.of_theta(fit.theta).argmax(axis=1), originals.of_counts(corpus.groups)
    rows = [
        (topic + 1, name, ", ".join(tokens[top]), np.sum((main == topic) & (groups == group)))
        for group, (name, beta) in enumerate(zip(names, fit.group_beta))
        for topic, top in enumerate(top_indices(beta, n))
    ]
    return pd.DataFrame(rows, columns=["topic", "group", "words", "n_dominated"])


def describe_codebook(
    fit: Fit,
    corpus: CountedCorpus,
    codebook: Codebook,
    by_category: Any,
    by_keyword: Any,
    tables: dict[str, pd.DataFrame],
) -> dict[str, pd.DataFrame]:
    """What a codebook changes in those `tables`. Its hits have a row for each document."""
    originals, absent = corpus.placement.originals, fit.absent + 1
    theta, hits = originals.of_theta(fit.theta), originals.of_documents(by_category)
    keywords = [category.keywords for category in codebook.values()]
    main = theta.argmax(axis=1)
    is_named = np.flatnonzero(main < len(codebook))
    has_keyword = pd.Series(sparse.csr_array(hits)[is_named, main[is_named]] > 0)
    prevalence = tables["prevalence"].assign(
        is_absent=lambda table: table["topic"].isin(absent),
        with_keyword=has_keyword.groupby(main[is_named]).mean(),
    )
    # An absent category has no words or documents, and the first in order would stand in.
    listed = "terms", "documents", "wording", "language_terms", "phrases", "correlations"
    suggestions = suggest_keywords(originals.of_counts(corpus.counts), corpus.tokens, hits, theta)
    return {name: without_topics(tables[name], absent) for name in listed} | {
        "prevalence": prevalence,
        "keywords": keyword_table(keywords, originals.of_documents(by_keyword), theta),
        "suggestions": suggestions,
    }


def _wordless_answers(theta: np.ndarray, counts: Any, words: Words) -> Any:
    """Where many of a topic's documents keep no token, as "None." does, the commonest one."""
    main, answers = theta.argmax(axis=1), pd.array([None] * theta.shape[1], "str")
    empty = np.flatnonzero(np.diff(counts.indptr) == 0)
    for topic in np.unique(main[empty]):
        own = empty[main[empty] == topic]
        said = Counter(" ".join(words[row]) for row in own[:: 1 + len(own) // 10_000].tolist())
        ((answer, n),) = said.most_common(1)
        if n > 1 and len(own) >= _MANY_WORDLESS * np.count_nonzero(main == topic):
            answers[topic] = answer[:40]
    return answers
