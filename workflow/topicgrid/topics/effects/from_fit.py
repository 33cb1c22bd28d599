"""Effects straight from a fit, its counts and its documents, for a notebook."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from topicgrid.errors import StudyError, some
from topicgrid.models.fit import Fit
from topicgrid.topics.effects.estimation import estimate_effect
from topicgrid.topics.effects.like_r import estimate_like_r, mean_nu_of
from topicgrid.topics.effects.question import prepare_effect
from topicgrid.topics.effects.settings import EffectSettings
from topicgrid.topics.effects.shares import effect_shares
from topicgrid.topics.effects.tables import EffectTables


def topic_effects(
    fit: Fit,
    counts: Any,
    documents: pd.DataFrame,
    formula: str,
    vary: str | Sequence[str] = (),
    *,
    topics: Sequence[int] | None = None,
    author: str | None = None,
    at: Mapping[str, Sequence[Any]] | None = None,
    content: np.ndarray | None = None,
    **settings: Any,
) -> EffectTables:
    """How the shares of `topics`, counted from 1, change with `vary`.

    `counts` (D, V) and `documents` have the same rows. `settings` are further keys of an effect,
    such as `cluster` and `weights`. `at` gives a varied covariate's values. A fit with
    `content` needs it here too.
    """
    checked = EffectSettings.check({"formula": formula, "vary": vary, **settings})
    name = ":".join(checked.vary) or "effect"
    known = range(1, len(fit.beta) + 1)
    topics = list(known if topics is None else topics)
    if not topics or not set(topics) <= set(known):
        raise StudyError(f"topics: give numbers from 1 to {len(known)}, not [{some(topics)}].")
    question = prepare_effect(name, checked, documents, author, at)
    if checked.match_r:
        return estimate_like_r(question, fit.theta, mean_nu_of(fit, name), topics)
    if fit.group_beta is not None and content is None:
        raise StudyError("content: give the documents' groups, as for the fit.")
    shares = (
        effect_shares(fit, counts, groups=content)
        if fit.shares_from == "words"
        else fit.unshrunk(fit.theta)
    )
    return estimate_effect(question, shares[:, np.array(topics) - 1], topics)
