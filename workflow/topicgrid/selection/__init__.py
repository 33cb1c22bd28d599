"""Scores for topics and models, the frontier, and the choice of a model."""

from topicgrid.lazy import lazy_exports

__getattr__ = lazy_exports(
    __name__,
    choice="choose_model on_frontier",
    heldout="Completion choose_heldout",
    residuals="dispersion",
    scores="Candidate score_models",
    settings="SelectionSettings",
    stability="agreement",
    word_scores="coherence exclusivity npmi",
)
