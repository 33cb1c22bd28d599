"""Topic models: fit from a document-term matrix, infer θ, save and load."""

from topicgrid.lazy import lazy_exports

__getattr__ = lazy_exports(
    __name__,
    fit="Fit",
    spectral="find_anchors recover_topics",
    stm="StmFit fit_stm",
    storage="load_fit save_fit",
)
