"""The categories that coders choose from, and the model that they check."""

from collections.abc import Mapping
from typing import Any

from topicgrid.codebooks.categories import NONE, Category, Codebook, folded, plain, read_codebook
from topicgrid.core.storage import read_json
from topicgrid.study.label_files import read_labels
from topicgrid.study.results import Results, first_of, model_key


def checked_fit(results: Results, model: str) -> Results:
    """The first chosen one of this model."""
    return results.at(**first_of(model, read_json(results.selection["chosen"])))


def coders_codebook(results: Results, settings: Mapping[str, Any], label_file: str) -> Codebook:
    """`coding.codebook`, or else the model's themes and its named topics that are in none."""
    if settings["codebook"]:
        return read_codebook(settings["codebook"])
    key, labels = (
        model_key(checked_fit(results, settings["model"]).fit_name),
        read_labels(label_file, False),
    )
    members: dict[str, tuple[str, list[str]]] = {}
    for entries in [labels[key]] if key in labels else labels.values():
        for label in entries.values():
            if (name := plain(label.theme or label.label or "")) and not label.hide:
                parts = members.setdefault(folded(name), (name, []))[1]
                parts += [label.label] if label.theme and label.label else []
    members.pop(NONE, None)
    return {name: Category(description=", ".join(parts)) for name, parts in members.values()}
