"""What the settings of all stages share: value types, unknown keys and short messages."""

import re
from collections.abc import Mapping
from os.path import expanduser
from typing import Annotated, Any, Self, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)

from topicgrid.errors import StudyError, suggest

T = TypeVar("T")


def _as_list(value: Any) -> Any:
    if value is None:
        return []
    return value if isinstance(value, list | tuple | set | frozenset | range) else [value]


def _count(value: Any) -> Any:
    if isinstance(value, bool) or (isinstance(value, float) and not value.is_integer()):
        raise ValueError(f"{value} is not a whole number. Counts and shares have separate keys.")
    return value


def _share(value: Any) -> Any:
    if isinstance(value, int | float) and not 0 <= value <= 1:
        raise ValueError(
            f"{value} is not a share from 0 to 1. Counts and shares have separate keys."
        )
    return value


def _pattern(pattern: str) -> str:
    try:
        re.compile(pattern)
    except (re.error, RecursionError, OverflowError) as error:
        raise ValueError(f"{pattern[:200]!r} is not a regular expression: {error}.") from None
    return pattern


UserPath = Annotated[str, AfterValidator(expanduser)]
Pattern = Annotated[str, AfterValidator(_pattern)]
OneOrMore = Annotated[list[T], BeforeValidator(_as_list)]
Count = Annotated[int, Field(ge=1), BeforeValidator(_count)]
CountOrZero = Annotated[int, Field(ge=0), BeforeValidator(_count)]
Share = Annotated[float, Field(ge=0, le=1), BeforeValidator(_share)]


def setting(default: Any, description: str, **limits: Any) -> Any:
    """A key with its default and its line in the configuration reference."""
    if callable(default):
        return Field(default_factory=default, description=description, **limits)
    return Field(default, description=description, **limits)


class Settings(BaseModel):
    """A section of the configuration."""

    model_config = ConfigDict(
        extra="forbid", coerce_numbers_to_str=True, defer_build=True, allow_inf_nan=False
    )

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, values: Any) -> Any:
        if values is None:  # A heading with nothing under it.
            return {}
        for key in values if isinstance(values, Mapping) else ():
            if key not in cls.model_fields:
                is_fragment = values[key] is None and not str(key).isidentifier()
                advice = "Put quotes around a value that holds a comma."
                advice = advice if is_fragment else suggest(key, cls.model_fields)
                raise ValueError(f"unknown key {key!r}. {advice}")
        return values

    @classmethod
    def check(cls, values: Any) -> Self:
        """Settings from a mapping. The first mistake raises a StudyError that names its key."""
        try:
            return cls.model_validate(values)
        except ValidationError as failure:
            error = failure.errors()[0]
        key = ".".join(part for part in error["loc"] if isinstance(part, str) and "[" not in part)
        if error["type"] == "value_error":
            cause = str(error["ctx"]["error"])
        elif error["type"] == "missing":
            cause = "this key is required."
        elif error["type"] in ("model_type", "dict_type"):
            cause = f"expected keys and values under it, not {error['input']!r}."
        else:
            cause = f"{error['msg'].replace('Input', 'the value', 1)}, not {error['input']!r}."
        raise StudyError(f"{key}: {cause}" if key else cause)
