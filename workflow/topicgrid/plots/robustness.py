"""Figures of what survives other choices."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from topicgrid.plots.effects import draw_effect
from topicgrid.plots.style import COLOURS, GREY, beside, new_figure, shorten, wrapped

_STATUS_COLOURS = {
    "recurs": COLOURS[0],
    "splits": COLOURS[5],
    "merges": COLOURS[4],
    "vanishes": "#d5d8dd",
}
_MAX_NAMED = 25


def plot_survival(matches: pd.DataFrame, labels: pd.Series) -> Figure:
    """For each topic, the number of other fits in which it recurs, splits, merges or vanishes."""
    table = pd.crosstab(matches["topic"], matches["status"])
    table = table.reindex(labels.index, columns=list(_STATUS_COLOURS), fill_value=0)
    table = table.iloc[np.argsort(table["recurs"] + table["splits"], kind="stable")]
    figure = new_figure(1.1 + 0.21 * len(table), beside(labels))
    ax = figure.subplots()
    rows = np.arange(len(table))
    for status, colour in _STATUS_COLOURS.items():
        left = table.cumsum(axis=1)[status] - table[status]
        ax.barh(rows, table[status], left=left, color=colour, label=status)
    ax.set_yticks(rows, [shorten(label) for label in labels[table.index]])
    ax.set(xlabel="Other fits", ylim=(-0.7, len(table) - 0.3))
    ax.locator_params("x", integer=True)
    figure.legend(loc="outside upper right", ncols=4)
    return figure


def draw_specification_curve(ax: Axes, rows: pd.DataFrame) -> None:
    """One contrast of one topic in every fit that finds the topic, from lowest to highest."""
    rows = rows.dropna(subset="estimate").sort_values("estimate")
    place = np.arange(len(rows))
    colours = np.where(rows["is_chosen"], COLOURS[1], COLOURS[0]).tolist()
    ax.hlines(place, 100 * rows["low"], 100 * rows["high"], colours, linewidth=1.2)
    ax.scatter(100 * rows["estimate"], place, 16, colours)
    ax.axvline(0, color=GREY, linewidth=0.8)
    names = [f"{shorten(r.vocabulary)} {shorten(r.model)} {r.k}" for r in rows.itertuples()]
    named = len(rows) <= _MAX_NAMED
    ax.set_yticks(place if named else [], names if named else [], fontsize=7)
    first = rows.iloc[0]
    ax.set_title(
        wrapped(f"{first.covariate}: {first.level} against {first.reference}", 40), loc="right"
    )
    ax.set(xlabel="Difference in share, percentage points", ylim=(-0.7, len(rows) - 0.3))


def plot_topic_effects(
    panels: Sequence[tuple[pd.DataFrame, list[str], pd.DataFrame, pd.DataFrame]],
) -> Figure:
    """A row for each effect on one topic: its (curve, covariates, observed, specifications)."""
    most = min(max(rows["estimate"].count() for *_, rows in panels), _MAX_NAMED)
    figure = new_figure(len(panels) * max(2.6, 0.9 + 0.13 * most))
    axes = figure.subplots(len(panels), 2, squeeze=False, width_ratios=[4, 3])
    for (left, right), (curve, vary, observed, specifications) in zip(axes, panels):
        draw_effect(left, curve, vary, observed=observed)
        if specifications["estimate"].notna().any():
            draw_specification_curve(right, specifications)
    return figure
