"""Two groups' vocabularies for one topic."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from topicgrid.plots.style import COLOURS, GREY, new_figure, shorten

_CLEAR, _FREQUENT = 9, 4  # words of each side


def plot_perspectives(
    wording: pd.DataFrame, levels: Sequence[str], has_others: bool = False
) -> Figure:
    """One topic's and covariate's rows of `wording`, with the first of two `levels` on the left.

    A word lies further out the more it leans, and is higher and larger the commoner it is.
    With `has_others`, there are further levels.
    """
    parts = []
    for side, colour, level in zip((-1, 1), COLOURS, levels):
        own = wording[wording["level"] == level]
        leading = own.sort_values(["clear", "estimate"], ascending=False).head(_CLEAR)
        own = pd.concat([leading, own.nlargest(_FREQUENT, "count")])
        lean = side * (own["share"] - own["others"]) / (own["share"] + own["others"])
        parts.append(own.assign(lean=lean, colour=np.where(own["clear"], colour, GREY)))
    words = pd.concat(parts).sort_values("clear", ascending=False).drop_duplicates("token")
    words = words.sort_values("count", kind="stable")
    figure = new_figure(height := 0.6 + 0.2 * len(words), 7.5)
    figure.set_layout_engine(None)  # Measuring every word twice would take most of the time.
    ax = figure.add_axes((0.02, 0.5 / height, 0.96, 1 - 0.55 / height))
    sizes = 8 + 5 * np.sqrt(words["count"] / words["count"].max())
    for place, (row, size) in enumerate(zip(words.itertuples(), sizes)):
        text, weight = shorten(row.token.replace("_", " ")), "bold" if row.clear else "normal"
        ax.text(
            row.lean,
            place,
            text,
            size=size,
            color=row.colour,
            weight=weight,
            ha="center",
            va="center",
        )
    ax.axvline(0, color="#dfe2e6", linewidth=0.8, zorder=0)
    ax.set_xticks(
        [-1, -0.5, 0, 0.5, 1], ["only", "3 times as often", "equally", "3 times as often", "only"]
    )
    ax.set(xlim=(-1.35, 1.35), ylim=(-0.8, len(words) - 0.2), yticks=[])
    ax.spines["left"].set_visible(False)
    for across, colour, level in zip((0.25, 0.75), COLOURS, levels):
        name = shorten(level) + ", against all others" * has_others
        figure.text(across, 0.06 / height, name, color=colour, weight="bold", ha="center")
    return figure
