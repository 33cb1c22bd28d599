"""The names of the people who get a form."""

import re
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator

from topicgrid.core.settings import OneOrMore

# A name becomes a file's name and a wildcard.
_NAME = r"[^\x00-\x1f/\\:*?\"<>|{},.][^\x00-\x1f/\\:*?\"<>|{},]{0,59}"


def _not_a_number(names: Any) -> Any:
    if isinstance(names, int):
        raise ValueError("list their names, as in [ann, bob], not their number.")
    return names


def _are_files(names: list[str]) -> list[str]:
    for name in names:
        if not re.fullmatch(_NAME, name):
            raise ValueError(f"{name!r} cannot name a file. List short names: [ann, bob].")
    if len({name.casefold() for name in names}) < len(names):
        raise ValueError("two have the same name, and would share a form.")
    return names


People = Annotated[OneOrMore[str], BeforeValidator(_not_a_number), AfterValidator(_are_files)]
