"""Figures for choosing a model. Each takes the table of models or of their topics."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from topicgrid.plots.style import (
    COLOURS,
    WIDTH,
    label_points,
    new_figure,
    panels,
    series_style,
    wrapped,
)
from topicgrid.selection.similarity import SAME_THEME

SCORE_NAMES = {
    "heldout": "Held-out log likelihood a token",
    "npmi": "NPMI coherence",
    "coherence": "Semantic coherence",
    "exclusivity": "Exclusivity",
    "dispersion": "Dispersion",
    "agreement": "Agreement between starts",
}


def plot_frontier(models: pd.DataFrame) -> Figure:
    """Exclusivity against coherence, a panel for each vocabulary and model. A row that is
    `chosen` gets a ring."""
    grids = models.groupby(["vocabulary", "model"], sort=False)
    figure, axes = panels(len(grids), 2 if len(grids) in (2, 4) else 3, height=3.2)
    for ax, ((vocabulary, model), grid) in zip(axes, grids):
        frontier = grid[grid["frontier"]].sort_values("coherence")
        ax.plot("coherence", "exclusivity", "o", data=grid, color=COLOURS[0], mfc="white")
        ax.plot("coherence", "exclusivity", "o-", data=frontier, color=COLOURS[0])
        _ring_chosen(ax, grid, "coherence", "exclusivity")
        label_points(ax, grid["coherence"], grid["exclusivity"], grid["k"].astype(str))
        ax.xaxis.set_major_locator(MaxNLocator(5))
        ax.set(xlabel=SCORE_NAMES["coherence"], ylabel=SCORE_NAMES["exclusivity"])
        ax.set_title(wrapped(f"{vocabulary} · {model}", 36))
    return figure


def _ring_chosen(ax: Axes, models: pd.DataFrame, x: str, y: str) -> None:
    if "chosen" in models:
        own = models[models["chosen"]]
        ax.scatter(own[x], own[y], 130, facecolors="none", edgecolors="black", linewidths=1.2)


def plot_scores(models: pd.DataFrame) -> Figure:
    """Each score against K, a line for each model, for one vocabulary."""
    scores = [name for name in SCORE_NAMES if models[name].notna().any()]
    figure, axes = panels(len(scores), 2 if len(scores) == 4 else 3, height=2.3)
    for ax, score in zip(axes, scores):
        for i, (_, grid) in enumerate(models.groupby("model", sort=False)):
            ax.plot(grid["k"], grid[score], markersize=4, **series_style(i))
        _ring_chosen(ax, models, "k", score)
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


def plot_convergence(traces: Mapping[int, Sequence[float]]) -> Figure:
    """How far each K's objective lay from its last value, by iteration."""
    figure = new_figure(2.8)
    ax = figure.subplots()
    for i, (k, trace) in enumerate(traces.items()):
        distance = np.abs(np.array(trace[:-1]) / (trace[-1] or 1) - 1)
        steps = np.arange(len(distance)) + 1
        style = {"markevery": [-1] * bool(len(steps)), "markersize": 4, **series_style(i)}
        ax.plot(steps, np.log10(np.maximum(distance, 1e-7)), label=f"K = {k}", **style)
    ax.set_yticks([-7, -5, -3, -1], ["0.00001%", "0.001%", "0.1%", "10%"])
    ax.set(xlabel="Iteration", ylabel="Distance from the final objective")
    figure.legend(loc="outside right upper", ncols=1 + len(traces) // 12)
    return figure


def plot_flows(topics: pd.DataFrame, flows: pd.DataFrame) -> Figure:
    """A column of topics for each K, with lines to the most similar topics at the next K."""
    ks = sorted(topics["k"].unique())
    figure = new_figure(0.7 + 0.2 * max(ks[-1], 6), max(WIDTH, 1.8 * len(ks)))
    ax = figure.subplots()
    height = pd.Series(dtype=float)
    for column, k in enumerate(ks):
        own, links = topics[topics["k"] == k].set_index("topic"), flows[flows["next_k"] == k]
        # Each topic goes beside its closest forerunner, so that few lines cross.
        parents = links.sort_values("similarity").groupby("next_topic")["topic"].last()
        order = parents.map(height) if column else -own["prevalence"]
        before, height = height, (order.rank(method="first") - 0.5) / k
        ends = zip(links["topic"].map(before), links["next_topic"].map(height))
        lines = [[(column - 0.24, start), (column - 0.03, end)] for start, end in ends]
        colours = np.where(links["similarity"] >= SAME_THEME, COLOURS[0], "#c9cdd3")
        ax.add_collection(
            LineCollection(lines, lw=3 * links["similarity"] ** 2 + 0.4, colors=colours)
        )
        for topic, y in height.items():
            label = f"{topic} {_whole_words(own['words'][topic])}"
            ax.text(column, y, label, va="center", fontsize=7.5, in_layout=False)
    ax.set_xticks(np.arange(len(ks)) + 0.3, [f"K = {k}" for k in ks])
    ax.tick_params(length=0, labeltop=True, labelbottom=False)
    ax.set(xlim=(-0.05, len(ks) - 0.2), ylim=(1, 0), yticks=[], frame_on=False)
    return figure


def _whole_words(words: str) -> str:
    """As many as fit beside the next column, and at least one."""
    parts = words.split(", ")
    return next((text for n in (3, 2) if len(text := ", ".join(parts[:n])) <= 19), parts[0])
