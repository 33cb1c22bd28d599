"""Figures of one model's topics. `labels` is a Series of strings, indexed by topic."""

import pandas as pd
from matplotlib.figure import Figure

from topicgrid.plots.style import new_figure, percent, shorten


def plot_prevalence(prevalence: pd.Series, labels: pd.Series) -> Figure:
    """Mean shares, largest first."""
    ordered = prevalence.sort_values()
    figure = new_figure(0.8 + 0.21 * len(ordered))
    ax = figure.subplots()
    ax.barh(
        range(len(ordered)), ordered, tick_label=[shorten(x, 55) for x in labels[ordered.index]]
    )
    ax.xaxis.set_major_formatter(percent())
    ax.set(xlabel="Mean share of a document", ylim=(-0.7, len(ordered) - 0.3))
    return figure
