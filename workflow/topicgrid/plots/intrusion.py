"""Figures of intrusion tests."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from topicgrid.plots.style import COLOURS, GREY, beside, new_figure, percent, shorten
from topicgrid.validation.intrusion.keys import TESTS


def plot_tests(scores: pd.DataFrame) -> Figure:
    """One key's rows of `score_tests`."""
    figure = new_figure(0.8 + 0.4 * len(scores), 7)
    axes, places = figure.subplots(), np.arange(len(scores))
    _shares(axes, scores, places)
    axes.vlines(scores["chance"], places - 0.35, places + 0.35, GREY, "dashed")
    axes.set_yticks(places, scores["test"].map(TESTS))
    axes.set_ylim(len(scores) - 0.5, -0.5)
    return figure


def plot_topics(scores: pd.DataFrame) -> Figure:
    """One key's rows of `score_topics`: a panel for each test, and the weakest topics last."""
    order = scores.groupby("topic")["share"].mean().sort_values(ascending=False, kind="stable")
    named = scores.get("label", scores["words"]).fillna(scores["words"])
    words = named.groupby(scores["topic"]).first()
    tests = [test for test in TESTS if test in set(scores["test"])]
    figure = new_figure(1 + 0.22 * len(order), beside(words))
    row = figure.subplots(1, len(tests), sharey=True, squeeze=False)[0]
    for axes, test in zip(row, tests):
        rows = scores[scores["test"] == test]
        _shares(axes, rows, order.index.get_indexer(rows["topic"]))
        axes.axvline(rows["chance"].iloc[0], color=GREY, linestyle="dashed")
        axes.set_title(TESTS[test])
    row[0].set_yticks(range(len(order)), [shorten(f"{k}: {words[k]}") for k in order.index])
    row[0].set_ylim(len(order) - 0.5, -0.5)
    return figure


def _shares(axes: Axes, scores: pd.DataFrame, places: np.ndarray) -> None:
    axes.hlines(places, scores["low"], scores["high"], COLOURS[0])
    axes.plot(scores["share"], places, "o", color=COLOURS[0], markersize=5)
    axes.set(xlim=(-0.04, 1.04), xticks=[0, 0.5, 1], xlabel="Intruders found")
    axes.xaxis.set_major_formatter(percent())
