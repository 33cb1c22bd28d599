"""Figures of the documents."""

import numpy as np
import pandas as pd
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter, date2num
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from topicgrid.plots.style import COLOURS, GREY, new_figure, shorten, wrapped


def plot_lengths(n_words: pd.Series) -> Figure:
    """A histogram. The longest hundredth share its last bar."""
    figure = new_figure(2.4)
    ax = figure.subplots()
    top = int(n_words.quantile(0.99, "higher"))
    step = max(1, top // 50)
    ax.hist(n_words.clip(upper=top), np.arange(0.5, top + step, step).tolist(), rwidth=0.9)
    ax.axvline(n_words.median(), color="black", linestyle="--", linewidth=0.8)
    ax.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    ax.set(xlabel="Words in a document", ylabel="Documents")
    return figure


def plot_over_time(times: pd.Series, groups: pd.Series | None = None) -> Figure:
    """Documents by period, stacked by the commonest groups."""
    figure = new_figure(2.6)
    ax = figure.subplots()
    names = pd.Series("All", times.index) if groups is None else groups.astype("str")
    names, times = names[times.notna()], times.dropna()
    is_date = times.dtype.kind == "M"
    x = date2num(times.to_numpy("datetime64[s]")) if is_date else times.to_numpy(float)
    step = max(np.diff(np.unique(x)).min(), np.ceil(np.ptp(x) / 40)) if not is_date else 0
    bins = 40 if is_date else np.arange(x.min() - 0.5, x.max() + step, step)
    shown = names.value_counts().index[: len(COLOURS) - 1]
    parts = [x[names == name] for name in shown]
    labels, colours = [wrapped(name, 28) for name in shown], COLOURS[: len(shown)]
    if not names.isin(shown).all():
        parts, labels, colours = (
            [*parts, x[~names.isin(shown)]],
            [*labels, "Other"],
            [*colours, GREY],
        )
    bottom: int | np.ndarray = 0
    for part, colour in zip(parts, colours):
        counts, edges = np.histogram(part, bins, (x.min(), x.max()))
        ax.stairs(bottom + counts, edges, baseline=bottom, fill=True, color=colour)
        bottom = bottom + counts
    if is_date:
        ax.xaxis.set_major_locator(locator := AutoDateLocator())
        ax.xaxis.set_major_formatter(ConciseDateFormatter(locator))
    if groups is not None:
        figure.legend(ax.patches, labels, title=wrapped(groups.name, 28), loc="outside right upper")
    ax.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    ax.set(xlabel=shorten(times.name), ylabel="Documents")
    return figure
