"""The key to a set of forms. It holds all that scoring needs, and is named by its content."""

import json
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path
from typing import Any

from topicgrid.core.gitignore import ignore_in_git
from topicgrid.core.storage import check_version, read_json, replace_json
from topicgrid.errors import StudyError

FORMAT_VERSION = 1
KEYS = "keys"
TESTS = {"word": "Word intrusion", "word_set": "Word-set intrusion", "topic": "Topic intrusion"}

Key = dict[str, Any]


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


def key_name(key: Key) -> str:
    """A hash of the content, whatever its layout and line ends."""
    return sha256(json.dumps(key, sort_keys=True).encode()).hexdigest()[:12]


def key_path(folder: str | Path, name: str) -> Path:
    """Where the key of this name is kept."""
    return Path(folder, KEYS, f"{name}.json")


def store_key(key: Key, folder: str | Path) -> Path:
    """Write a key whole or not at all. One that is there already is checked and left alone."""
    path = key_path(folder, key_name(key))
    if path.exists():
        read_key(path)
    else:
        ignore_in_git(folder, [f"/{KEYS}"])  # Keys quote documents.
        replace_json(key, path)
    return path


def read_key(path: str | Path) -> Key:
    """Read a key, and refuse one that is not as it was written."""
    try:
        key = read_json(path)
    except ValueError:
        key = None
    if key_name(key) != Path(path).stem:
        raise StudyError(f"The key {path} was changed or damaged. Restore it from a copy.")
    check_version(key, FORMAT_VERSION, path)
    return key
