"""The settings of one named effect."""

from typing import Any

from topicgrid.core.settings import OneOrMore, Settings, setting
from topicgrid.design.formula import Formula


class EffectSettings(Settings):
    """A question about the fitted topics. A new one refits nothing."""

    formula: Formula | None = setting(None, "Default: `covariates`.")
    vary: OneOrMore[str] = setting(
        list, "The covariates to vary. The others are averaged over the corpus."
    )
    reference: str | None = setting(
        None, "The level that the others are compared with. Default: the first that is not rare."
    )
    at: dict[str, list[Any]] = setting(
        dict,
        "The values to compare, as in `{year: [1970, 1980]}`. The first is the reference. Default: "
        "every level, or a number's 10th and 90th percentiles.",
    )
    cluster: str | None = setting(None, "The column that groups documents that are alike.")
    weights: str | None = setting(None, "A column of survey weights.")
    count_texts_once: bool = setting(
        False, "Give each source text the same weight, however many documents it was cut into."
    )
    match_r: bool = setting(False, "R stm's `estimateEffect`, for replication.")
