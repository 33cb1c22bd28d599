"""JSON and Parquet files as topicgrid writes them."""

import json
from hashlib import file_digest
from pathlib import Path
from typing import Any
from uuid import uuid4

from topicgrid.errors import StudyError

# Of `preparation.json`: how a model's texts were cleaned and cut.
PREPARATION_VERSION = 1


def write_json(content: Any, path: str | Path) -> None:
    """Write UTF-8 JSON."""
    text = json.dumps(content, ensure_ascii=False, indent=1)
    # A file's name may hold bytes that are no character. They become JSON's own escapes.
    Path(path).write_text(text, encoding="utf-8", errors="backslashreplace")


def replace_json(content: Any, path: Path) -> None:
    """Write JSON whole or not at all, whoever else is reading or writing it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid4().hex}")
    try:
        write_json(content, draft)
        draft.replace(path)
    finally:  # A full disk must leave nothing behind.
        draft.unlink(missing_ok=True)


def read_json(path: str | Path) -> Any:
    """Read what `write_json` wrote."""
    return json.loads(Path(path).read_bytes())


def check_version(content: dict[str, Any], newest: int, path: str | Path) -> None:
    """Refuse a stored file that a later release wrote."""
    if str(content.get("format_version")) not in map(str, range(1, newest + 1)):
        raise StudyError(
            f"{path} has format version {content.get('format_version')}, and this topicgrid reads "
            f"versions up to {newest}. Update topicgrid."
        )


def digest_of(path: str | Path) -> str:
    """A file's SHA-256."""
    with open(path, "rb") as file:
        return file_digest(file, "sha256").hexdigest()
