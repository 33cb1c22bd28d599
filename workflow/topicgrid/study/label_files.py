"""The user's label file."""

from pathlib import Path

from topicgrid.study.yaml_files import read_yaml
from topicgrid.topics.labels import Labels, parse_labels


def read_labels(path: str) -> Labels:
    """Its entries. There are none until it has been written."""
    return parse_labels(read_yaml(path), path) if Path(path).exists() else {}
