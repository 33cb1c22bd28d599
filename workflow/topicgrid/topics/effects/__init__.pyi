from .estimation import (
    estimate_contrasts as estimate_contrasts,
    estimate_effect as estimate_effect,
    estimate_trends as estimate_trends,
)
from .from_fit import topic_effects as topic_effects
from .like_r import estimate_like_r as estimate_like_r, mean_nu_of as mean_nu_of
from .question import Question as Question, prepare_effect as prepare_effect
from .settings import EffectSettings as EffectSettings
from .shares import effect_shares as effect_shares
from .tables import EffectTables as EffectTables
