"""From words to counts: n-grams, collocations, compounds, filters and diagnostics."""

from topicgrid.lazy import lazy_exports

__getattr__ = lazy_exports(
    __name__,
    build="BuiltVocabulary build_vocabulary",
    collocations="compare_collocation_rules score_collocations select_collocations",
    counts="TokenCounts",
    diagnostics="distinctive_tokens vocabulary_diagnostics",
    filters="compute_tf_idf filter_group_quantile filter_vocabulary",
    learnt="Vocabulary",
    ngrams="extract_ngrams",
    settings="PhraseSettings VocabularySettings",
)
