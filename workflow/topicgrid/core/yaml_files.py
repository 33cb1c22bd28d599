"""YAML 1.2, in which `no` and `on` are words, with messages that name the line."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, MappingNode, YAMLError
from ruamel.yaml.composer import MaxDepthExceededError
from ruamel.yaml.constructor import SafeConstructor
from ruamel.yaml.error import MarkedYAMLError

from topicgrid.errors import StudyError

_MAX_BYTES, _MAX_DEPTH, _MAX_VALUES = 5_000_000, 30, 500_000
_ADVICE = (
    "Check the indentation and the space after each key's colon, and put quotes around a value "
    "that holds a colon or starts with a symbol."
)


class _AllAsText(SafeConstructor):
    """`1.10`, `0100` and `TRUE` stay as they were typed."""


class _NamesAsText(SafeConstructor):
    """So do dates, `007` and `1e3`, which may be names. A key that takes a number reads it."""

    def number(self, node: Any) -> Any:
        if re.fullmatch(r"0\d+|\d+[eE]\d+", node.value):
            return node.value
        return SafeConstructor.yaml_constructors[node.tag](self, node)


for _kind in ("timestamp", "value", "int", "float", "bool"):
    _AllAsText.add_constructor(_tag := f"tag:yaml.org,2002:{_kind}", _AllAsText.construct_scalar)
    if _kind != "bool":
        _read = _NamesAsText.number if _kind in ("int", "float") else _AllAsText.construct_scalar
        _NamesAsText.add_constructor(_tag, _read)


def _library(as_text: bool = False) -> YAML:
    yaml = YAML(typ="safe", pure=True)
    yaml.Constructor, yaml.max_depth = _AllAsText if as_text else _NamesAsText, _MAX_DEPTH
    return yaml


def read_yaml(path: str | Path, as_text: bool = False) -> dict[Any, Any]:
    """A file's keys and values. A mistake raises a StudyError with its line."""
    try:
        with open(path, "rb") as file:
            source, yaml = file.read(_MAX_BYTES + 1), _library(as_text)
        if len(source) > _MAX_BYTES or source.count(b",") + source.count(b"\n") > _MAX_VALUES:
            raise StudyError(f"{path} is over {_MAX_BYTES:,} bytes or {_MAX_VALUES:,} values.")
        if (tree := yaml.compose(source)) is None:
            return {}
        _check_shape(tree, path)
        content = yaml.constructor.construct_document(tree)
    except StudyError:
        raise
    except OSError as error:
        raise StudyError(f"{path}: {error.strerror}.") from None
    except MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        is_deep = isinstance(error, MaxDepthExceededError)
        cause = f"this is more than {_MAX_DEPTH} levels deep" if is_deep else error.problem
        cause = "indent with spaces, not with a tab" if "'\\t'" in cause else cause
        raise StudyError(f"{path}, line {line}: {cause}. {_ADVICE}") from None
    except YAMLError:
        raise StudyError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except (ValueError, TypeError, AssertionError) as error:
        raise StudyError(
            f"{path}: a value cannot be read ({error}). Put quotes around it."
        ) from None
    if not isinstance(content, dict | None):
        raise StudyError(f"{path} should hold lines of the form `key: value`.")
    return content or {}


def _check_shape(tree: Any, path: str | Path) -> None:
    """An alias counts as all that it repeats, so a few lines can stand for billions of values."""
    waiting, seen = [(tree, 1)], 0
    while waiting:
        node, depth = waiting.pop()
        keys: dict[str, Any] = {}
        for key, _ in node.value if isinstance(node, MappingNode) else ():
            if isinstance(key.value, str) and keys.setdefault(key.value, key) is not key:
                raise StudyError(
                    f"{path}, line {key.start_mark.line + 1}: the key {key.value!r} is given "
                    "twice. Put all its entries under one."
                )
        inner = node.value if isinstance(node.value, list) else []
        inner = [x for pair in inner for x in pair] if isinstance(node, MappingNode) else inner
        waiting += [(child, depth + 1) for child in inner]
        if depth > _MAX_DEPTH or (seen := seen + len(inner)) > _MAX_VALUES:
            limit = f"{_MAX_DEPTH} levels deep" if depth > _MAX_DEPTH else f"{_MAX_VALUES:,} values"
            raise StudyError(
                f"{path}, line {node.start_mark.line + 1}: this is more than {limit}. Check any "
                "alias that starts with *."
            )


def read_comments(path: str | Path) -> Iterator[tuple[tuple[str, ...], str]]:
    """Each comment of a valid file, after the keys that lead to what it stands beside or above."""
    source = Path(path).read_bytes()
    text = source.decode("utf-16" if source[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    keys = sorted(_key_lines(_library().compose(text), ()))
    lines, end, line = [number for number, _ in keys], 0, 0
    token: Any
    for token in _library().scan(text):
        for found in re.finditer(r"#[^\r\n]*", text[end : token.start_mark.index]):
            start = end + found.start()
            is_trailing = bool(text[text.rfind("\n", 0, start) + 1 : start].strip())
            # The last key that begins on that line or before it.
            at = bisect_left(lines, (line if is_trailing else token.start_mark.line) + 1) - 1
            is_last = not is_trailing and token.start_mark.index == len(text)
            yield keys[at][1] if at >= 0 and not is_last else (), found[0].rstrip()
        end, line = max(end, token.end_mark.index), token.end_mark.line


def _key_lines(node: Any, above: tuple[str, ...]) -> Iterator[tuple[int, tuple[str, ...]]]:
    for key, value in node.value if isinstance(node, MappingNode) else ():
        yield key.start_mark.line, (*above, str(key.value))
        yield from _key_lines(value, (*above, str(key.value)))
