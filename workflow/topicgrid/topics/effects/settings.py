"""The settings of one named effect."""

from topicgrid.models.formula import Formula
from topicgrid.settings import OneOrMore, Settings, setting


class EffectSettings(Settings):
    """A question about the fitted topics. A new one refits nothing."""

    formula: Formula | None = setting(None, "Default: `covariates`.")
    vary: OneOrMore[str] = setting(
        list, "The covariates to vary. The others are averaged over the corpus."
    )
    cluster: str | None = setting(None, "The column that groups documents that are alike.")
    weights: str | None = setting(None, "A column of survey weights.")
    match_r: bool = setting(False, "R stm's `estimateEffect`, for replication.")
