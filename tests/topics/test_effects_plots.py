from io import BytesIO

import numpy as np
import pandas as pd
import pytest
from matplotlib.dates import date2num

from topicgrid.plots.effects import plot_contrasts, plot_effect
from topicgrid.topics.effects import EffectSettings, estimate_effect, prepare_effect
from topicgrid.topics.effects.observed import observed_shares

LABELS = {1: r"$\bad$ <b>", 2: "Trade"}


def asked(*vary):
    rng = np.random.default_rng(0)
    documents = pd.DataFrame(
        {
            "date": pd.date_range("2020-01-01", periods=90),
            "group": rng.choice(["_a", "$b$"], 90),
            "place": ["lone", *rng.choice(["north", "south"], 89)],
        }
    )
    question = prepare_effect("e", EffectSettings(formula=" + ".join(vary), vary=vary), documents)
    return question, rng.dirichlet([1, 1], 90)


def tables(*vary):
    return estimate_effect(*asked(*vary))


@pytest.mark.parametrize(("vary", "shown_by"), [("date", "get_ydata"), ("place", "get_xdata")])
def test_each_topic_has_a_panel_and_each_group_a_series(vary, shown_by):
    rows = tables("group", vary).effects
    figure = plot_effect(rows, ["group", vary], LABELS)
    figure.savefig(BytesIO())
    assert [ax.get_title("left") for ax in figure.axes] == list(LABELS.values())
    assert [text.get_text() for text in figure.legends[0].texts] == ["$b$", "_a"]
    drawn = [getattr(line, shown_by)() for ax in figure.axes for line in ax.lines]
    np.testing.assert_allclose(np.concatenate(drawn), rows["estimate"])


@pytest.mark.parametrize("vary", [["date"], ["date", "group"]])
def test_dots_show_what_was_observed_where_it_was_observed(vary):
    question, shares = asked(*vary)
    observed = observed_shares(question, shares)
    ax = plot_effect(estimate_effect(question, shares).effects, vary, LABELS, observed).axes[0]
    own = observed.query("topic == 1 and covariate == 'date'")
    own = own[(own["group"] != "") == ("group" in vary)]
    x, y = ax.collections[-1].get_offsets().T
    np.testing.assert_allclose(y, own["share"])
    first, last = (
        date2num(pd.to_datetime(own["level"].str.split(" to ").explode())).reshape(-1, 2).T
    )
    assert ((first <= x) & (x <= last)).all()


def test_contrasts_are_ordered_by_size():
    rows = tables("place").contrasts
    figure = plot_contrasts(rows, LABELS)
    figure.savefig(BytesIO())
    largest = rows["topic"][rows[rows["level"] == "lone"]["estimate"].idxmax()]
    assert len(figure.axes) == 2
    assert figure.axes[0].get_yticklabels()[0].get_text() == LABELS[largest]
