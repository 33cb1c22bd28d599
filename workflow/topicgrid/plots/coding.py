"""Figures of a coded sample."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from topicgrid.plots.style import COLOURS, beside, new_figure, percent, shorten


def plot_shares(prevalence: pd.DataFrame) -> Figure:
    """Corrected shares with their intervals, largest first, beside the model's own."""
    rows = prevalence.sort_values("estimate")
    figure = new_figure(1.2 + 0.23 * len(rows), beside(rows["category"]))
    ax, places = figure.subplots(), np.arange(len(rows))
    ax.hlines(places, rows["low"], rows["high"], COLOURS[0])
    ax.plot(rows["estimate"], places, "o", color=COLOURS[0], markersize=5, label="Corrected")
    ax.plot(rows["uncorrected"], places, "x", color=COLOURS[1], label="The model alone")
    ax.set_yticks(places, [shorten(name) for name in rows["category"]])
    ax.xaxis.set_major_formatter(percent())
    ax.set(xlabel="Share of the documents", xlim=(0, None), ylim=(-0.7, len(rows) - 0.3))
    figure.legend(loc="outside upper center", ncols=2)
    return figure


def plot_confusion(confusion: pd.DataFrame, names: list[str]) -> Figure:
    """People's categories in rows, and the model's in columns. Both are numbered as `names`."""
    counts = confusion.pivot(index="category", columns="guess", values="model")
    matrix, n = counts.reindex(index=names, columns=names).fillna(0).to_numpy(), len(names)
    figure = new_figure(1.2 + max(2.2, 0.24 * n), beside(names, max(6.5, 3.2 + 0.24 * n)))
    ax, shares = figure.subplots(), matrix / np.maximum(matrix.sum(axis=1, keepdims=True), 1e-9)
    ax.pcolormesh(shares, cmap="Blues", vmin=0, vmax=1, rasterized=n > 30)
    for row, column in zip(*matrix.nonzero()):
        colour = "white" if shares[row, column] > 0.55 else "black"
        text = f"{round(matrix[row, column], 1):g}"
        ax.text(column + 0.5, row + 0.5, text, ha="center", va="center", fontsize=6.5, color=colour)
    middles = np.arange(n) + 0.5
    ax.set_yticks(
        middles, [f"{shorten(name)} ({i})" for i, name in enumerate(names, 1)], fontsize=8
    )
    ax.set_xticks(middles, map(str, range(1, n + 1)), fontsize=8)
    ax.set(xlabel="The model's category", ylabel="People's category", ylim=(n, 0))
    return figure
