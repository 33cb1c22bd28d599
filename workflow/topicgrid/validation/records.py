"""What is kept of a form: records, which are named by their content and never change, and the
files that people save."""

import json
from hashlib import sha256
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from topicgrid.core.storage import check_version, read_json, replace_json
from topicgrid.errors import StudyError

FORMAT_VERSION = 1
NAME = "[0-9a-f]{12}"

Record = dict[str, Any]


def record_name(record: Record) -> str:
    """A hash of the content, whatever its layout and line ends."""
    return sha256(json.dumps(record, sort_keys=True).encode()).hexdigest()[:12]


def store_record(record: Record, folder: Path) -> Path:
    """Write one whole or not at all. One that is there already is checked and left alone."""
    path = folder / f"{record_name(record)}.json"
    if path.exists():
        read_record(path)
    else:
        replace_json(record, path)
    return path


def read_record(path: str | Path) -> Record:
    """Read one, and refuse it if it is not as it was written."""
    try:
        record = read_json(path)
    except ValueError:
        record = None
    if record_name(record) != Path(path).stem:
        raise StudyError(f"{path} was changed or damaged. Restore it from a copy.")
    check_version(record, FORMAT_VERSION, path)
    return record


def read_saved[Saved: BaseModel](
    path: str | Path, shape: type[Saved], form: str, person: str
) -> Saved:
    """A file that such a `form` saved, in which the key `person` has a name."""
    try:
        content = read_json(path)
        if isinstance(content, dict) and {"format_version", person} <= content.keys():
            check_version(content, FORMAT_VERSION, path)
        return shape.model_validate(content)
    except StudyError:
        raise
    except (ValueError, RecursionError):
        raise StudyError(
            f"{path} is damaged, or is not a file that {form} saved. Ask the {person} to save it "
            "again, or move it out of this folder."
        ) from None
