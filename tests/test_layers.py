"""The library's structure: the order of imports, and what only one package may know."""

import ast
import re

import pytest
from imports import imported, imported_names
from inaugural import ROOT

from topicgrid.core.code_hash import LIBRARY
from topicgrid.models.family import family_names

# A package imports only from those before it.
LAYERS = (
    "__init__ errors paths core kernels corpus vocabulary embeddings codebooks design models "
    "selection topics validation plots exports study reports pipeline project"
).split()
MODULES = sorted(LIBRARY.rglob("*.py"))
CALLERS = sorted(ROOT.glob("workflow/scripts/*.py")) + sorted(ROOT.glob("notebooks/*.py"))


def layer(path):
    top = path.relative_to(LIBRARY).parts[0].removesuffix(".py")
    return "kernels" if top == "compiling" else top


def strings(path):
    """Those in the code, without docstrings and a notebook's default parameters."""
    code = re.sub(r"(?s)^# %% tags.*?\n\n", "", path.read_text(encoding="utf-8"))
    nodes = list(ast.walk(ast.parse(code)))
    prose = {id(node.value) for node in nodes if isinstance(node, ast.Expr)}
    constants = (n for n in nodes if isinstance(n, ast.Constant) and id(n) not in prose)
    return {node.value for node in constants if isinstance(node.value, str)}


def test_imports_run_one_way():
    assert {layer(path) for path in MODULES} == set(LAYERS)
    upwards = [
        (path.name, module.name)
        for path in MODULES
        for module in imported(path)
        if LAYERS.index(layer(module)) > LAYERS.index(layer(path))
    ]
    assert upwards == []


@pytest.mark.parametrize(
    ("prefixes", "home"),
    [
        (("snakemake",), "pipeline"),
        (("numba.core", "numba.extending", "llvmlite"), "kernels"),
        (("gensim",), "exports models"),
    ],
)
def test_one_package_knows_a_librarys_insides(prefixes, home):
    users = {layer(p) for p in MODULES if any(n.startswith(prefixes) for n in imported_names(p))}
    assert users == set(home.split())


def test_nothing_outside_the_models_names_a_family():
    others = [path for path in MODULES if layer(path) != "models"] + CALLERS
    named = {path.name for path in others if strings(path) & set(family_names())}
    assert named == {"config.py"}  # which has the default model


def test_result_files_are_named_in_the_map_alone():
    callers = [p for p in MODULES if layer(p) in ("study", "reports")] + CALLERS
    names = re.compile(r"\S*\w\.(parquet|json)")
    spelt = {path.name for path in callers if any(map(names.fullmatch, strings(path)))}
    # A model's folder can be moved out of the results, and Jupyter names its own file.
    assert spelt == {"results.py", "new_documents.py", "running.py"}
    for path in ROOT.glob("workflow/rules/*.smk"):
        assert not re.search(r'\.(parquet|json|csv|html)"', path.read_text(encoding="utf-8")), path
