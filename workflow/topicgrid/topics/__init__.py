"""Reading a model: words, documents, effects, robustness and intrusion tests."""

from topicgrid.lazy import lazy_exports

__getattr__ = lazy_exports(
    __name__,
    documents="topic_documents",
    terms="top_words topic_terms topic_word_mass",
)
