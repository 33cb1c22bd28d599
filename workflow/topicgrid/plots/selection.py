"""Figures for choosing a model. Each takes the table of models or of their topics."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from topicgrid.plots.style import COLOURS, label_points, panels, series_style, shorten

SCORE_NAMES = {
    "heldout": "Held-out log likelihood a token",
    "npmi": "NPMI coherence",
    "coherence": "Semantic coherence",
    "exclusivity": "Exclusivity",
    "dispersion": "Dispersion",
    "agreement": "Agreement between starts",
}


def plot_frontier(models: pd.DataFrame) -> Figure:
    """Exclusivity against coherence, a panel for each vocabulary and model."""
    grids = models.groupby(["vocabulary", "model"], sort=False)
    figure, axes = panels(len(grids), 2 if len(grids) in (2, 4) else 3, height=3.2)
    for ax, ((vocabulary, model), grid) in zip(axes, grids):
        frontier = grid[grid["frontier"]].sort_values("coherence")
        ax.plot("coherence", "exclusivity", "o", data=grid, color=COLOURS[0], mfc="white")
        ax.plot("coherence", "exclusivity", "o-", data=frontier, color=COLOURS[0])
        label_points(ax, grid["coherence"], grid["exclusivity"], grid["k"].astype(str))
        ax.xaxis.set_major_locator(MaxNLocator(5))
        ax.set(xlabel=SCORE_NAMES["coherence"], ylabel=SCORE_NAMES["exclusivity"])
        ax.set_title(f"{shorten(vocabulary, 28)} · {shorten(model, 12)}")
    return figure


def plot_scores(models: pd.DataFrame) -> Figure:
    """Each score against K, a line for each model, for one vocabulary."""
    scores = [name for name in SCORE_NAMES if models[name].notna().any()]
    figure, axes = panels(len(scores), 2 if len(scores) == 4 else 3, height=2.3)
    for ax, score in zip(axes, scores):
        for i, (_, grid) in enumerate(models.groupby("model", sort=False)):
            ax.plot(grid["k"], grid[score], markersize=4, **series_style(i))
        ax.xaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
        ax.set(xlabel="Topics (K)", title=SCORE_NAMES[score])
    figure.legend(axes[0].lines, models["model"].unique(), loc="outside upper right", ncols=5)
    return figure


def plot_spread(topics: pd.DataFrame) -> Figure:
    """Every topic's scores, by K, for one vocabulary and model."""
    figure, axes = panels(3, height=2.6)
    place, ks = pd.factorize(topics["k"], sort=True)
    jitter = 0.5 * (topics["topic"] * 0.618 % 1 - 0.5)
    for ax, score in zip(axes, ("coherence", "exclusivity", "npmi")):
        ax.plot(place + jitter, topics[score], "o", markersize=3, alpha=0.55)
        ax.plot(topics.groupby("k")[score].mean().to_numpy(), "_", color=COLOURS[1], ms=18, mew=2)
        step = max(1, len(ks) // 7)
        ax.set_xticks(np.arange(len(ks))[::step], ks[::step])
        ax.set(xlabel="Topics (K)", title=SCORE_NAMES[score])
    return figure
