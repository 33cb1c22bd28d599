"""The files that raters send back. The workflow lists them on every run, so this stays light."""

import re
from hashlib import sha256
from pathlib import Path
from typing import Annotated

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, StrictInt

from topicgrid.errors import StudyError
from topicgrid.storage import check_version, read_json
from topicgrid.topics.intrusion.keys import FORMAT_VERSION, KEYS

# Mail programs may add a suffix of their own.
_SAVED_NAME = re.compile(r"[^.].*\.json(\.txt)?", re.IGNORECASE)


class SavedForm(BaseModel):
    """What a form saves. `answers` gives the chosen option by item, both counted from 1."""

    model_config = ConfigDict(defer_build=True)

    study: str
    key: Annotated[str, Field(pattern="^[0-9a-f]+$")]
    rater: str
    saved: AwareDatetime
    answers: dict[int, StrictInt]


def read_saved_form(path: str | Path) -> SavedForm:
    """Read one rater's file."""
    try:
        content = read_json(path)
        if isinstance(content, dict) and {"format_version", "rater"} <= content.keys():
            check_version(content, FORMAT_VERSION, path)
        return SavedForm.model_validate(content)
    except StudyError:
        raise
    except ValueError:
        raise StudyError(
            f"{path} is damaged, or is not a file that an intrusion form saved. Ask the rater to "
            "save it again, or move it out of this folder."
        ) from None


def files_by_study(folder: str | Path, study: str) -> dict[str, list[str]]:
    """The raters' files in a folder and below it.

    One that cannot be read counts as `study`'s, so that scoring reports it.
    """
    found: dict[str, list[str]] = {study: []}
    for path in sorted(Path(folder).rglob("*")):
        is_key = path.parent == Path(folder, KEYS) and re.fullmatch("[0-9a-f]{12}", path.stem)
        if _SAVED_NAME.fullmatch(path.name) and path.is_file() and not is_key:
            try:
                owner = read_saved_form(path).study
            except StudyError:
                owner = study
            found.setdefault(owner, []).append(path.as_posix())
    return found


def digests(paths: list[str]) -> dict[str, str]:
    """Of the files' contents. A file that is replaced may keep an old date."""
    return {path: sha256(Path(path).read_bytes()).hexdigest() for path in paths}
