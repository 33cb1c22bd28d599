"""Figures of effects and contrasts."""

from collections.abc import Mapping, Sequence
from math import ceil
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.collections import LineCollection
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from topicgrid.design.matrices import as_levels
from topicgrid.plots.style import (
    COLOURS,
    GREY,
    beside,
    new_figure,
    panels,
    series_style,
    shorten,
    wrapped,
)
from topicgrid.topics.effects.observed import group_names

_DASHES = ["-", "--", ":", "-."]
_MIN_CURVE = 6  # points; fewer are drawn as groups
_MAX_BANDS = 4
MAX_CONTRASTS = 12


def effect_series(
    rows: pd.DataFrame, vary: Sequence[str]
) -> tuple[str, bool, list[tuple[str, pd.DataFrame]]]:
    """The column along the axis, whether it makes a curve, and the rows of each named series."""
    along, by = _roles(rows, vary)
    return along, _is_curve(rows[along]), _series(rows, by)


def draw_effect(
    ax: Axes,
    rows: pd.DataFrame,
    vary: Sequence[str],
    legend: bool = True,
    label_axes: bool = True,
    observed: pd.DataFrame | None = None,
) -> None:
    """One topic's rows of `effects`: curves with bands, or groups as points with intervals.

    Its rows of `observed` become dots along the curves.
    """
    along, by = _roles(rows, vary)
    series = _series(rows, by)
    if _is_curve(rows[along]):
        _draw_curves(ax, series, along)
        if observed is not None:
            _draw_observed(ax, observed[observed["covariate"] == along], series, along, by)
        names = shorten(along), "Mean share"
    else:
        _draw_groups(ax, series, along, rows[along].drop_duplicates())
        names = "Mean share", shorten(along)
    if label_axes:
        ax.set(xlabel=names[0], ylabel=names[1])
    if legend and by:
        ax.legend(*_legend(ax), title=_title(by), loc="upper left", bbox_to_anchor=(1, 1))


def plot_effect(
    rows: pd.DataFrame,
    vary: Sequence[str],
    labels: Mapping[Any, str] | None = None,
    observed: pd.DataFrame | None = None,
) -> Figure:
    """A panel for each topic in one effect's rows of `effects`. `labels` names the topics."""
    along, by = _roles(rows, vary)
    topics = rows.groupby("topic", sort=False)
    is_curve = _is_curve(rows[along])
    marks = len(rows) / len(topics)
    height = 1.9 if is_curve else min(0.85 + (0.11 if by else 0.19) * marks, 12)
    columns = 3 if len(topics) <= 9 else 4
    figure, axes = panels(len(topics), columns, height)
    width = (104 if is_curve else 92) // columns  # characters
    further_lines = max(wrapped(_name(topic, labels), width).count("\n") for topic, _ in topics)
    figure.set_figheight(
        figure.get_figheight() + 0.8 + 0.14 * further_lines * ceil(len(axes) / columns)
    )
    for i, (ax, (topic, own)) in enumerate(zip(axes, topics)):
        dots = None if observed is None else observed[observed["topic"] == topic]
        draw_effect(ax, own, vary, legend=False, label_axes=False, observed=dots)
        title = wrapped(_name(topic, labels), width)
        ax.set_title(title, fontsize=8.5)
        if not is_curve and i % columns:
            ax.set_yticks([])
    share = "Mean share (scales differ)" if len(axes) > 1 else "Mean share"
    figure.supxlabel(shorten(along) if is_curve else share, fontsize=9)
    figure.supylabel(share if is_curve else shorten(along), fontsize=9)
    if by:
        figure.legend(*_legend(axes[0]), title=_title(by), loc="outside upper center", ncols=4)
    return figure


def plot_contrasts(rows: pd.DataFrame, labels: Mapping[Any, str] | None = None) -> Figure:
    """A forest plot of one effect's `contrasts`, with topics in the order of the first.

    Each contrast has a panel, up to twelve. A filled point's interval excludes 0.
    """
    contrasts = list(rows.groupby(["covariate", "level", "reference"], sort=False))
    shown = contrasts[:MAX_CONTRASTS]
    order = pd.Index(shown[0][1].sort_values("estimate", ascending=False)["topic"])
    columns = min(len(shown), 4 if len(shown) in (4, 7, 8) or len(shown) > 9 else 3)
    n_rows = ceil(len(shown) / columns)
    figure = new_figure(
        n_rows * (0.9 + 0.17 * len(order)) + 0.5, beside(_name(t, labels) for t in order)
    )
    axes = figure.subplots(n_rows, columns, squeeze=False).ravel()
    for spare in axes[len(shown) :]:
        spare.remove()
    for i, (ax, ((covariate, level, reference), own)) in enumerate(zip(axes, shown)):
        places = order.get_indexer(own["topic"])
        estimate, low, high = (
            100 * own[column].to_numpy() for column in ("estimate", "low", "high")
        )
        is_clear = (low > 0) | (high < 0)
        ax.hlines(
            np.arange(0, len(order), 2),
            0,
            1,
            "#f1f2f4",
            lw=10,
            transform=ax.get_yaxis_transform(),
            zorder=0,
        )
        ax.axvline(0, color=GREY, linewidth=0.8)
        ax.hlines(places, low, high, np.where(is_clear, COLOURS[0], GREY))
        ax.plot(estimate[is_clear], places[is_clear], "o", color=COLOURS[0], markersize=4.5)
        ax.plot(
            estimate[~is_clear], places[~is_clear], "o", color=GREY, mfc="white", markersize=4.5
        )
        names = [] if i % columns else [shorten(_name(topic, labels)) for topic in order]
        ax.set_yticks(range(len(names)), names, fontsize=8)
        ax.set_ylim(len(order) - 0.4, -0.6)
        ax.xaxis.set_major_locator(MaxNLocator(8 if columns == 1 else 4))
        is_tall = len(order) > 30
        ax.tick_params(top=is_tall, labeltop=is_tall, left=False)
        lines = f"{covariate}:", level, f"minus {reference}"
        if ":" in covariate and " × " in level:
            lines = f"Interaction {covariate}", level, f"against {reference}"
        title = ("\n" if columns > 1 else " ").join(
            wrapped(line, (84 if columns > 1 else 60) // columns) for line in lines
        )
        ax.set_title(title, fontsize=9, pad=20 if is_tall else 6)
    left_out = (
        f" (the first {len(shown)} of {len(contrasts)})" if len(shown) < len(contrasts) else ""
    )
    figure.supxlabel(f"Differences in share, in percentage points{left_out}", fontsize=9)
    return figure


def _name(topic: Any, labels: Mapping[Any, str] | None) -> str:
    return (labels or {}).get(topic, f"Topic {topic}")


def _title(columns: list[str]) -> str:
    return shorten(", ".join(columns))


def _is_curve(values: pd.Series) -> bool:
    return values.dtype.kind in "iufM" and values.nunique() >= _MIN_CURVE


def _roles(rows: pd.DataFrame, vary: Sequence[str]) -> tuple[str, list[str]]:
    """The covariate along the axis, and those that give a series for each value."""
    along = max(vary, key=lambda column: (_is_curve(rows[column]), rows[column].nunique()))
    return along, [column for column in vary if column != along]


def _texts(values: pd.Series) -> list[str]:
    rounded = values.round(3) if values.dtype.kind == "f" else values
    return [wrapped(text, 28) for text in as_levels(rounded)]


def _series(rows: pd.DataFrame, by: list[str]) -> list[tuple[str, pd.DataFrame]]:
    if not by:
        return [("", rows)]
    groups = [own for _, own in rows.groupby(by, sort=False, observed=True)]
    return [(", ".join(_texts(own[c].iloc[:1])[0] for c in by), own) for own in groups]


def _mark_shares(axis: Axis) -> None:
    """Few and short labels, since panels are small."""
    axis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
    axis.set_major_formatter(lambda share, _: f"{round(100 * share, 6):g}%")


def _legend(ax: Axes) -> tuple[list[Line2D], list[str]]:
    """Given outright, since matplotlib would skip a level whose name starts with `_`."""
    return list(ax.lines), [str(line.get_label()) for line in ax.lines]


def _draw_curves(ax: Axes, series: list[tuple[str, pd.DataFrame]], along: str) -> None:
    for i, (name, rows) in enumerate(series):
        colour, x = series_style(i)["color"], rows[along]
        x = (x.dt.tz_localize(None) if x.dtype.kind == "M" else x.astype(float)).to_numpy()
        ax.plot(x, rows["estimate"], _DASHES[i % len(_DASHES)], color=colour, label=name)
        if "uncorrected" in rows:
            ax.add_collection(
                LineCollection(
                    [np.column_stack([ax.convert_xunits(x), rows["uncorrected"]])],
                    colors=colour,
                    linewidths=0.7,
                    linestyles=":",
                )
            )
        if len(series) <= _MAX_BANDS:
            ax.fill_between(x, rows["low"], rows["high"], color=colour, alpha=0.18, linewidth=0)
    rows = pd.concat(own for _, own in series)
    # A band that flares where there are few texts must not flatten the curve.
    top = np.fmin(
        rows["high"].max(), np.fmax(2.5 * rows["estimate"].max(), 1.2 * rows["high"].median())
    )
    ax.set_ylim(min(0, rows["low"].min()), 1.05 * np.nanmax([top, rows["estimate"].max(), 1e-3]))
    ax.margins(x=0)
    _mark_shares(ax.yaxis)
    if rows[along].dtype.kind == "M":
        locator = AutoDateLocator(minticks=2, maxticks=5)
        ax.xaxis.set(major_locator=locator, major_formatter=ConciseDateFormatter(locator))
    else:
        is_whole = rows[along].dtype.kind != "f"
        ax.xaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10], integer=is_whole))


def _draw_observed(
    ax: Axes, dots: pd.DataFrame, series: list[tuple[str, pd.DataFrame]], along: str, by: list[str]
) -> None:
    """In their curve's colour, or grey where curves are no groups of documents."""
    colours = {
        group_names(rows[by].iloc[:1])[0]: series_style(i)["color"]
        for i, (_, rows) in enumerate(series)
    }
    dots = dots[
        dots["group"].isin(colours) if dots["group"].isin(colours).any() else dots["group"] == ""
    ]
    x = dots["position"]
    if series[0][1][along].dtype.kind == "M":
        x = (x - 1970) * 365.2425  # matplotlib counts days.
    ax.scatter(x, dots["share"], 9, [colours.get(g, GREY) for g in dots["group"]], clip_on=False)
    ax.set_ylim(top=np.fmax(ax.get_ylim()[1], 1.05 * dots["share"].max()))


def _draw_groups(
    ax: Axes, series: list[tuple[str, pd.DataFrame]], along: str, levels: pd.Series
) -> None:
    for i, (name, rows) in enumerate(series):
        style = series_style(i)
        shift = 0.7 * (i - (len(series) - 1) / 2) / len(series)
        places = pd.Index(levels).get_indexer(rows[along]) + shift
        ax.hlines(places, rows["low"], rows["high"], style["color"])
        ax.plot(rows["estimate"], places, linestyle="", markersize=4.5, label=name, **style)
        if "uncorrected" in rows:
            ax.scatter(rows["uncorrected"], places, 16, style["color"], marker="x", linewidths=0.8)
    ax.set_yticks(range(len(levels)), _texts(levels))
    ax.set_ylim(len(levels) - 0.5, -0.5)
    ax.set_xlim(left=min(0, *(rows["low"].min() for _, rows in series)))
    _mark_shares(ax.xaxis)
