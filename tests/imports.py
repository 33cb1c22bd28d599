"""What a file imports, by Python's own parser."""

import ast
from pathlib import Path

from topicgrid.core.code_hash import LIBRARY


def imported_names(path):
    for node in ast.walk(ast.parse(Path(path).read_bytes())):
        if isinstance(node, ast.ImportFrom):
            assert node.level == 0
            yield from (node.module, *(f"{node.module}.{alias.name}" for alias in node.names))
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def imported(path):
    """The files of the library's modules and packages."""
    for name in imported_names(path):
        place = LIBRARY.parent.joinpath(*name.split("."))
        files = place.with_suffix(".py"), place / "__init__.py"
        yield from (file for file in files if LIBRARY in file.parents and file.exists())
