"""The checked configuration, and the functions that rules share."""

import re
import sys
from pathlib import Path

from topicgrid.corpus.readers.files import corpus_files
from topicgrid.errors import StudyError
from topicgrid.storage import read_json
from topicgrid.study.code_hash import LIBRARY, code_hash
from topicgrid.study.config import NAME
from topicgrid.study.loading import DEFAULT_FILE, load_study

# There is no `configfile:` directive, because Snakemake would merge that file into every study.
try:
    if workflow.modifier.skip_configfile:  # Used as a module, with the caller's settings.
        STUDY = load_study(overrides=config)
    else:
        STUDY = load_study(
            *(workflow.overwrite_configfiles or [DEFAULT_FILE]),
            overrides=workflow.config_settings.config,
        )
    # As a function, so that braces in a file's name are not taken for wildcards.
    CORPUS_FILES = lambda _, files=corpus_files(STUDY.corpus): files
    NEW_FILES = {name: corpus_files(new) for name, new in STUDY.new_documents.items()}
except StudyError as error:
    sys.exit(f"Configuration error. {error}")

PROJECT = Path(str(workflow.current_basedir)).parents[1]
ENVIRONMENT = str(PROJECT / "environment.yml")
RESULTS = Path(STUDY.results).as_posix()
LOGS = f"{RESULTS}/logs"
CORPUS = f"{RESULTS}/corpus"
VOCABULARY = f"{RESULTS}/vocabularies/{{vocabulary}}"
FIT = "{vocabulary}/{model}/k{k}"
MODEL = f"{RESULTS}/models/{FIT}"
TOPICS = f"{RESULTS}/topics/{FIT}"
SELECTION = f"{RESULTS}/selection"
REPORTS = f"{RESULTS}/reports"
EXPORTS = f"{RESULTS}/exports/{FIT}"
EXPORTED = {
    **{
        name: f"{TOPICS}/{name}.parquet"
        for name in "terms prevalence effects contrasts coefficients robustness verdicts".split()
    },
    "models": f"{SELECTION}/models.parquet",
}


wildcard_constraints:
    vocabulary="|".join(map(re.escape, STUDY.vocabularies)),
    model="|".join(map(re.escape, STUDY.models)),
    name=NAME,
    k=r"[1-9]\d*",


def code(script, *more):
    """A hash of the library code that a script uses, so that an edit re-runs its rule."""
    return code_hash(PROJECT / "workflow" / "scripts" / f"{script}.py", *more)


def settings(*sections):
    """A rule's own slice of the configuration. A function, so that braces stay as typed."""
    return lambda _: STUDY.model_dump(include=set(sections))


def effect_settings(_):
    return STUDY.model_dump(include={"effects": True, "corpus": {"author"}})


def tables(folder, names):
    return {name: f"{folder}/{name}.parquet" for name in names.split()}


def family_code(model):
    return LIBRARY / "models" / f"{STUDY.models[model].family}.py"


def ks(model):
    if STUDY.models[model].k:
        return STUDY.models[model].k
    named = {chosen.k for chosen in STUDY.chosen if chosen.k and chosen.model in (model, None)}
    return sorted(named.union(read_json(checkpoints.scale_grid.get().output[0])))


def fits(vocabularies):
    return [
        f"{MODEL}/fit.json".format(vocabulary=vocabulary, model=model, k=k)
        for vocabulary in vocabularies
        for model in STUDY.models
        for k in ks(model)
    ]


def design_file(name):
    """Only an STM has a design."""

    def find(wildcards):
        path = f"{RESULTS}/models/{wildcards.vocabulary}/{wildcards.model}/{name}"
        return path if STUDY.models[wildcards.model].prevalence else []

    return find


def for_chosen(*patterns):
    def find(_):
        chosen = read_json(checkpoints.choose_models.get().output.chosen)
        return [pattern.format(**model) for model in chosen for pattern in patterns]

    return find


def wanted_files():
    """What the configuration asks for, besides reports, for each chosen model."""
    exports = {
        "csv": f"{EXPORTS}/documents.csv",
        "excel": f"{EXPORTS}/tables.xlsx",
        "counts": f"{RESULTS}/exports/{{vocabulary}}/counts.npz",
    }
    new = [f"{TOPICS}/new/{name}/theta.csv" for name in STUDY.new_documents]
    return [exports[kind] for kind in STUDY.exports] + new


def notebook(name, **parameters):
    """The `params` of a rule that renders a notebook."""
    path = PROJECT / "notebooks" / f"{name}.py"
    return {
        "notebook": str(path),
        "parameters": lambda wildcards: {"results": RESULTS, **wildcards, **parameters},
        "code": code("render_report", path),
    }


def report_files(name, *subfolders):
    folder = f"{REPORTS}/{name}"
    folders = {sub: directory(f"{folder}/{sub}") for sub in ("figures", *subfolders)}
    return {"page": f"{folder}/index.html", **folders}
