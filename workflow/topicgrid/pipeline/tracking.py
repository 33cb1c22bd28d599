"""Makes Snakemake go by content and settings, through three functions in each rule.

- `ticket`, an input: a small file that is renewed when the job is out of date.
- `claim`, a resource: Snakemake asks for resources just before it removes a job's outputs, which
  is the moment to rename those that were edited.
- `attempt`, a parameter: what the script needs to write its receipt.

Files that may be absent, or that cannot be `input`, are listed in the parameter `also_reads`.
"""

import json
import os
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import Any

from snakemake.exceptions import IncompleteCheckpointException
from snakemake.io import ancient, glob_wildcards
from snakemake.iocontainers import Wildcards
from snakemake.logging import logger

from topicgrid.code_hash import LIBRARY, code_hash, files_behind, library_versions
from topicgrid.errors import StudyError
from topicgrid.ignoring import ignore_in_git
from topicgrid.paths import RECORDS, RESULT_NAMES
from topicgrid.pipeline.claims import Claim, claim, held_claim, name_run
from topicgrid.pipeline.currency import MOST_WATCHED, Currency, renew
from topicgrid.pipeline.leftovers import keep_only, kept_jobs
from topicgrid.pipeline.provenance import provenance, run_file
from topicgrid.pipeline.receipts import INDEX, SCRATCH, Job, Receipt, Receipts, job_id
from topicgrid.pipeline.removal import set_aside
from topicgrid.pipeline.staging import Attempt
from topicgrid.storage import replace_json
from topicgrid.study.config import Study

# These stay when they are taken out of the study, for as long as putting them back would be free.
_COSTLY = ("build_vocabulary", "build_design", "find_anchors", "fit_model")
_CHOICE = job_id("choose_models", {})
_OF_EVERY_FIT = ("score_models", "check_robustness")
_LOADS_FAMILIES = LIBRARY / "models" / "storage.py"


def watched(files: list[str]) -> list[str]:
    """Those of the user's files that can be a rule's `input`; `params.also_reads` takes any.

    Snakemake takes braces for wildcards, slows on thousands of files, and fails a job whose input
    is dated tomorrow, as one from an archive of another time zone may be.
    """
    if len(files) > MOST_WATCHED:
        return []
    return [f for f in files if "{" not in f and os.path.getmtime(f) <= time.time()]


class Tracker:
    """`workflow` and `rules` are Snakemake's, and `user_files` all that the study names."""

    def __init__(
        self, study: Study, user_files: list[str], scripts: Path, workflow: Any, rules: Any
    ) -> None:
        self._study, self._user_files, self._scripts = study, user_files, scripts
        self._workflow, self._rules = workflow, rules
        self._results = Path(study.results).as_posix()
        self._receipts = Receipts(self._results)
        self._currency = Currency(self._receipts, self._same_recipe, self._script)
        self._run = name_run(workflow.is_main_process)
        self._jobs: dict[str, Job] = {}
        self._asked_for: set[str] = set()
        self._tracked: list[str] = []
        self._has_begun = False

    @property
    def is_whole_study(self) -> bool:
        """Whether this run leads to the index of reports."""
        return INDEX in self._asked_for

    def is_decided(self, checkpoint: str) -> bool:
        """Whether a checkpoint's file is current, and nothing in this run can change that."""
        return not self._makes_inputs and self._currency.is_current(job_id(checkpoint, {}))

    def ticket(self, rule: str) -> Callable[[Any], Any]:
        """For `input: ticket=`."""
        self._tracked.append(rule)

        def find(wildcards: Any) -> Any:
            name = job_id(rule, dict(wildcards.items()))
            self._asked_for.add(name)
            if "claim" not in getattr(self._rules, rule).rule.resources:
                sys.exit(
                    f"The rule {rule} has lost the resource `claim`, which keeps edited results "
                    "safe. Keep `**needs(...)`, or change its figures with --set-resources."
                )
            self._jobs.pop(name, None)  # A checkpoint may have changed its inputs.
            job = self._describe(rule, wildcards)
            # A folder for each, since Snakemake lists a folder once and would miss later files.
            folder = SCRATCH / sha256(f"{self._results} {name}".encode()).hexdigest()[:12]
            folder.mkdir(parents=True, exist_ok=True)
            ticket = folder / "settings_or_content"
            if self._workflow.is_main_process and not self._is_done(name):
                renew(ticket, job.outputs)
                return ticket.as_posix()
            if not ticket.exists() or ticket.stat().st_mtime > time.time():
                ticket.touch()
            return ancient(ticket.as_posix())

        return find

    def claim(self, rule: str) -> Callable[[Any], int]:
        """For `resources: claim=`."""

        def take(wildcards: Any) -> int:
            workflow = self._workflow
            if workflow.executor_plugin and not (workflow.dryrun or workflow.touch):
                self._make_way(self._describe(rule, wildcards))
            return 1

        return take

    def attempt(self, rule: str) -> Callable[..., Attempt]:
        """For `params: attempt=`. Snakemake does not compare a parameter that takes `input`."""
        return lambda wildcards, input: Attempt(
            self._describe(rule, wildcards), self._results, self._run
        )

    def check_user_files(self) -> None:
        """Refuse an input that lies where a job writes."""
        root = self._receipts.results.resolve()
        folders = {
            folder: folder.resolve() for folder in {Path(f).parent for f in self._user_files}
        }
        if not any(folder.is_relative_to(root) for folder in folders.values()):
            return
        patterns = [
            str(path) for rule in self._tracked for path in getattr(self._rules, rule).output
        ]
        written = self._receipts.writers()
        for file in map(Path, self._user_files):
            if folders[file.parent].is_relative_to(root):
                inner = (folders[file.parent] / file.name).relative_to(root).as_posix()
                path = f"{self._results}/{inner}"
                if path in written or any(_matches(pattern, [path]) for pattern in patterns):
                    raise StudyError(
                        f"{file} is an input of the study, but runs write a result there. Copy it "
                        "to config/ or data/ and name the copy, or choose another `results`."
                    )

    @cached_property
    def _makes_inputs(self) -> bool:
        """Whether a rule of the study's own writes one of the user's files."""
        outputs = (str(path) for rule in self._workflow.rules for path in rule.output)
        files = self._user_files[:MOST_WATCHED]
        return any(_matches(p, files) for p in outputs if not self._receipts.is_inside(p))

    def _is_done(self, job: str) -> bool:
        if job == _CHOICE and self._has_begun:
            return False  # Snakemake is waiting for it, and would never learn of the later jobs.
        if job != INDEX or not self._currency.is_current(job):
            return self._currency.is_current(job)
        # The last job also clears away leftovers, and has work to do if there are any.
        kept = kept_jobs(self._receipts)
        return all(
            (receipt.by_request or receipt.id in kept) and self._currency.is_current(receipt.id)
            for receipt in self._receipts
        )

    def _make_way(self, job: Job) -> None:
        """A cluster's job does so again when its turn has come, which may be hours later."""
        if self._workflow.is_main_process:
            self._claim(job)
        run = held_claim(self._receipts, job, self._run).run
        earlier = self._receipts.get(job.id)
        paths = [*job.outputs, *(earlier.outputs if earlier else ())]
        for line in set_aside(self._receipts, paths, run):
            logger.warning(line)

    def _claim(self, job: Job) -> None:
        if not self._has_begun:
            self._begin()
        self._currency.forget()
        claim(self._receipts, job.id, Claim(self._run, job.recipe, not self._is_of_study(job)))
        if job.id == INDEX:
            spare = [
                path
                for receipt in self._receipts
                if (receipt.by_request or receipt.rule in _COSTLY)
                and self._currency.is_current(receipt.id)
                for path in receipt.outputs
            ]
            keep_only(
                self._receipts, {*self._asked_for, *self._receipts.behind(spare + job.inputs)}
            )

    def _is_of_study(self, job: Job) -> bool:
        """Whether the index needs it, as far as can be told before the models are chosen."""
        if INDEX not in self._jobs:
            return self.is_whole_study
        readers, waiting = {job.id}, set(job.outputs)
        while found := [
            other
            for name, other in self._jobs.items()
            if name not in readers and not waiting.isdisjoint(other.inputs)
        ]:
            readers |= {other.id for other in found}
            waiting = {path for other in found for path in other.outputs}
        return self.is_whole_study and INDEX in readers

    def _begin(self) -> None:
        """Before the first job. Snakemake would skip an `onstart` in a module."""
        self._has_begun = True
        names = [*RESULT_NAMES, "provenance.json", RECORDS]
        names += [] if Path(self._results, ".gitignore").exists() else [".gitignore"]
        ignore_in_git(self._results, [f"/{name}" for name in names])
        inputs = {path: self._receipts.digest(path) for path in self._user_files}
        record = provenance(self._study.model_dump(), inputs)
        replace_json(record, run_file(self._receipts, self._run))

    def _script(self, rule: str) -> Path:
        places = (folder / f"{rule}.py" for folder in (self._scripts, Path("workflow", "scripts")))
        return next(filter(Path.exists, places), self._scripts / "render_report.py")

    def _same_recipe(self, receipt: Receipt) -> bool:
        try:
            return self._describe(receipt.rule, receipt.wildcards).recipe == receipt.recipe
        except IncompleteCheckpointException:
            return False
        except KeyError:  # Its vocabulary or model is out of the study, and has no settings now.
            return True

    def _describe(self, rule: str, values: Mapping[str, str]) -> Job:
        values = dict(values.items())
        if (name := job_id(rule, values)) in self._jobs:
            return self._jobs[name]
        if rule not in self._tracked:
            raise KeyError(rule)
        declared, wildcards = getattr(self._rules, rule), Wildcards(fromdict=values)
        params = {
            key: value(wildcards) if callable(value) else value
            for key, value in declared.params.items()
            if key != "attempt"
        }
        files = [item for item in declared.input if item is not declared.input.ticket]
        inputs = list(dict.fromkeys([*params.pop("also_reads", ()), *_paths(files, wildcards)]))
        outputs = list(_paths(declared.output, wildcards))
        code = self._code(rule, values, params.pop("notebook", None))
        names = list(map(self._receipts.portable, inputs + outputs))
        recipe = json.dumps([params, names, code_hash(*code), library_versions(*code)], default=str)
        self._jobs[name] = Job(rule, values, sha256(recipe.encode()).hexdigest(), inputs, outputs)
        return self._jobs[name]

    def _code(self, rule: str, wildcards: Mapping[str, str], notebook: str | None) -> list[Path]:
        """The script, the notebook, and the families, which are imported by name."""
        code = [self._script(rule), *map(Path, filter(None, [notebook]))]
        models = [wildcards["model"]] if "model" in wildcards else []
        if rule in _OF_EVERY_FIT:
            models = list(self._study.models)
        families = sorted({self._study.models[model].family for model in models})
        if _LOADS_FAMILIES in files_behind(*code):
            code += [LIBRARY / "models" / f"{family}.py" for family in families]
        return code


def _matches(pattern: str, files: list[str]) -> bool:
    return pattern in files or any(glob_wildcards(pattern, files))


def _paths(items: Any, wildcards: Any) -> Iterator[str]:
    """The files that a rule's `input` or `output` comes to."""
    for item in items:
        if callable(item):
            found = item(wildcards)
            yield from map(str, [found] if isinstance(found, str) else found)
        else:
            yield str(item).format(**wildcards)
