"""What the rules ask of each job: its files, its settings and its code."""

import json
from collections.abc import Iterator, Mapping
from hashlib import sha256
from inspect import getfile
from pathlib import Path
from typing import Any

from snakemake.exceptions import IncompleteCheckpointException
from snakemake.io import glob_wildcards
from snakemake.iocontainers import Wildcards

from topicgrid.core.code_hash import LIBRARY, code_hash, files_behind, library_versions
from topicgrid.errors import StudyError
from topicgrid.pipeline.receipts import INDEX, Job, Receipt, Receipts, job_id, jobs_behind
from topicgrid.study.config import Study

_FINDS_FAMILIES = LIBRARY / "models" / "family.py"


class Recipes:
    """`rules` is Snakemake's, and `scripts` is the folder of ours."""

    def __init__(self, study: Study, receipts: Receipts, scripts: Path, rules: Any) -> None:
        self._study, self._receipts, self._scripts, self._rules = study, receipts, scripts, rules
        self._jobs: dict[str, Job] = {}
        self.tracked: list[str] = []  # the rules that have a ticket

    def needed_by_index(self) -> set[str]:
        """Nothing, before the models are chosen."""
        writers = {path: job for job in self._jobs.values() for path in job.outputs}
        return set(jobs_behind(self._jobs[INDEX].outputs if INDEX in self._jobs else [], writers))

    def check_user_files(self, files: list[str]) -> None:
        """Refuse an input that lies where a job writes."""
        root = self._receipts.results.resolve()
        folders = {folder: folder.resolve() for folder in {Path(f).parent for f in files}}
        if not any(folder.is_relative_to(root) for folder in folders.values()):
            return
        patterns = [
            str(path) for rule in self.tracked for path in getattr(self._rules, rule).output
        ]
        written = self._receipts.writers()
        for file in map(Path, files):
            if folders[file.parent].is_relative_to(root):
                inner = (folders[file.parent] / file.name).relative_to(root).as_posix()
                path = f"{self._receipts.results.as_posix()}/{inner}"
                if path in written or any(
                    p == path or any(glob_wildcards(p, [path])) for p in patterns
                ):
                    raise StudyError(
                        f"{file} is an input of the study, but runs write a result there. Copy it "
                        "to config/ or data/ and name the copy, or choose another `results`."
                    )

    def script(self, rule: str) -> Path:
        """Ours, the study's own, or else the one that renders a notebook."""
        places = (folder / f"{rule}.py" for folder in (self._scripts, Path("workflow", "scripts")))
        return next(filter(Path.exists, places), self._scripts / "render_report.py")

    def is_unchanged(self, receipt: Receipt) -> bool:
        """Whether the study still asks for a job as it ran."""
        try:
            return self.describe(receipt.rule, receipt.wildcards).recipe == receipt.recipe
        except IncompleteCheckpointException:
            return False
        except KeyError:  # Its vocabulary or model is out of the study, and has no settings now.
            return True

    def describe(self, rule: str, values: Mapping[str, str], anew: bool = False) -> Job:
        """A rule's job for these wildcards. `anew` is for after a checkpoint."""
        values = dict(values.items())
        if anew:
            self._jobs.pop(job_id(rule, values), None)
        if (name := job_id(rule, values)) in self._jobs:
            return self._jobs[name]
        if rule not in self.tracked:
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
        code = self._code(rule, values, inputs, params.pop("notebook", None))
        names = list(map(self._receipts.portable, inputs + outputs))
        recipe = json.dumps([params, names, code_hash(*code), library_versions(*code)], default=str)
        self._jobs[name] = Job(rule, values, sha256(recipe.encode()).hexdigest(), inputs, outputs)
        return self._jobs[name]

    def _code(
        self, rule: str, wildcards: Mapping[str, str], inputs: list[str], notebook: str | None
    ) -> list[Path]:
        """The script, the notebook, and the families, which are imported by name."""
        code = [self.script(rule), *map(Path, filter(None, [notebook]))]
        if _FINDS_FAMILIES in files_behind(*code):
            fits = [wildcards, *(fit.wildcards for fit in self._receipts.map.fits_among(inputs))]
            families = {type(self._study.models[fit["model"]]) for fit in fits if "model" in fit}
            code += sorted(Path(getfile(family)) for family in families)
        return code


def _paths(items: Any, wildcards: Any) -> Iterator[str]:
    """The files that a rule's `input` or `output` comes to."""
    for item in items:
        if callable(item):
            found = item(wildcards)
            yield from map(str, [found] if isinstance(found, str) else found)
        else:
            yield str(item).format(**wildcards)
