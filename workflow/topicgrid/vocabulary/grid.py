"""Lists of settings expand into named vocabularies."""

import re
from collections.abc import Mapping
from itertools import product
from math import prod
from pathlib import PurePath
from typing import Any, get_origin

from topicgrid.core.settings import Settings
from topicgrid.errors import StudyError
from topicgrid.vocabulary.settings import PhraseSettings, VocabularySettings

MAX_VOCABULARIES = 256


def expand_grid(vocabularies: Mapping[str, Any]) -> dict[str, Any]:
    """One vocabulary for each combination, named like `words_ngrams-2_min_documents-5`.

    A list is a set of alternatives, unless its key takes a list; then a list of lists is.
    """
    expanded: dict[str, Any] = {}
    for base, given in vocabularies.items():
        for suffix, settings in _combinations(given, VocabularySettings):
            if f"{base}{suffix}" in expanded:
                raise StudyError(f"two vocabularies would be named {f'{base}{suffix}'!r}.")
            expanded[f"{base}{suffix}"] = settings
    return expanded


def _combinations(given: Any, kind: type[Settings]) -> list[tuple[str, Any]]:
    if not isinstance(given, Mapping):
        return [("", given)]
    choices = [_alternatives(key, value, kind) for key, value in given.items()]
    if prod(map(len, choices)) > MAX_VOCABULARIES:
        raise StudyError(f"the lists give more than {MAX_VOCABULARIES} combinations.")
    return [
        ("".join(suffix for suffix, _ in picked), dict(zip(given, (value for _, value in picked))))
        for picked in product(*choices)
    ]


def _alternatives(key: str, value: Any, kind: type[Settings]) -> list[tuple[str, Any]]:
    field = kind.model_fields.get(key)
    is_list = isinstance(value, list) and len(value) > 0
    if field and get_origin(field.annotation) is list:
        is_list = is_list and all(isinstance(item, list) for item in value)
    if not is_list:
        return _combinations(value, PhraseSettings) if key == "phrases" else [("", value)]
    labels = [_label(item) for item in value]
    if len(set(labels)) < len(labels) or max(map(len, labels)) > 30:
        labels = [str(number) for number in range(1, len(value) + 1)]
    return [
        (f"_{key}-{label}{suffix}", inner)
        for label, item in zip(labels, value)
        for suffix, inner in _combinations(item, PhraseSettings)
    ]


def _label(value: Any) -> str:
    if isinstance(value, Mapping | list):
        parts = value.values() if isinstance(value, Mapping) else value
        return "-".join(map(_label, parts)) or "none"
    text = PurePath(value).stem if isinstance(value, str) else str(value).lower()
    return re.sub(r"[^\w.]+", "-", text)
