"""What all figures share."""

from collections.abc import Iterable, Sequence
from functools import cache
from math import ceil
from textwrap import fill
from typing import Any
from unicodedata import east_asian_width

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"]
MARKERS = "osD^vPX<>"
GREY = "#8a8f98"
WIDTH = 9.0
LONGEST = 100  # characters of a label


@cache
def _use_style() -> None:
    mpl.rcParams.update(
        {
            "text.parse_math": False,  # A label such as $x$ is the user's text.
            "font.family": ["DejaVu Sans"],
            "pdf.fonttype": 42,  # Journals refuse Type 3.
            "font.size": 9,
            "axes.titlesize": 9.5,
            "axes.titlelocation": "left",
            "axes.titley": 1.0,  # A fixed place spares a costly layout pass.
            "axes.spines.top": False,
            "axes.spines.right": False,
            "axes.formatter.useoffset": False,
            "axes.prop_cycle": f"cycler(color={COLOURS})",
            "legend.frameon": False,
        }
    )


def current_style() -> dict[str, Any]:
    """matplotlib's settings, with a notebook's changes, for `adopt_style` in another process."""
    _use_style()
    return {key: mpl.rcParams[key] for key in mpl.rcParams if key != "backend"}


def adopt_style(style: dict[Any, Any]) -> None:
    """Draw as the process that gave `current_style` does."""
    _use_style()
    mpl.rcParams.update(style)


def new_figure(height: float, width: float = WIDTH) -> Figure:
    """Sizes are in inches."""
    _use_style()
    return Figure(figsize=(width, height), layout="constrained")


def panels(
    n: int, columns: int = 3, height: float = 2.8, **shared: bool
) -> tuple[Figure, list[Axes]]:
    """n axes, in rows of `columns` that are each `height` inches high."""
    columns = min(columns, n)
    figure = new_figure(height * ceil(n / columns), WIDTH if columns > 1 else 6.5)
    axes = list(figure.subplots(ceil(n / columns), columns, squeeze=False, **shared).ravel())  # type: ignore[call-overload]
    for spare in axes[n:]:
        spare.remove()
    return figure, axes[:n]


def series_style(i: int) -> dict[str, Any]:
    """A colour and marker for the i-th series, so that colour is never the only sign."""
    return {"color": COLOURS[i % len(COLOURS)], "marker": MARKERS[i % len(MARKERS)]}


def percent() -> PercentFormatter:
    """For an axis of shares."""
    return PercentFormatter(1.0)


def shorten(label: object, length: int = LONGEST) -> str:
    """One line of at most `length` characters."""
    text = " ".join(str(label).split())
    return text if len(text) <= length else text[: length - 1] + "…"


def wrapped(label: object, width: int) -> str:
    """In lines of at most `width` characters. A wide character, such as a Chinese one, is two."""
    text = shorten(label)
    is_wide = sum(east_asian_width(character) == "W" for character in text) > len(text) / 3
    return fill(text, width // 2 if is_wide else width)


def beside(labels: Iterable[object], width: float = WIDTH) -> float:
    """The width of a figure that leaves as much room beside these labels as beside short ones."""
    sizes = (sum(1 + (east_asian_width(c) == "W") for c in shorten(label)) for label in labels)
    return width + 0.065 * max(max(sizes, default=0) - 36, 0)


def label_points(axes: Axes, x: Sequence[float], y: Sequence[float], labels: Sequence[str]) -> None:
    """Put each label on the side of its point that is farthest from other points and labels."""
    axes.margins(0.12)
    axes.autoscale_view()
    points = axes.transLimits.transform(np.column_stack([x, y])) * [200, 150]
    sides = np.array([(0, 9), (0, -10), (12, 0), (-12, 0), (11, 9), (-11, 9), (11, -9), (-11, -9)])
    taken = list(points)
    for point, where, label in zip(points, zip(x, y), labels):
        others = np.array([other for other in taken if (other != point).any()] or [[1e6, 1e6]])
        room = np.linalg.norm(point + sides[:, None] - others, axis=2).min(axis=1)
        side = sides[np.minimum(room, 18).argmax()]
        taken.append(point + side)
        axes.annotate(label, where, side, textcoords="offset points", ha="center", va="center")
