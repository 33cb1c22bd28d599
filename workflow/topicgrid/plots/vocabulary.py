"""Figures of what a vocabulary's steps did."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter

from topicgrid.plots.style import COLOURS, panels, percent


def plot_steps(by_ngram: pd.DataFrame) -> Figure:
    """The types and occurrences left after each step, stacked by n-gram size."""
    steps = by_ngram["step"].unique()
    figure, axes = panels(2, height=1.1 + 0.3 * len(steps), sharey=True)
    names = {"n_types": "Distinct tokens", "n_occurrences": "Occurrences"}
    for ax, (column, name) in zip(axes, names.items()):
        table = by_ngram.pivot(index="step", columns="ngram", values=column).loc[steps].fillna(0)
        for size in table:
            left = table.cumsum(axis=1)[size] - table[size]
            ax.barh(steps, table[size], left=left, label=f"{size} word" + "s" * (size > 1))
        ax.xaxis.set_major_formatter(EngFormatter(sep=""))
        ax.set_xlabel(name)
    axes[0].invert_yaxis()
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside right upper")
    return figure


def plot_elbows(
    frequency: pd.DataFrame, tf_idf: pd.DataFrame, count_cut: float, tf_idf_cuts: list[float]
) -> Figure:
    """The shares that each threshold would keep. Both tables have `threshold`, `types` and
    `occurrences`; the cut-offs in use are drawn as dashed lines."""
    figure, axes = panels(2, height=2.8, sharey=True)
    for ax, curve, cuts in zip(axes, (frequency, tf_idf), ([count_cut], tf_idf_cuts)):
        ax.plot(curve["threshold"], curve["types"], color=COLOURS[0], label="Distinct tokens")
        ax.plot(curve["threshold"], curve["occurrences"], "-.", c=COLOURS[1], label="Occurrences")
        for cut in np.unique(cuts):
            ax.axvline(cut, color="black", linestyle="--", linewidth=0.8)
    axes[0].set(xscale="log", xlabel="Fewest occurrences in the corpus", ylabel="Share kept")
    axes[0].xaxis.set_major_formatter("{x:,.0f}")
    axes[0].minorticks_off()
    axes[0].yaxis.set_major_formatter(percent())
    axes[1].set(xlabel="Lowest tf-idf", ylim=(0, 1.03))
    axes[1].legend()
    return figure
