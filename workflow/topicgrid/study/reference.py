"""`config/README.md`, from the settings: `python -m topicgrid.study.reference`."""

import json
from collections.abc import Iterator
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic.fields import FieldInfo

from topicgrid.core.settings import Settings
from topicgrid.models.family import Family, family_names, find_family
from topicgrid.study.config import Study

_OPENING = """\
<!-- Written by `python -m topicgrid.study.reference > config/README.md`. Edit the settings. -->
# Configuration

`config.yaml` describes the study. A file given with `--configfile` replaces it whole. An unknown
key is an error. Where a list is expected, one value may be written without brackets.
"""
_TYPE_NAMES = {str: "text", int: "whole number", float: "number", bool: "true or false"}


def configuration_reference() -> str:
    """Every key, with its type, default and meaning, as Markdown."""
    return _OPENING + "".join(_sections(Study, ""))


def _sections(settings: type[Settings], path: str) -> Iterator[str]:
    yield from _section(f"`{path}`" if path else "Top level", settings, settings.model_fields)
    for family in family_names() if settings is Family else ():
        kind = find_family(family)
        own = {k: field for k, field in kind.model_fields.items() if k not in Family.model_fields}
        yield from _section(f"`{path}` of the family `{family}`", kind, own)
    for key, field in settings.model_fields.items():
        name = f"{key}.NAME" if get_origin(field.annotation) is dict else key
        for inner in _nested(field.annotation):
            if name != "new_documents.NAME":  # Its keys are those of `corpus`.
                yield from _sections(inner, f"{path}.{name}".lstrip("."))


def _section(title: str, settings: type[Settings], fields: dict[str, FieldInfo]) -> Iterator[str]:
    yield f"\n## {title}\n\n{settings.__doc__}"
    header = "| key | type | default | meaning |\n| --- | --- | --- | --- |"
    yield f"\n\n{header}\n" if fields else " It has no further keys.\n"
    for key, field in fields.items():
        yield f"| `{key}` | {_type(field.annotation)} | {_default(field)} | {field.description} |\n"


def _nested(kind: Any) -> list[type[Settings]]:
    if isinstance(kind, type) and not get_origin(kind) and issubclass(kind, Settings):
        return [kind]
    return [inner for part in get_args(kind) for inner in _nested(part)]


def _type(kind: Any) -> str:
    origin, parts = get_origin(kind), get_args(kind)
    if origin is Annotated:
        return _type(parts[0])
    if origin is Literal:
        return ", ".join(f"`{part}`" for part in parts)
    if origin in (Union, UnionType):
        return " or ".join(_type(part) for part in parts if part is not NoneType)
    if origin is list:
        return f"list of {_type(parts[0])}"
    return "keys by name" if origin is dict else _TYPE_NAMES.get(kind, "keys")


def _default(field: FieldInfo) -> str:
    if field.is_required():
        return "required"
    value = field.get_default(call_default_factory=True)
    if value in (None, [], "") or isinstance(value, Settings | dict):
        return ""
    return f"`{value if isinstance(value, str) else json.dumps(value)}`".replace('"', "")


if __name__ == "__main__":
    print(configuration_reference(), end="")
