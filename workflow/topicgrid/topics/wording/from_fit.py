"""Wording straight from a fit, its counts and its documents, for a notebook."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from topicgrid.models.fit import Fit
from topicgrid.topics.effects.question import prepare_effect
from topicgrid.topics.effects.settings import EffectSettings
from topicgrid.topics.wording.comparison import compare_wording
from topicgrid.topics.wording.sides import prepare_sides


def topic_wording(
    fit: Fit,
    counts: Any,
    tokens: Sequence[str],
    documents: pd.DataFrame,
    formula: str,
    vary: str | Sequence[str] = (),
    *,
    author: str | None = None,
    **settings: Any,
) -> pd.DataFrame:
    """The words that each level of `vary` uses more. The arguments are as for `topic_effects`."""
    checked = EffectSettings.check({"formula": formula, "vary": vary, **settings})
    question = prepare_effect(":".join(checked.vary) or "wording", checked, documents, author)
    sides = prepare_sides(question.vary, documents, [question], author)
    return compare_wording(fit.beta, fit.theta, counts, tokens, sides)
