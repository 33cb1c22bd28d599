"""Whether raters' answers are of a model as it is fitted now, and its topics' names."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from topicgrid.models.storage import StoredFit
from topicgrid.topics.labels import Label, Labels, place_labels
from topicgrid.topics.terms import leading_words, topic_terms
from topicgrid.validation.intrusion.items import are_items_of
from topicgrid.validation.intrusion.keys import key_path
from topicgrid.validation.records import read_record


def fit_states(
    names: Iterable[str], folder: str, fits: Iterable[tuple[Mapping[str, Any], StoredFit]]
) -> dict[str, str]:
    """By the name of a key: `present`, `earlier` if its model has been refitted, or `absent` if
    that is not among `fits`, which come with their `vocabulary`, `model` and `k`."""
    keys = {name: read_record(key_path(folder, name)) for name in names}
    states = dict.fromkeys(keys, "absent")
    for model, (fit, tokens, ids, _) in fits:
        for name, key in keys.items():
            if key["model"] == model:
                is_same = are_items_of(key["items"], fit.beta, fit.theta, tokens, ids)
                states[name] = "present" if is_same else "earlier"
    return states


def topic_names(
    name: Mapping[str, Any], key: str, stored: StoredFit, labels: Labels
) -> pd.DataFrame:
    """The `label` and `theme` that each `topic` has in the user's files, if any."""
    fit, tokens, _, extra = stored
    words = leading_words(topic_terms(fit.beta, tokens, np.ones(len(tokens)), measures=["score"]))
    placed, categories = (
        place_labels(labels, key, words)[0],
        dict(enumerate(extra.get("codebook", ()), 1)),
    )
    own = {topic: placed.get(topic, Label()) for topic in words}
    rows = [(t, label.label or categories.get(t), label.theme or None) for t, label in own.items()]
    table = pd.DataFrame(rows, columns=["topic", "label", "theme"])
    return table.astype({"label": "str", "theme": "str"}).assign(**name, fit="present")
