"""Scoring word sequences, and choosing those that are phrases."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from topicgrid.kernels.integers import count_ids
from topicgrid.vocabulary.counts import tally
from topicgrid.vocabulary.ngrams import stream_texts
from topicgrid.vocabulary.sequences import Sequences, find_sequences, spell
from topicgrid.vocabulary.settings import PhraseSettings, VocabularySettings
from topicgrid.vocabulary.stream import Stream


def score_collocations(
    texts: Iterable[str], language: str | Iterable[str] = "en", **settings: Any
) -> pd.DataFrame:
    """`score_candidates` from raw texts. Keywords are a vocabulary's keys, `phrases` among them."""
    checked = VocabularySettings.check(settings)
    return score_candidates(stream_texts(texts, language, checked), checked.phrases)


def score_candidates(stream: Stream, settings: PhraseSettings) -> pd.DataFrame:
    """One row for each sequence of 2 to `max_words` words that occurs `min_count` times."""
    words = stream.words
    levels = {
        found.n: found
        for found in find_sequences(stream, settings, settings.max_words, settings.min_count)
    }
    word_counts = count_ids(words.ids, len(words.lexicon))
    is_candidate = {
        n: (found.counts >= settings.min_count)
        & (count_ids(found.ids[found.is_whole], len(found.counts)) > 0)
        for n, found in levels.items()
    }

    def count_at(starts: np.ndarray, n: int) -> np.ndarray:
        return (
            word_counts[words.ids[starts]] if n == 1 else levels[n].counts[levels[n].id_at(starts)]
        )

    tables = []
    for n, found in levels.items():
        chosen = np.flatnonzero(is_candidate[n])
        starts, count = found.examples[chosen], found.counts[chosen]
        left = np.array([count_at(starts, cut) for cut in range(1, n)], float)
        right = np.array([count_at(starts + cut, n - cut) for cut in range(1, n)], float)
        offsets = np.searchsorted(found.starts, words.offsets)
        in_documents = tally(found.ids, offsets, len(found.counts)).indices
        containing = _mean_count_of_longer(found, levels, is_candidate)[chosen]
        table = {
            "token": spell(stream, starts, n),
            "phrase": spell(stream, starts, n, " "),
            "ngram": n,
            "count": count,
            "n_documents": count_ids(in_documents, len(found.counts))[chosen],
            **association(count, left, right, len(words.ids)),
            "c_value": np.log2(n) * (count - containing),
            "share_nested": _count_nested(found, levels, is_candidate)[chosen] / count,
        }
        tables.append(pd.DataFrame(table))
    return pd.concat(tables).sort_values(
        ["count", "token"], ascending=[False, True], ignore_index=True
    )


def association(
    count: np.ndarray, left: np.ndarray, right: np.ndarray, total: int
) -> dict[str, np.ndarray]:
    """PMI, NPMI, t and signed G². `left` and `right` are (cuts, sequences) counts of the parts."""
    expected = left * right / total
    pmi = np.log(count / expected.mean(axis=0))
    g2 = np.zeros_like(expected)
    for row, in_column in ((left, count), (total - left, right - count)):
        for column, observed in ((right, in_column), (total - right, row - in_column)):
            # A repeated word overlaps itself, which can push a cell under zero.
            ratio = np.where(observed > 0, observed * total / np.maximum(row * column, 1), 1)
            g2 += 2 * observed * np.log(ratio)
    return {
        "pmi": pmi,
        "npmi": pmi / -np.log(count / total),
        "t_score": (count - expected.mean(axis=0)) / np.sqrt(count),
        "g2": (np.sign(count - expected) * g2).mean(axis=0),
    }


def _mean_count_of_longer(
    found: Sequences, levels: dict[int, Sequences], is_candidate: dict[int, np.ndarray]
) -> np.ndarray:
    totals, numbers = np.zeros((2, len(found.counts)))
    for n in range(found.n + 1, max(levels) + 1):
        starts, counts = levels[n].examples[is_candidate[n]], levels[n].counts[is_candidate[n]]
        parts = np.sort([found.id_at(starts + shift) for shift in range(n - found.n + 1)], axis=0)
        is_new = np.diff(parts, axis=0, prepend=-1) > 0  # "a b a b" holds "a b" twice.
        np.add.at(totals, parts[is_new], np.broadcast_to(counts, parts.shape)[is_new])
        np.add.at(numbers, parts[is_new], 1)
    return totals / np.maximum(numbers, 1)


def _count_nested(
    found: Sequences, levels: dict[int, Sequences], is_candidate: dict[int, np.ndarray]
) -> np.ndarray:
    nested = np.zeros(len(found.starts), bool)
    if longer := levels.get(found.n + 1):
        index = np.searchsorted(found.starts, longer.starts[is_candidate[longer.n][longer.ids]])
        nested[index] = nested[index + 1] = True
    return count_ids(found.ids[nested], len(found.counts))


def select_collocations(scores: pd.DataFrame, **settings: Any) -> pd.DataFrame:
    """The rows that a rule keeps, best first, with its `score`. Keywords are `phrases` keys."""
    rule = PhraseSettings.check(settings)
    ranked = eligible_collocations(scores, rule)
    if rule.rule == "npmi":
        return ranked[ranked["npmi"] >= rule.min_npmi]
    return ranked.head(rule.n if rule.rule == "top_n" else 0)


def eligible_collocations(scores: pd.DataFrame, rule: PhraseSettings) -> pd.DataFrame:
    """The rows that meet a rule's minima, ranked by its `score`."""
    eligible = scores[
        (scores["count"] >= rule.min_count)
        & (scores["n_documents"] >= rule.min_documents)
        & (scores["ngram"] <= rule.max_words)
        & (scores["share_nested"] <= rule.max_share_nested)
    ]
    score = eligible[rule.measure if rule.rule == "top_n" else "npmi"]
    return eligible.assign(score=score).sort_values(["score", "token"], ascending=[False, True])


def compare_collocation_rules(
    scores: pd.DataFrame, rules: Mapping[str, Mapping[str, Any]]
) -> pd.DataFrame:
    """By rule and size: what it keeps, what all the rules share, and what it alone keeps."""
    kept = pd.concat(
        select_collocations(scores, **rule).assign(rule=name) for name, rule in rules.items()
    )
    n_rules = kept.groupby("token")["rule"].transform("size")
    kept = kept.assign(shared=n_rules == len(rules), alone=kept["token"].where(n_rules == 1))
    table = kept.groupby(["rule", "ngram"]).agg(
        n_selected=("token", "size"),
        occurrences=("count", "sum"),
        median_count=("count", "median"),
        n_shared=("shared", "sum"),
        only_here=("alone", lambda tokens: ", ".join(tokens.dropna().head(5))),
    )
    return table.reset_index()
