import ast
from pathlib import Path

import pytest
from inaugural import ROOT

from topicgrid.code_hash import LIBRARY, files_behind

ENTRIES = sorted([*ROOT.glob("workflow/scripts/*.py"), *ROOT.glob("notebooks/*.py")])
LAYERS = [
    "corpus",
    "vocabulary",
    "models",
    "selection",
    "topics",
    "plots",
    "exports",
    "study",
    "reports",
    "project",
]


def imported(path):
    """The library modules that a file imports, by Python's own parser."""
    for node in ast.walk(ast.parse(Path(path).read_bytes())):
        if isinstance(node, ast.ImportFrom):
            assert node.level == 0
            names = [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
        else:
            names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
        files = (LIBRARY.parent.joinpath(*name.split(".")).with_suffix(".py") for name in names)
        yield from (file for file in files if LIBRARY in file.parents and file.exists())


@pytest.mark.parametrize("entry", ENTRIES, ids=lambda path: path.stem)
def test_the_hash_covers_every_import(entry):
    covered = files_behind(entry)
    assert len(covered) > 1
    assert {
        module for path in covered if path.suffix == ".py" for module in imported(path)
    } <= covered


def test_imports_run_one_way():
    def layer(path):
        top = path.relative_to(LIBRARY).parts[0]
        return LAYERS.index(top) if top in LAYERS else -1

    for path in LIBRARY.glob("**/*.py"):
        assert [module for module in imported(path) if layer(module) > layer(path)] == [], path
