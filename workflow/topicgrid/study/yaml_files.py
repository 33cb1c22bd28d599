"""YAML as people mean it."""

import re
from pathlib import Path
from typing import Any

import yaml

from topicgrid.errors import StudyError

_BOOL, _MERGE = "tag:yaml.org,2002:bool", "tag:yaml.org,2002:merge"
_KEPT_AS_TEXT = (_BOOL, "tag:yaml.org,2002:timestamp")


class _Loader(yaml.SafeLoader):
    """`no` and `on` stay words (Norwegian, stop words), and a repeated key is an error."""

    yaml_implicit_resolvers = {  # noqa: RUF012
        first: [(tag, pattern) for tag, pattern in resolvers if tag not in _KEPT_AS_TEXT]
        for first, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if key.tag != _MERGE and str(key.value) in seen:
                raise StudyError(
                    f"line {key.start_mark.line + 1}: the key {key.value!r} is given twice. "
                    "Put all its entries under one."
                )
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


_Loader.add_implicit_resolver(_BOOL, re.compile("(?i)^(true|false)$"), list("tTfF"))


def read_yaml(path: str | Path) -> dict[Any, Any]:
    """A file's keys and values. A mistake raises a StudyError with its line."""
    try:
        content = yaml.load(Path(path).read_bytes(), _Loader)
    except StudyError as error:
        raise StudyError(f"{path}, {error}") from None
    except OSError as error:
        raise StudyError(f"{path}: {error.strerror}.") from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise StudyError(
            f"{path}, line {line}: {error.problem}. Check the indentation, and put quotes around "
            "a value that holds a colon or starts with a symbol."
        ) from None
    except yaml.YAMLError:
        raise StudyError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    if not isinstance(content, dict | None):
        raise StudyError(f"{path} should hold lines of the form `key: value`.")
    return content or {}
