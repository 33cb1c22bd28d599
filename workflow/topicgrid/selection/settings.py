"""The settings of the scores."""

from topicgrid.core.settings import CountOrZero, Settings, setting


class SelectionSettings(Settings):
    """How models are scored. Only the two held-out keys cause refits."""

    n_words: int = setting(
        10, "The top words that coherence, exclusivity and NPMI use.", ge=2, le=200
    )
    frex_weight: float = setting(0.7, "The weight of exclusivity against frequency.", ge=0, le=1)
    heldout_share: float = setting(
        0.1, "The share of training documents left out of a second fit. 0 skips it.", ge=0, le=0.5
    )
    seed: CountOrZero = setting(1, "Seeds the choice of held-out documents.")
