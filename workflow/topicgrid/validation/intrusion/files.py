"""The files that raters send back. The workflow lists them on every run, so this stays light."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, StrictInt

from topicgrid.errors import StudyError
from topicgrid.validation.intrusion.keys import KEYS, key_path
from topicgrid.validation.records import NAME, read_record, read_saved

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
    return read_saved(path, SavedForm, "an intrusion form", "rater")


class RatersFiles(NamedTuple):
    """One study's saved forms, where their keys belong, and the other studies that have forms."""

    answers: list[str]
    keys: list[str]
    other_studies: list[str]


def raters_files(folder: str | Path, study: str) -> RatersFiles:
    """From a folder and below it.

    A file that cannot be read counts as `study`'s. Scoring reports it, and any key that is lost.
    """
    answers, keys, others = [], set(), set()
    for path in sorted(Path(folder).rglob("*")):
        is_key = path.parent == Path(folder, KEYS) and re.fullmatch(NAME, path.stem)
        if _SAVED_NAME.fullmatch(path.name) and path.is_file() and not is_key:
            with suppress(StudyError):
                if (form := read_saved_form(path)).study != study:
                    others.add(form.study)
                    continue
                keys.add(key_path(folder, form.key).as_posix())
            answers.append(path.as_posix())
    return RatersFiles(answers, sorted(keys), sorted(others))


def tested_models(keys: list[str]) -> list[dict[str, Any]]:
    """The `vocabulary`, `model` and `k` of the keys that can be read, each once."""
    models = []
    for path in keys:
        with suppress(StudyError, OSError):
            if (model := read_record(path)["model"]) not in models:
                models.append(model)
    return models
