"""A topic's top words, by five measures."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd
from scipy.special import xlogy

from topicgrid.core.patterns import have_matches
from topicgrid.corpus.spelling import normalize_word
from topicgrid.selection.word_scores import frex, top_indices, topic_shares
from topicgrid.vocabulary.stems import reduce_words

MEASURES = ("prob", "frex", "score", "lift", "relevance")


def term_scores(beta: np.ndarray, corpus_counts: np.ndarray, measure: str) -> np.ndarray:
    """(K, V) under `prob`, `frex`, `score`, `lift` or `relevance`."""
    if measure == "frex":
        return frex(beta, _shrink(topic_shares(beta), corpus_counts), 0.5)
    if measure == "lift":
        return beta * corpus_counts.sum() / np.maximum(corpus_counts, 1)
    if measure == "relevance":
        return xlogy(beta, term_scores(beta, corpus_counts, "lift"))
    if measure == "score":
        with np.errstate(divide="ignore"):
            logs = np.maximum(np.log(beta), -1000)
        return beta * (logs - logs.mean(axis=0))
    return {"prob": beta}[measure]


def _shrink(shares: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """James-Stein shrinkage: a rare word's apparent exclusivity is mostly chance."""
    even = 1 / len(shares)
    spread = (counts - 1) * ((shares - even) ** 2).sum(axis=0)
    weight = np.ones(len(counts))
    np.divide((shares * (1 - shares)).sum(axis=0), spread, out=weight, where=spread > 0)
    return shares + np.clip(weight, 0, 1) * (even - shares)


def topic_terms(
    beta: np.ndarray,
    tokens: Sequence[str],
    corpus_counts: np.ndarray,
    n: int = 20,
    measures: Iterable[str] = MEASURES,
) -> pd.DataFrame:
    """`topic`, `measure`, `rank`, `token`, the measure's `value` and the token's `probability`."""
    tables = []
    for measure in measures:
        scores = term_scores(beta, corpus_counts, measure)
        top = top_indices(scores, n)
        topic, rank = np.indices(top.shape).reshape(2, -1)
        table = {
            "topic": topic + 1,
            "measure": measure,
            "rank": rank + 1,
            "token": np.asarray(tokens, object)[top.ravel()],
            "value": scores[topic, top.ravel()],
            "probability": beta[topic, top.ravel()],
        }
        tables.append(pd.DataFrame(table))
    return pd.concat(tables).sort_values("topic", kind="stable", ignore_index=True)


def top_words(terms: pd.DataFrame, measure: str = "frex", n: int = 3) -> pd.Series:
    """Each topic's first n words as one string, by topic."""
    top = terms[terms["measure"] == measure].groupby("topic").head(n)
    return top.groupby("topic")["token"].agg(", ".join)


def automatic_labels(terms: pd.DataFrame, n: int = 3) -> pd.Series:
    """Each topic's most relevant tokens. A phrase takes the place of its own words."""

    def label(tokens: pd.Series) -> str:
        chosen: list[list[str]] = []
        for words in (token.partition("/")[0].split("_") for token in tokens.head(3 * n)):
            within = [place for place, other in enumerate(chosen) if {*other} < {*words}]
            if within and len(chosen) < n:
                chosen[within[0]] = words
                chosen = [other for other in chosen if not {*other} < {*words}]
            elif len(chosen) < n and not any({*words} <= {*other} for other in chosen):
                chosen.append(words)
        return ", ".join(map(" ".join, chosen))

    return terms[terms["measure"] == "relevance"].groupby("topic")["token"].agg(label)


def leading_words(terms: pd.DataFrame, n: int = 20) -> dict[int, list[str]]:
    """Each topic's first n words by score. They identify it in a label file."""
    top = terms[terms["measure"] == "score"].groupby("topic").head(n)
    return {int(topic): tokens.tolist() for topic, tokens in top.groupby("topic")["token"]}


def topic_word_mass(beta: np.ndarray, tokens: Sequence[str], pattern: str) -> pd.DataFrame:
    """`topic`, the `mass` of β on tokens that match a regular expression, and the top `words`."""
    matching = np.flatnonzero(have_matches(pattern, list(tokens), "reading.word_patterns"))
    part = beta[:, matching]
    words = [", ".join(tokens[matching[i]] for i in np.argsort(-row)[:4]) for row in part]
    table = pd.DataFrame({"topic": np.arange(len(beta)) + 1, "mass": part.sum(1), "words": words})
    return table.sort_values("mass", ascending=False, kind="stable", ignore_index=True)


def is_hidden(tokens: pd.Series, hidden: Iterable[str]) -> pd.Series:
    """A mask of the tokens or phrases that are among `hidden`, however those were typed."""
    unwanted = {"_".join(normalize_word(word).split()) for word in hidden}
    return tokens.astype("str").str.replace(" ", "_").isin(unwanted)


def for_display(
    terms: pd.DataFrame, hidden: Iterable[str] = (), language: str | None = None
) -> pd.DataFrame:
    """`terms` without `hidden` words. With a language, forms of one word share the first's row."""
    shown = terms[~is_hidden(terms["token"], hidden)]
    if not language:
        return shown
    tokens = shown["token"].unique().tolist()
    stem = shown["token"].map(dict(zip(tokens, reduce_words(tokens, "stem", language))))
    # A stemmer also joins "general" and "generous"; an inflection adds only a few letters.
    forms: dict[tuple[object, ...], list[list[str]]] = {}
    heads = {}
    for row, *key, token in zip(
        shown.index, shown["topic"], shown["measure"], stem, shown["token"]
    ):
        families = forms.setdefault(tuple(key), [])
        family = next((f for f in families if _is_inflection(f[0], token)), None)
        if family is None:
            families.append([token])
            heads[row] = families[-1]
        else:
            family.append(token)
    return shown.loc[list(heads)].assign(token=["/".join(family) for family in heads.values()])


def _is_inflection(first: str, second: str) -> bool:
    shared = next(
        (i for i, (a, b) in enumerate(zip(first, second)) if a != b), min(len(first), len(second))
    )
    endings = sorted([len(first) - shared, len(second) - shared])
    return endings[0] <= 1 and endings[1] <= 3
