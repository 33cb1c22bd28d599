"""Reading and checking a study's configuration, before any job starts."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from topicgrid.codebooks.categories import read_codebook
from topicgrid.core.yaml_files import read_yaml
from topicgrid.errors import StudyError
from topicgrid.models.sizes import FURTHER_TOPICS, MAX_TOPICS
from topicgrid.study.config import Study
from topicgrid.study.label_files import read_labels
from topicgrid.study.results import Results

DEFAULT_FILE = "config/config.yaml"


def load_study(*paths: str | Path, overrides: Mapping[str, Any] | None = None) -> Study:
    """Later files and `overrides` change earlier ones key by key. Nothing else is inherited."""
    values: dict[str, Any] = {}
    for path in paths:
        values = _merge(values, read_yaml(path))
    if paths and Path(paths[-1]).resolve() != Path(DEFAULT_FILE).resolve():
        last = Path(paths[-1]).resolve()
        name = last.parent.name if last.stem == "config" else last.stem
        if name in Results("results").top_folders and "results" not in values:
            raise StudyError(f"results: results/{name} is the main study's. Name another folder.")
        values.setdefault("results", f"results/{name}")
        values.setdefault("labels", f"config/labels/{name}.yaml")
    study = Study.check(_merge(values, overrides or {}))
    for name, vocabulary in study.vocabularies.items():
        for file in vocabulary.files:
            if not Path(file).is_file():
                raise StudyError(f"vocabularies.{name}: there is no file {file!r}.")
    _fit_ks_to_codebooks(study)
    if study.coding and study.coding.codebook:
        _count_categories(study.coding.codebook, "coding")
    read_labels(study.labels, with_comments=False)
    return study


def _fit_ks_to_codebooks(study: Study) -> None:
    first = next(iter(study.models))
    for name, model in study.models.items():
        if not (path := model.needs().codebook):
            continue
        n = _count_categories(path, f"models.{name}")
        own = [chosen.k for chosen in study.chosen if (chosen.model or first) == name]
        model.k = model.k or sorted(
            {k or min(n + FURTHER_TOPICS, MAX_TOPICS) for k in own or [None]}
        )
        if model.k[0] < n:
            raise StudyError(
                f"models.{name}.k: {path} has {n} categories, so K must be at least {n}, and not "
                f"{model.k[0]}."
            )


def _count_categories(path: str, key: str) -> int:
    try:
        return len(read_codebook(path))
    except StudyError as error:
        raise StudyError(f"{key}.codebook: {error}") from None


def _merge(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in changes.items():
        both_nested = isinstance(value, Mapping) and isinstance(merged.get(key), Mapping)
        merged[key] = _merge(merged[key], value) if both_nested else value
    return merged
