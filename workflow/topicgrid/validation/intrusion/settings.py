"""The `validation` settings."""

import re
from typing import Any

from pydantic import field_validator

from topicgrid.core.settings import Count, CountOrZero, OneOrMore, Settings, UserPath, setting

# A rater's name becomes a file's name and a wildcard.
_RATER = r"[^\x00-\x1f/\\:*?\"<>|{},.][^\x00-\x1f/\\:*?\"<>|{},]{0,59}"


class ValidationSettings(Settings):
    """Intrusion tests of the chosen models."""

    raters: OneOrMore[str] = setting(list, "A form is written for each of these names.")
    items: Count = setting(20, "The most items in each of a form's three tests.", le=1000)
    seed: CountOrZero = setting(1, "Another seed draws other items.")
    folder: UserPath = setting("data/validation", "Where keys are kept, and raters' files are put.")
    study: str | None = setting(
        None, "Tells this study's files from others in `folder`. Default: the value of `results`."
    )

    @field_validator("raters", mode="before")
    @classmethod
    def _not_a_number(cls, raters: Any) -> Any:
        if isinstance(raters, int):
            raise ValueError("list the raters' names, as in [ann, bob], not their number.")
        return raters

    @field_validator("raters")
    @classmethod
    def _names_are_files(cls, raters: list[str]) -> list[str]:
        for name in raters:
            if not re.fullmatch(_RATER, name):
                raise ValueError(f"{name!r} cannot name a file. List short names: [ann, bob].")
        if len({name.casefold() for name in raters}) < len(raters):
            raise ValueError("two raters have the same name, and would share a form.")
        return raters
