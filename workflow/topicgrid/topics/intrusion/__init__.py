"""Intrusion tests: can people recognise the topics?"""

from topicgrid.lazy import lazy_exports

__getattr__ = lazy_exports(
    __name__,
    answers="read_answers",
    items="draw_items",
    keys="make_key read_key store_key",
    scores="score_raters score_tests score_topics",
)
