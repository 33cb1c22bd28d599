"""The key to a set of forms. It holds all that scoring needs, and is named by its content."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from topicgrid.core.gitignore import ignore_in_git
from topicgrid.validation.records import FORMAT_VERSION, Record, record_name, store_record

KEYS = "keys"
TESTS = {"word": "Word intrusion", "word_set": "Word-set intrusion", "topic": "Topic intrusion"}

Key = Record


def make_key(
    items: list[dict[str, Any]], texts: Mapping[str, str], model: Mapping[str, Any], study: str
) -> Key:
    """`texts` are by document id, as raters are to see them. `model` is `vocabulary`, `model`, `k`.

    The key names no rater, so one who joins later answers the same items.
    """
    items = [
        item | {"text": texts[item["document_id"]]} if "document_id" in item else item
        for item in items
    ]
    return {"format_version": FORMAT_VERSION, "study": study, "model": dict(model), "items": items}


def key_path(folder: str | Path, name: str) -> Path:
    """Where the key of this name is kept."""
    return Path(folder, KEYS, f"{name}.json")


def store_key(key: Key, folder: str | Path) -> Path:
    """One that is there already is checked and left alone."""
    if not key_path(folder, record_name(key)).exists():
        ignore_in_git(folder, [f"/{KEYS}"])  # Keys quote documents.
    return store_record(key, Path(folder, KEYS))
