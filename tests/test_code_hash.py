import pytest
from imports import imported
from inaugural import ROOT

from topicgrid.core.code_hash import LIBRARY, files_behind, library_versions

ENTRIES = sorted([*ROOT.glob("workflow/scripts/*.py"), *ROOT.glob("notebooks/*.py")])


@pytest.mark.parametrize("entry", ENTRIES, ids=lambda path: path.stem)
def test_the_hash_covers_every_import(entry):
    covered = files_behind(entry)
    assert len(covered) > 1
    assert {
        module for path in covered if path.suffix == ".py" for module in imported(path)
    } <= covered


@pytest.mark.parametrize(
    "code",
    [
        "import topicgrid.selection.residuals as residuals",
        "import os, topicgrid.selection.residuals",
        "from topicgrid.selection import residuals as r",
        "from topicgrid.selection import (  # (a) note\r\n    choice,\r\n    residuals,\r\n)",
        "from topicgrid.selection import choice, \\\n    residuals",
        "from topicgrid.selection import dispersion",
        "from topicgrid.selection import *",
        "from topicgrid import selection",
        "import topicgrid as tg",
        "if True: from topicgrid.selection.residuals import dispersion",
        "def f():\n\tx = 1; import topicgrid.selection.residuals",
        "import helpers",
        "from .helpers import residuals",
    ],
)
def test_every_way_of_importing_a_module(tmp_path, code):
    (tmp_path / "helpers.py").write_text("from topicgrid.selection import residuals")
    (tmp_path / "book.py").write_bytes(code.encode())
    assert LIBRARY / "selection/residuals.py" in files_behind(tmp_path / "book.py")


def test_every_imported_package_has_a_version():
    versions = library_versions(*ENTRIES, *LIBRARY.rglob("*.py"))
    assert {"numba", "ruamel.yaml", "simplemma"} <= set(versions)
    assert {name for name, version in versions.items() if version is None} <= {
        "gensim",
        "onnxruntime",
        "sentence_transformers",
        "torch",
        "transformers",
    }
