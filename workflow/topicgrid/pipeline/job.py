"""What every script does first: its log, its threads, its way of failing and where it writes."""

import gc
import logging
import sys
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from types import TracebackType
from typing import Any

from threadpoolctl import threadpool_limits

from topicgrid.core.progress import log
from topicgrid.errors import StudyError
from topicgrid.pipeline.staging import Attempt, staged
from topicgrid.study.results import Results

# Scripts import this module first. Searching the others for garbage as they load, and again later,
# would be a fifth of a short job.
gc.set_threshold(1_000_000)


class Workspace:
    """`outputs` has the path to write each named output to. What is written beside them becomes a
    result too."""

    def __init__(self, outputs: dict[str, Path], attempt: Attempt | None, folder: Path) -> None:
        self.outputs, self._attempt, self._folder = outputs, attempt, folder

    @property
    def results(self) -> Results:
        """The study's files, with the job's wildcards."""
        if self._attempt is None:
            raise StudyError("A script that asks for `results` needs `attempt` in its rule.")
        return Results(self._attempt.results, **self._attempt.job.wildcards)

    @property
    def drafts(self) -> Results:
        """The same map, for the files that the job writes."""
        return Results(self._folder, **self.results.wildcards)

    def save(self, tables: Mapping[str, Any]) -> None:
        """Write pandas tables to the outputs of their names."""
        for name, table in tables.items():
            table.to_parquet(self.outputs[name])


def start_job(snakemake: Any, subject: str = "") -> AbstractContextManager[Workspace]:
    """For `with start_job(snakemake) as job:`.

    `subject` opens each message, so that it names the vocabulary or model. It may hold wildcards.
    """
    subject = subject.format(**snakemake.wildcards)
    gc.freeze()
    gc.set_threshold(10_000)
    if snakemake.threads > 1:  # BLAS would take them all, and its sums depend on their number.
        threadpool_limits(1, "blas")
    log.setLevel(logging.DEBUG)
    console = logging.StreamHandler()
    console.setLevel(logging.INFO)
    for handler in (console, logging.FileHandler(snakemake.log[0], "a", "utf-8")):
        handler.setFormatter(logging.Formatter(f"{subject}: %(message)s" if subject else None))
        log.addHandler(handler)
        logging.getLogger("py.warnings").addHandler(handler)
    logging.captureWarnings(True)

    def fail(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        if isinstance(error, StudyError | OSError):
            log.error("%s", error)
        elif isinstance(error, KeyboardInterrupt):
            log.error("%s was interrupted. Run again to go on.", snakemake.rule)
        else:
            log.error("%s failed.", snakemake.rule, exc_info=(kind, error, trace))

    sys.excepthook = fail
    return _workspace(dict(snakemake.output.items()), snakemake.params.get("attempt"))


@contextmanager
def _workspace(outputs: dict[str, str], attempt: Attempt | None) -> Iterator[Workspace]:
    if attempt is None:  # A study's own rule, which Snakemake looks after alone.
        yield Workspace({name: Path(path) for name, path in outputs.items()}, None, Path())
        return
    with staged(attempt) as folder:
        paths = {
            name: folder / Path(path).relative_to(attempt.results) for name, path in outputs.items()
        }
        for path in paths.values():
            path.parent.mkdir(parents=True, exist_ok=True)
        yield Workspace(paths, attempt, folder)
