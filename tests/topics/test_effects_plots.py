from io import BytesIO

import numpy as np
import pandas as pd
import pytest

from topicgrid.plots.effects import plot_contrasts, plot_effect
from topicgrid.topics.effects import EffectSettings, estimate_effect, prepare_effect

LABELS = {1: r"$\bad$ <b>", 2: "Trade"}


def tables(*vary):
    rng = np.random.default_rng(0)
    documents = pd.DataFrame(
        {
            "date": pd.date_range("2020-01-01", periods=90),
            "group": rng.choice(["_a", "$b$"], 90),
            "place": ["lone", *rng.choice(["north", "south"], 89)],
        }
    )
    question = prepare_effect("e", EffectSettings(formula=" + ".join(vary), vary=vary), documents)
    return estimate_effect(question, rng.dirichlet([1, 1], 90))


@pytest.mark.parametrize(("vary", "shown_by"), [("date", "get_ydata"), ("place", "get_xdata")])
def test_each_topic_has_a_panel_and_each_group_a_series(vary, shown_by):
    rows = tables("group", vary).effects
    figure = plot_effect(rows, ["group", vary], LABELS)
    figure.savefig(BytesIO())
    assert [ax.get_title("left") for ax in figure.axes] == list(LABELS.values())
    assert [text.get_text() for text in figure.legends[0].texts] == ["$b$", "_a"]
    drawn = [getattr(line, shown_by)() for ax in figure.axes for line in ax.lines]
    np.testing.assert_allclose(np.concatenate(drawn), rows["estimate"])


def test_contrasts_are_ordered_by_size():
    rows = tables("place").contrasts
    figure = plot_contrasts(rows, LABELS)
    figure.savefig(BytesIO())
    largest = rows["topic"][rows[rows["level"] == "north"]["estimate"].idxmax()]
    assert len(figure.axes) == 2
    assert figure.axes[0].get_yticklabels()[0].get_text() == LABELS[largest]
