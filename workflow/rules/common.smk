# The checked configuration, and the functions that rules share.

import re
import sys
from pathlib import Path

from topicgrid.core.code_hash import code_hash
from topicgrid.core.storage import read_json
from topicgrid.errors import StudyError
from topicgrid.paths import TEMPLATE
from topicgrid.pipeline.grid import Grid
from topicgrid.pipeline.resources import ENCODING_THREADS, Budget, read_threads, report_threads
from topicgrid.pipeline.tracking import Tracker, watched
from topicgrid.study.config import NAME
from topicgrid.study.loading import DEFAULT_FILE, load_study
from topicgrid.study.results import FIT, Results, model_key
from topicgrid.study.user_files import user_files

# There is no `configfile:` directive, because Snakemake would merge that file into every study.
try:
    if workflow.modifier.skip_configfile:  # Used as a module, with the caller's settings.
        STUDY = load_study(overrides=config)
    else:
        STUDY = load_study(
            *(workflow.overwrite_configfiles or [DEFAULT_FILE]),
            overrides=workflow.config_settings.config,
        )
    USER_FILES = user_files(STUDY)
except StudyError as error:
    sys.exit(f"Configuration error. {error}")

PROJECT = Path(str(workflow.current_basedir)).parents[1]
if not (PROJECT / "notebooks").is_dir():  # The rules came from a URL.
    PROJECT = TEMPLATE
ENVIRONMENT = str(PROJECT / "environment.yml")
SCRIPTS = PROJECT / "workflow" / "scripts"

RESULTS = Results(STUDY.results)
CORPUS, VOCABULARY, MODEL = RESULTS.corpus, RESULTS.vocabulary, RESULTS.model
SELECTION, TOPICS, REPORTS, LOGS = RESULTS.selection, RESULTS.topics, RESULTS.reports, RESULTS.logs
EMBEDDINGS, FITTED = RESULTS.embeddings, MODEL.files("fit beta theta")
NAMED = MODEL.files("fit vocabulary preparation")
NAMED |= TOPICS.files("terms language_terms prevalence verdicts")
COUNTED = VOCABULARY.files("counts rows all_rows columns")

BUDGET = Budget(STUDY, USER_FILES, workflow.resource_settings.cores or 1)
TRACKER = Tracker(STUDY, USER_FILES, SCRIPTS, workflow, rules)
ticket, attempt = TRACKER.ticket, TRACKER.attempt


wildcard_constraints:
    vocabulary="|".join(map(re.escape, STUDY.vocabularies)),
    model="|".join(map(re.escape, STUDY.models)),
    name=NAME,
    k=r"[1-9]\d*",


def decided(name, path):
    """What a checkpoint wrote. Snakemake need not follow one that is current: it would not know
    the later jobs at first, and take the old choice of models for granted."""
    if not TRACKER.is_current(name):
        getattr(checkpoints, name).get()
    return read_json(path)


GRID = Grid(STUDY, RESULTS, decided)


def needs(job):
    """A rule's `resources`."""
    return {
        "mem_mb": lambda wildcards, threads, attempt: BUDGET.memory_mb(
            job, wildcards, threads, attempt
        ),
        "runtime": lambda wildcards, attempt: BUDGET.runtime_minutes(job, wildcards, attempt),
        "claim": TRACKER.claim(job),
    }


def settings(*sections):
    """A rule's own slice of the configuration. A function, so that braces stay as typed."""
    return lambda _: STUDY.model_dump(include=set(sections))


def model_settings(wildcards):
    return STUDY.models[wildcards.model].model_dump(exclude={"k"})


def effect_settings(_):
    return STUDY.model_dump(include={"effects"}) | {"author": STUDY.corpus.author}


def naming():
    """The `params` of a rule that names topics, and has NAMED among its inputs."""
    return {
        "labels": lambda _: STUDY.labels,
        "reading": lambda _: STUDY.reading.model_dump(),
        "also_reads": lambda _: [STUDY.labels],
    }


def notebook(name, **parameters):
    """The `params` that render a notebook. A study's own copy comes first."""
    own = Path("notebooks", f"{name}.py")
    path = own if own.exists() else PROJECT / own
    if not path.exists():
        sys.exit(f"There is no {own}, which a rule asks for.")
    return {
        "notebook": str(path),
        "parameters": lambda wildcards: {"results": str(RESULTS), **wildcards, **parameters},
        "code": code_hash(path, SCRIPTS / "render_report.py"),
    }
