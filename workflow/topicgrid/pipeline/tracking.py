"""Makes Snakemake go by content and settings, through three functions in each rule.

- `ticket`, an input: a small file that is renewed when the job is out of date.
- `claim`, a resource: Snakemake asks for resources just before it removes a job's outputs, which
  is the moment to rename those that were edited.
- `attempt`, a parameter: what the script needs to write its receipt.

Files that may be absent, or that cannot be `input`, are listed in the parameter `also_reads`.
"""

import os
import sys
import time
from collections.abc import Callable
from hashlib import sha256
from pathlib import Path
from typing import Any

from snakemake.io import ancient
from snakemake.logging import logger

from topicgrid.core.storage import replace_json
from topicgrid.pipeline.claims import Claim, claim, held_claim, name_run
from topicgrid.pipeline.currency import MOST_WATCHED, Currency, renew
from topicgrid.pipeline.leftovers import keep_only, kept_jobs
from topicgrid.pipeline.privacy import keep_out_of_git
from topicgrid.pipeline.provenance import provenance, run_file
from topicgrid.pipeline.receipts import INDEX, SCRATCH, Job, Receipts, job_id
from topicgrid.pipeline.recipes import Recipes
from topicgrid.pipeline.removal import set_aside
from topicgrid.pipeline.stages import Stages
from topicgrid.pipeline.staging import Attempt
from topicgrid.study.config import Study
from topicgrid.study.user_files import UserFiles

# These stay when they are taken out of the study, for as long as putting them back would be free.
_COSTLY = (
    "build_vocabulary",
    "build_design",
    "find_anchors",
    "fit_model",
    "gather_texts",
    "encode_shard",
)
_CHOICES = job_id("widen_grid", {}), job_id("choose_models", {})


def watched(files: list[str]) -> list[str]:
    """Those of the user's files that can be a rule's `input`; `params.also_reads` takes any.

    Snakemake takes braces for wildcards, slows on thousands of files, and fails a job whose input
    is dated tomorrow, as one from an archive of another time zone may be.
    """
    if len(files) > MOST_WATCHED:
        return []
    return [f for f in files if "{" not in f and os.path.getmtime(f) <= time.time()]


class Tracker:
    """`workflow` and `rules` are Snakemake's, and `scripts` is the folder of ours."""

    def __init__(
        self, study: Study, inputs: UserFiles, scripts: Path, workflow: Any, rules: Any
    ) -> None:
        self._study, self._inputs = study, inputs
        self._workflow, self._rules = workflow, rules
        self._results = Path(study.results).as_posix()
        self._receipts = Receipts(self._results)
        self._recipes = Recipes(study, self._receipts, scripts, rules)
        self._currency = Currency(self._receipts, self._recipes.is_unchanged, self._recipes.script)
        self._run = name_run(workflow.is_main_process)
        self._asked_for: set[str] = set()
        self._has_begun, self._stages = False, Stages()

    @property
    def is_whole_study(self) -> bool:
        """Whether this run leads to the index of reports."""
        return INDEX in self._asked_for

    def is_current(self, rule: str) -> bool:
        """For a rule without wildcards."""
        return self._currency.is_current(job_id(rule, {}))

    def ticket(self, rule: str) -> Callable[[Any], Any]:
        """For `input: ticket=`."""
        self._recipes.tracked.append(rule)

        def find(wildcards: Any) -> Any:
            name = job_id(rule, dict(wildcards.items()))
            self._asked_for.add(name)
            if "claim" not in getattr(self._rules, rule).rule.resources:
                sys.exit(
                    f"The rule {rule} has lost the resource `claim`, which keeps edited results "
                    "safe. Keep `**needs(...)`, or change its figures with --set-resources."
                )
            # After a checkpoint, Snakemake asks again, and the job's inputs may have changed.
            if name == INDEX:
                self._asked_for -= self._recipes.needed_by_index() - {INDEX}
            job = self._recipes.describe(rule, wildcards, anew=True)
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
                self._make_way(self._recipes.describe(rule, wildcards))
            return 1

        return take

    def attempt(self, rule: str) -> Callable[..., Attempt]:
        """For `params: attempt=`. Snakemake does not compare a parameter that takes `input`."""
        return lambda wildcards, input: Attempt(
            self._recipes.describe(rule, wildcards), self._results, self._run
        )

    def check_user_files(self) -> None:
        """Once all rules are known."""
        self._recipes.check_user_files(self._inputs.all)

    def _is_done(self, job: str) -> bool:
        if job in _CHOICES and self._has_begun:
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
        self._stages.start(job, self._receipts.map.reports["index"])
        self._currency.forget()
        of_study = self.is_whole_study and job.id in (self._recipes.needed_by_index() or {job.id})
        claim(self._receipts, job.id, Claim(self._run, job.recipe, by_request=not of_study))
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

    def _begin(self) -> None:
        """Before the first job. Snakemake would skip an `onstart` in a module."""
        self._has_begun = True
        for line in keep_out_of_git(self._receipts.results, self._inputs.texts):
            logger.warning(line)
        inputs = {path: self._receipts.digest(path) for path in self._inputs.all}
        record = provenance(self._study.model_dump(), inputs)
        replace_json(record, run_file(self._receipts, self._run))
