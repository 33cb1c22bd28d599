"""The explorer's topics, and their matches in the other fits."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from markupsafe import escape

from topicgrid.plots.effects import effect_series
from topicgrid.reports.names import model_name
from topicgrid.reports.pages import isolate_right_to_left
from topicgrid.reports.topic_page import topic_summary, word_lists
from topicgrid.study.findings import Findings
from topicgrid.study.results import model_key
from topicgrid.topics.layout import topic_circles
from topicgrid.topics.specifications import CONTRAST

_FIT = ["vocabulary", "model", "k"]
_CONTRAST = [column for column in CONTRAST if column != "topic"]
_ESTIMATE = ["estimate", "low", "high"]
_MEASURES = "relevance", "prob", "frex"
_MOST_CONTRASTS = 8  # of one topic


def describe_topics(findings: Findings, beta: np.ndarray) -> dict[str, Any]:
    """`topics`, and the `fits` in whose order each has its `matches`."""
    scored = pd.read_parquet(findings.results.selection["topics"])
    matches = findings["robustness"].assign(key=_keys).query("key != @findings.key")
    matches = matches.drop_duplicates(["key", "topic"]).set_index(["key", "topic"])
    scored = scored.assign(key=_keys).sort_values(_FIT, kind="stable")
    compared = {findings.key, *matches.index.get_level_values("key")}
    fits = [
        {
            "key": key,
            "name": model_name(rows.iloc[0]),
            "topics": {
                int(row.topic): {"words": row.top_words.split(", ")} for row in rows.itertuples()
            },
        }
        for key, rows in scored.groupby("key", sort=False)
        if key in compared
    ]
    circles = topic_circles(beta, findings.topics["prevalence"].to_numpy()).tolist()
    topics = [
        {
            "number": topic,
            "automatic": row["automatic"],
            "prevalence": row["prevalence"],
            "verdict": row["verdict"],
            "circle": circle,
            "sentences": [isolate_right_to_left(escape(s)) for s in topic_summary(findings, topic)],
            "words": list(word_lists(findings, topic, _MEASURES).items()),
            "curves": list(_curves(findings, topic)),
            **_matches(findings, topic, matches, [fit["key"] for fit in fits]),
        }
        for (topic, row), circle in zip(findings.topics.iterrows(), circles)
    ]
    return {"topics": topics, "fits": fits}


def _keys(table: pd.DataFrame) -> list[str]:
    return [model_key(fit) for fit in table[_FIT].to_dict("records")]


def _numbers(table: pd.DataFrame) -> list[list[float | None]]:
    return (
        table[_ESTIMATE]
        .round(6)
        .astype(object)
        .where(table[_ESTIMATE].notna(), None)
        .to_numpy()
        .tolist()
    )


def _curves(findings: Findings, topic: int) -> Iterator[dict[str, Any]]:
    for effect, question in findings.questions.items():
        rows = findings.curves(effect, findings.of_topic("effects", topic)).dropna(
            subset="estimate"
        )
        if rows.empty:
            continue
        along, is_curve, parts = effect_series(rows, question["vary"])
        series = []
        for name, part in parts:
            part = part.sort_values(along) if is_curve else part
            is_number = is_curve and pd.api.types.is_numeric_dtype(part[along])
            xs = (
                part[along]
                if is_number
                else part[along].astype("str").str.replace(r"(?<=-\d\d) (?=\d\d:)", "T", regex=True)
            )
            points = [[x, *numbers] for x, numbers in zip(xs.tolist(), _numbers(part))]
            series.append({"name": name.replace("\n", " "), "points": points})
        yield {"effect": effect, "along": along, "is_curve": is_curve, "series": series}


def _matches(
    findings: Findings, topic: int, matches: pd.DataFrame, keys: list[str]
) -> dict[str, Any]:
    """The names of its clearest `contrasts`, and in each fit its parts and those contrasts."""
    own = findings.of_topic("contrasts", topic).dropna(subset="estimate").sort_values("p_value")
    own = own.head(_MOST_CONTRASTS)
    others = findings.of_topic("specifications", topic).dropna(subset="estimate")
    places = others[_CONTRAST].itertuples(index=False)
    estimates = {(key, *place): n for key, place, n in zip(_keys(others), places, _numbers(others))}

    def match(key: str) -> dict[str, Any]:
        if key == findings.key:
            return {"status": "chosen", "parts": [topic], "contrasts": _numbers(own)}
        row = matches.loc[key, topic]
        return {
            "status": row["status"],
            "parts": [int(part) for part in row["parts"]] or [int(row["matched_topic"])],
            "similarity": row["similarity"],
            "chance": row["chance"],
            "contrasts": [estimates.get((key, *c)) for c in own[_CONTRAST].itertuples(index=False)],
        }

    names = [
        f"{row.covariate} {row.level} against {row.reference}"
        + f" (effect “{row.effect}”)" * (len(findings.questions) > 1)
        for row in own.itertuples()
    ]
    return {"contrasts": names, "matches": [match(key) for key in keys]}
