"""Tables for reading a vocabulary, from its tables of tokens and collocations."""

import numpy as np
import pandas as pd

from topicgrid.vocabulary.collocations import eligible_collocations
from topicgrid.vocabulary.settings import PhraseSettings


def frequency_curve(tokens: pd.DataFrame) -> pd.DataFrame:
    """The shares of `types` and `occurrences` that each minimum count, `threshold`, would keep."""
    types = tokens["count"].value_counts().sort_index(ascending=False)
    kept = pd.DataFrame({"types": types, "occurrences": types * types.index}).cumsum()
    return (kept / kept.iloc[-1]).iloc[::-1].rename_axis("threshold").reset_index()


def frequency_classes(tokens: pd.DataFrame, cut: int) -> pd.DataFrame:
    """The types and occurrences of the tokens that occur `cut` times or more, and of the rest."""
    parts = {
        f"High: {cut:,} occurrences or more": tokens[tokens["count"] >= cut],
        "Low: fewer": tokens[tokens["count"] < cut],
        "All": tokens,
    }
    table = pd.DataFrame(
        [(name, len(part), part["count"].sum()) for name, part in parts.items()],
        columns=["frequency", "types", "occurrences"],
    )
    shares = table[["types", "occurrences"]] / table[["types", "occurrences"]].iloc[-1]
    return table.join(shares.add_prefix("share_of_"))


def most_frequent_removed(tokens: pd.DataFrame, n: int = 20) -> pd.DataFrame:
    """For each step in `removed_by`: its `types`, their `occurrences` and the commonest `words`."""
    rows = []
    for step, part in tokens.groupby("removed_by", sort=False):
        top = part.nlargest(n, "count")
        words = ", ".join(
            f"{token} ({count:,})" for token, count in zip(top["token"], top["count"])
        )
        rows.append((step, len(part), part["count"].sum(), words))
    return pd.DataFrame(rows, columns=["step", "types", "occurrences", "words"])


def around_threshold(collocations: pd.DataFrame, rule: PhraseSettings, n: int = 12) -> pd.DataFrame:
    """The n candidates on each side of a rule's cut-off, best first, with `score`."""
    ranked = eligible_collocations(collocations[~collocations["vetoed"]], rule)
    cut = np.count_nonzero(ranked["npmi"] >= rule.min_npmi) if rule.rule == "npmi" else rule.n
    cut = min(int(cut), len(ranked))
    return ranked.iloc[max(cut - n, 0) : cut + n]


def joined_phrases(phrases: pd.DataFrame, tokens: pd.Series) -> pd.DataFrame:
    """The rows of a vocabulary's phrase table that are among its final `tokens`."""
    return phrases[phrases["token"].isin(tokens)]
