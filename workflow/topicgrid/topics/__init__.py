"""Reading a model: words, documents, effects, robustness and intrusion tests."""

from topicgrid.lazy import lazy_exports

__getattr__ = lazy_exports(
    __name__,
    documents="topic_documents",
    chance="cohesion noise_baseline shuffle_words",
    effects="topic_effects",
    phrases="topic_phrases",
    relations="group_terms topic_correlations",
    robustness="in_single_words judge_topics match_topics",
    terms="top_words topic_terms topic_word_mass",
)
