"""Whether raters' answers are of a model as it is fitted now."""

from collections.abc import Iterable, Mapping
from typing import Any

from topicgrid.models.storage import StoredFit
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
