"""YAML as people mean it."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from math import inf
from pathlib import Path
from typing import Any

import yaml

from topicgrid.errors import StudyError

_BOOL, _MERGE = "tag:yaml.org,2002:bool", "tag:yaml.org,2002:merge"
_NULL = "tag:yaml.org,2002:null"
_KEPT_AS_TEXT = (_BOOL, "tag:yaml.org,2002:timestamp")
_MAX_BYTES, _MAX_DEPTH, _MAX_VALUES = 5_000_000, 30, 500_000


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


class _TextLoader(_Loader):
    """`1.10`, `0100` and `12:30` stay as they were typed."""

    yaml_implicit_resolvers = {  # noqa: RUF012
        first: [(tag, pattern) for tag, pattern in resolvers if tag in (_MERGE, _NULL)]
        for first, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }


def _check_shape(content: bytes) -> None:
    """Before anything is built. An alias counts as all the values that it repeats."""
    anchors: dict[str, tuple[float, int]] = {}  # the number of values, and their depth
    unclosed: list[list[Any]] = []  # the anchor, the values before it, and the deepest level in it
    total: float = 0
    event: Any
    for event in yaml.parse(content, _Loader):
        level = len(unclosed)
        if isinstance(event, yaml.AliasEvent):
            size, depth = anchors.get(event.anchor or "", (1, 0))
            total, level = total + size, level + depth
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before, level = unclosed.pop()
            anchors[anchor] = total - before, level - len(unclosed)
        elif isinstance(event, yaml.CollectionStartEvent):
            unclosed.append([event.anchor, total, level + 1])
            anchors[event.anchor or ""] = inf, 0  # Until it is closed, it would hold itself.
        total += 1
        if unclosed:
            unclosed[-1][2] = max(unclosed[-1][2], level)
        if level > _MAX_DEPTH or total > _MAX_VALUES:
            limit = f"{_MAX_DEPTH} levels deep" if level > _MAX_DEPTH else f"{_MAX_VALUES:,} values"
            raise StudyError(
                f"line {event.start_mark.line + 1}: this is more than {limit}. Check the brackets, "
                "and any alias that starts with *."
            )


def read_yaml(path: str | Path, as_text: bool = False) -> dict[Any, Any]:
    """A file's keys and values. A mistake raises a StudyError with its line."""
    try:
        if Path(path).stat().st_size > _MAX_BYTES:
            raise StudyError(f"line 1: the file is over the limit of {_MAX_BYTES:,} bytes.")
        source = Path(path).read_bytes()
        _check_shape(source)
        content = yaml.load(source, _TextLoader if as_text else _Loader)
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
    except ValueError as error:
        raise StudyError(
            f"{path}: a value cannot be read ({error}). Put quotes around it."
        ) from None
    if not isinstance(content, dict | None):
        raise StudyError(f"{path} should hold lines of the form `key: value`.")
    return content or {}


def read_comments(path: str | Path) -> Iterator[tuple[tuple[str, ...], str]]:
    """Each comment of a valid file, after the keys that lead to what it stands beside or above."""
    source = Path(path).read_bytes()
    text = source.decode("utf-16" if source[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    keys = sorted(_key_lines(yaml.compose(text, _Loader), ()))
    lines, end, line = [number for number, _ in keys], 0, 0
    token: Any
    for token in yaml.scan(text, _Loader):
        for found in re.finditer(r"#[^\r\n]*", text[end : token.start_mark.index]):
            start = end + found.start()
            is_trailing = bool(text[text.rfind("\n", 0, start) + 1 : start].strip())
            # The last key that begins on that line or before it.
            at = bisect_left(lines, (line if is_trailing else token.start_mark.line) + 1) - 1
            is_last = not is_trailing and token.start_mark.index == len(text)
            yield keys[at][1] if at >= 0 and not is_last else (), found[0].rstrip()
        end, line = max(end, token.end_mark.index), token.end_mark.line


def _key_lines(node: Any, above: tuple[str, ...]) -> Iterator[tuple[int, tuple[str, ...]]]:
    for key, value in node.value if isinstance(node, yaml.MappingNode) else ():
        yield key.start_mark.line, (*above, str(key.value))
        yield from _key_lines(value, (*above, str(key.value)))
