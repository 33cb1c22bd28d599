"""Figures of one model's topics. `labels` is a Series of strings, indexed by topic."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from topicgrid.plots.style import beside, new_figure, percent, shorten


def plot_prevalence(prevalence: pd.Series, labels: pd.Series) -> Figure:
    """Mean shares, largest first."""
    ordered = prevalence.sort_values()
    figure = new_figure(0.8 + 0.21 * len(ordered), beside(labels))
    ax = figure.subplots()
    ax.barh(range(len(ordered)), ordered, tick_label=[shorten(x) for x in labels[ordered.index]])
    ax.xaxis.set_major_formatter(percent())
    ax.set(xlabel="Mean share of a document", ylim=(-0.7, len(ordered) - 0.3))
    return figure


def plot_correlations(correlations: pd.DataFrame, labels: pd.Series) -> Figure:
    """A heat map, ordered so that topics which go together are neighbours."""
    matrix = correlations.pivot(index="topic", columns="other", values="correlation")
    matrix = matrix.loc[labels.index, labels.index]
    order = np.argsort(np.linalg.eigh(matrix.fillna(0))[1][:, -1], kind="stable")
    matrix, n = matrix.iloc[order, order], len(matrix)
    figure = new_figure(1.6 + max(2, 0.15 * n), beside(labels, max(7.5, 4 + 0.15 * n)))
    ax = figure.subplots()
    limit = max(np.nan_to_num(matrix.abs()).max(), 0.1)
    image = ax.pcolormesh(matrix, cmap="RdBu", vmin=-limit, vmax=limit, rasterized=n > 30)
    ax.set_yticks(np.arange(n) + 0.5, [shorten(x) for x in labels[matrix.index]], fontsize=7.5)
    ax.set_xticks(np.arange(n) + 0.5, matrix.index, fontsize=7.5, rotation=90 * (n > 20))
    ax.set(xlabel="Topic", ylim=(n, 0))
    figure.colorbar(image, label="Correlation", shrink=min(1, 25 / n))
    return figure
