"""Raters' files and their keys, as one table."""

from collections.abc import Iterable
from math import log, nan
from pathlib import Path
from typing import Any

import pandas as pd

from topicgrid.errors import StudyError
from topicgrid.validation.intrusion.files import read_saved_form
from topicgrid.validation.intrusion.keys import Key, key_path
from topicgrid.validation.records import read_record


def read_answers(paths: Iterable[str | Path], folder: str | Path) -> pd.DataFrame:
    """A row for each item of each rater's form. `folder` is the one that the keys were stored in.

    An item left open has no `choice`. Of several files from one form, the last one saved that
    answers an item counts, and `file` names it.
    """
    keys: dict[str, Key] = {}
    given: dict[tuple[str, str], dict[int, tuple[int, str]]] = {}
    forms = [(read_saved_form(path), Path(path)) for path in paths]
    for form, path in sorted(forms, key=lambda pair: (pair[0].saved, pair[1])):
        if form.key not in keys:
            keys[form.key] = _key_for(path, key_path(folder, form.key))
        items = keys[form.key]["items"]
        choices = given.setdefault((form.key, form.rater), {})
        for number, choice in form.answers.items():
            if not (1 <= number <= len(items) and 1 <= choice <= len(items[number - 1]["options"])):
                raise StudyError(
                    f"{path} has an answer that its form does not offer: {choice} for item "
                    f"{number}. Ask the rater to save it again."
                )
            choices[number] = choice, path.name
    if not given:
        raise StudyError(f"{folder} holds no raters' files of this study. Put them there.")
    rows = [
        {**keys[name]["model"], "key": name, "rater": rater, "item": number}
        | _describe(item, *choices.get(number, (None, None)))
        for (name, rater), choices in sorted(given.items())
        for number, item in enumerate(keys[name]["items"], 1)
    ]
    texts = dict.fromkeys(["document_id", "chosen", "file"], "str")
    return pd.DataFrame(rows).astype({"choice": "Int64", "correct": "boolean", **texts})


def _key_for(answers: Path, path: Path) -> Key:
    if not path.is_file():
        raise StudyError(
            f"{answers} cannot be scored without its key, {path}. Restore that from a copy. If "
            "the model and settings are unchanged, building a form again writes the same key."
        )
    return read_record(path)


def _describe(item: dict[str, Any], choice: int | None, file: str | None) -> dict[str, Any]:
    options = item["options"]
    intruder = options[item["intruder"]]
    chosen = options[choice - 1] if choice else {}
    own = [option for option in options if option["topic"] == item["topic"]]
    return {
        "test": item["test"],
        "topic": item["topic"],
        "document_id": item.get("document_id"),
        "words": ", ".join(word for option in own for word in option["words"]),
        "intruder": ", ".join(intruder["words"]),
        "intruder_topic": intruder["topic"],
        "chance": 1 / len(options),
        "choice": choice,
        "chosen": ", ".join(chosen["words"]) if choice else None,
        "correct": chosen is intruder if choice else None,
        "log_odds": log(intruder["theta"] / chosen["theta"]) if "theta" in chosen else nan,
        "file": file,
    }
