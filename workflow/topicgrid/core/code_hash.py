"""Hashes of the code behind a job or kernel. Snakemake and numba miss edited imports."""

import re
import sys
from collections.abc import Iterator
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

LIBRARY = Path(__file__).parents[1]
# A pattern, because parsing every module would double the time of a run with nothing to do.
_IMPORT = re.compile(
    r"(?:^|[;:])[ \t]*(?:from[ \t]+([\w.]+)[ \t]*)?\bimport\b[ \t]*(\([^)]*\)|[^\n;]*)",
    re.MULTILINE,
)
_DATA = {"stop_lists.py": "stop_words/*.t??", "pages.py": "assets/*"}
# The packages whose names differ from those that they are imported by.
_PACKAGES = {
    "bidi": "python-bidi",
    "docx": "python-docx",
    "markdown_it": "markdown-it-py",
    "PIL": "pillow",
    "Stemmer": "pystemmer",
    "webvtt": "webvtt-py",
    "ruamel": "ruamel.yaml",
}


class _Source(NamedTuple):
    digest: bytes
    files: frozenset[Path]  # that it imports or reads
    packages: frozenset[str]  # of other people, that it imports


@cache
def _read(path: Path) -> _Source:
    content = path.read_bytes()
    files = set(path.parent.glob(_DATA[path.name])) if path.name in _DATA else set()
    packages = set()
    code = content.decode(errors="replace").replace("\r", "") if path.suffix == ".py" else ""
    for module, names in _imports(code):
        top, *inner = module.lstrip(".").split(".")
        if dots := len(module) - len(module.lstrip(".")):
            roots = [path.absolute().parents[dots - 1]]
        elif top == LIBRARY.name:
            roots = [LIBRARY.parent]
        else:  # A study's own modules lie beside its notebook, or in its folder.
            roots = [] if LIBRARY in path.parents else [path.parent, Path()]
        found = {file for root in roots for file in _files(root, [top, *inner], names)}
        files |= found
        if not found and top.isidentifier() and top not in sys.stdlib_module_names:
            packages.add(_PACKAGES.get(top, top))
    return _Source(sha256(content).digest(), frozenset(files), frozenset(packages))


def _imports(code: str) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Each module, with the names that are taken from it."""
    # Only comments that follow no quote can be told from strings. They may hold a bracket.
    plain = re.sub(r"(?m)^([^\n'\"#]*)#.*", r"\1", code.replace("\\\n", " "))
    for module, listed in _IMPORT.findall(plain):
        names = tuple(re.findall(r"(?:^|[,(])\s*([\w.*]+)", listed))
        yield from [(module, names)] if module else ((name, ()) for name in names)


def _files(folder: Path, parts: list[str], names: tuple[str, ...]) -> Iterator[Path]:
    for part in filter(None, parts):
        if (file := folder / f"{part}.py").is_file():
            yield file
            return
        if not (folder := folder / part).is_dir():
            return
        if (file := folder / "__init__.py").is_file():
            yield file
    for name in names or ("*",):
        if (folder / f"{name}.py").is_file() or (folder / name).is_dir():
            yield from _files(folder, [name], ())
        elif not name.startswith("__"):  # A lazy export could be in any of its modules.
            yield from folder.rglob("*.py")


@cache
def files_behind(*entries: Path) -> frozenset[Path]:
    """The given scripts, notebooks or modules, and all that they use of the library."""
    found, waiting = set(entries), list(entries)
    while waiting:
        new = _read(waiting.pop()).files - found
        found |= new
        waiting += new
    return frozenset(found)


@cache
def code_hash(*entries: Path) -> str:
    """Changes if, and only if, the content of one of `files_behind` does."""
    digests = sorted(_read(path).digest for path in files_behind(*entries))
    return sha256(b"".join(digests)).hexdigest()[:16]


@cache
def library_versions(*entries: Path) -> dict[str, str | None]:
    """Of the other packages that `files_behind` import."""
    names = {name for path in files_behind(*entries) for name in _read(path).packages}
    return {name: _version(name) for name in sorted(names)}


@cache
def _version(package: str) -> str | None:
    from importlib.metadata import PackageNotFoundError, version  # Kernels need none of this.

    try:
        return version(package)
    except PackageNotFoundError:
        return None
