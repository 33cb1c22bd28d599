"""Topic models: fit from a document-term matrix, infer θ, save and load."""

from topicgrid.lazy import lazy_exports

__getattr__ = lazy_exports(
    __name__,
    design="build_design",
    fit="Fit",
    gensim_lda="fit_gensim_lda",
    lda="fit_lda",
    nmf="fit_nmf",
    spectral="find_anchors recover_topics",
    starts="fit_starts",
    settings="ModelSettings",
    stm="StmFit fit_stm",
    storage="load_fit save_fit",
)
