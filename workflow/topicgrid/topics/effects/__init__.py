"""How topic shares change with covariates."""

from topicgrid.lazy import lazy_exports

__getattr__ = lazy_exports(
    __name__,
    estimation="estimate_contrasts estimate_effect",
    like_r="estimate_like_r mean_nu_of",
    one_call="topic_effects",
    question="Question prepare_effect",
    settings="EffectSettings",
    shares="effect_shares",
    tables="EffectTables",
)
