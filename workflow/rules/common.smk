# The checked configuration, and the functions that rules share.

import re
import sys
from pathlib import Path

from topicgrid.code_hash import code_hash
from topicgrid.errors import StudyError
from topicgrid.paths import TEMPLATE
from topicgrid.pipeline.tracking import Tracker, watched
from topicgrid.storage import read_json
from topicgrid.study import resources as costs
from topicgrid.study.config import NAME
from topicgrid.study.inputs import input_files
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
    INPUTS = input_files(STUDY)
except StudyError as error:
    sys.exit(f"Configuration error. {error}")

CORPUS_FILES, NEW_FILES, LABEL_FILES = INPUTS.corpus, INPUTS.new, INPUTS.labels
PROJECT = Path(str(workflow.current_basedir)).parents[1]
if not (PROJECT / "notebooks").is_dir():  # The rules came from a URL.
    PROJECT = TEMPLATE
ENVIRONMENT = str(PROJECT / "environment.yml")
RESULTS = Path(STUDY.results).as_posix()
LOGS = f"{RESULTS}/logs"
CORPUS = f"{RESULTS}/corpus"
VOCABULARY = f"{RESULTS}/vocabularies/{{vocabulary}}"
FIT = "{vocabulary}/{model}/k{k}"
GRID = f"{RESULTS}/models/{{vocabulary}}/{{model}}"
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
DEFAULT_KS = f"{CORPUS}/default_k.json"
# As an input, it has Snakemake list a job's fits again when it has been written anew.
GRID_FILES = [] if all(model.k for model in STUDY.models.values()) else [DEFAULT_KS]
FITTED = {"fit": f"{MODEL}/fit.json", **{n: f"{MODEL}/{n}.parquet" for n in ("beta", "theta")}}
PREPARED = {name: f"{MODEL}/{name}.json" for name in ("vocabulary", "preparation")}
WITH_DESIGN = [name for name, model in STUDY.models.items() if model.prevalence]
WITH_ANCHORS = [name for name, model in STUDY.models.items() if model.family == "stm"]
SIZE = costs.Size.of(CORPUS_FILES)
NEW_SIZES = {name: costs.Size.of(files) for name, files in NEW_FILES.items()}
N_FITS = len(STUDY.vocabularies) * sum(len(model.k) or 5 for model in STUDY.models.values())
# In a short run these wait, and then use the cores that the topic report leaves idle.
SIDE_REPORTS = -1 if SIZE.megabytes < 2 else 0
FIT_THREADS = costs.fit_threads(SIZE, N_FITS, workflow.resource_settings.cores or 1)
TRACKER = Tracker(STUDY, INPUTS, PROJECT / "workflow" / "scripts", workflow, rules)
ticket, attempt = TRACKER.ticket, TRACKER.attempt


wildcard_constraints:
    vocabulary="|".join(map(re.escape, STUDY.vocabularies)),
    model="|".join(map(re.escape, STUDY.models)),
    name=NAME,
    k=r"[1-9]\d*",


def needs(job):
    """A rule's `resources`."""
    largest = max(k for model in STUDY.models.values() for k in model.k or [100])

    def load(wildcards):
        size = NEW_SIZES[wildcards.name] if job == "infer_new_documents" else SIZE
        return job, size, int(wildcards.get("k", largest))

    def memory(wildcards, threads, attempt):
        return costs.memory_mb(*load(wildcards), threads, attempt)

    def runtime(wildcards, attempt):
        fits = N_FITS if job in ("score_models", "check_robustness") else 1
        if job == "fit_model":
            model = STUDY.models[wildcards.model]
            fits = costs.fits_in_job(model.family, model.starts)
        return costs.runtime_minutes(*load(wildcards), fits, attempt)

    return {"mem_mb": memory, "runtime": runtime, "claim": TRACKER.claim(job)}


def new_threads(wildcards):
    size = NEW_SIZES[wildcards.name]
    return max(costs.read_threads(size), costs.fit_threads(size, 1, 1))


def settings(*sections):
    """A rule's own slice of the configuration. A function, so that braces stay as typed."""
    return lambda _: STUDY.model_dump(include=set(sections))


def effect_settings(_):
    return STUDY.model_dump(include={"effects": True, "corpus": {"author"}})


def tables(folder, names):
    return {name: f"{folder}/{name}.parquet" for name in names.split()}


def decided(name, path):
    """What a checkpoint wrote. Snakemake need not follow one that is current: it would not know
    the later jobs at first, and take the old choice of models for granted."""
    if not TRACKER.is_current(name):
        getattr(checkpoints, name).get()
    return read_json(path)


def ks(model):
    if STUDY.models[model].k:
        return STUDY.models[model].k
    first = next(iter(STUDY.models))
    named = {chosen.k for chosen in STUDY.chosen if chosen.k and (chosen.model or first) == model}
    return sorted(named.union(decided("scale_grid", DEFAULT_KS)))


def fits(vocabularies, names="fit.json"):
    return [
        f"{MODEL}/{name}".format(vocabulary=vocabulary, model=model, k=k)
        for vocabulary in vocabularies
        for model in STUDY.models
        for k in ks(model)
        for name in names.split()
    ]


def further_fits(vocabularies):
    """The files that a fit may have, of its other starts and its held-out fit."""
    starts = range(1, max(model.starts for model in STUDY.models.values()) + 1)
    others = " ".join(f"starts/beta_{n}.parquet" for n in starts)
    return fits(
        vocabularies, f"heldout/fit.json heldout/beta.parquet heldout/theta.parquet {others}"
    )


def shared_file(name, models):
    """A file that serves every K, for the models that have it."""
    return lambda wildcards: (
        f"{GRID.format(**wildcards)}/{name}" if wildcards.model in models else []
    )


def for_chosen(*patterns):
    def find(_):
        chosen = decided("choose_models", f"{SELECTION}/chosen.json")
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
    """The `params` that render a notebook. A study's own copy comes first."""
    own = Path("notebooks", f"{name}.py")
    path = own if own.exists() else PROJECT / own
    if not path.exists():
        sys.exit(f"There is no {own}, which a rule asks for.")
    return {
        "notebook": str(path),
        "parameters": lambda wildcards: {"results": RESULTS, **wildcards, **parameters},
        "code": code_hash(path, PROJECT / "workflow" / "scripts" / "render_report.py"),
    }


def report_files(name):
    """Figures and further pages are no `directory()` outputs, which go with all that is in them."""
    stage = name.split("/")[0]
    page = report(
        f"{REPORTS}/{name}/index.html",
        caption=str(PROJECT / "workflow" / "report" / f"{stage}.rst"),
        category="Findings" if stage in ("topics", "validation") else "How the study got there",
        labels={"report": name},
    )
    return {"page": page}
