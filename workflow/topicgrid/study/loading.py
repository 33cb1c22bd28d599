"""Reading and checking a study's configuration, before any job starts."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from topicgrid.core.yaml_files import read_yaml
from topicgrid.errors import StudyError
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
    read_labels(study.labels, with_comments=False)
    return study


def _merge(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in changes.items():
        both_nested = isinstance(value, Mapping) and isinstance(merged.get(key), Mapping)
        merged[key] = _merge(merged[key], value) if both_nested else value
    return merged
