"""What every script does first: its log, its threads, its way of failing and where it writes."""

import gc
import logging
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from types import TracebackType
from typing import Any

import pyarrow as pa

from topicgrid.errors import StudyError
from topicgrid.pipeline.staging import Attempt, staged
from topicgrid.progress import log


def start_job(snakemake: Any, subject: str = "") -> AbstractContextManager[dict[str, Path]]:
    """`with start_job(snakemake) as outputs:` gives the path to write each named output to.

    Whatever else is written beside them becomes a result too. `subject` opens each message, so
    that it names the vocabulary or model.
    """
    gc.freeze()  # Searching the imported modules for garbage is a fifth of a short job.
    pa.set_cpu_count(snakemake.threads)
    pa.set_io_thread_count(snakemake.threads)
    log.setLevel(logging.DEBUG)
    console = logging.StreamHandler()
    console.setLevel(logging.INFO)
    for handler in (console, logging.FileHandler(snakemake.log[0], "a", "utf-8")):
        handler.setFormatter(logging.Formatter(f"{subject}: %(message)s" if subject else None))
        log.addHandler(handler)

    def fail(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        if isinstance(error, StudyError | OSError):
            log.error("%s", error)
        elif isinstance(error, KeyboardInterrupt):
            log.error("%s was interrupted. Run again to go on.", snakemake.rule)
        else:
            log.error("%s failed.", snakemake.rule, exc_info=(kind, error, trace))

    sys.excepthook = fail
    return _outputs(dict(snakemake.output.items()), snakemake.params.get("attempt"))


@contextmanager
def _outputs(outputs: dict[str, str], attempt: Attempt | None) -> Iterator[dict[str, Path]]:
    if attempt is None:  # A study's own rule, which Snakemake looks after alone.
        yield {name: Path(path) for name, path in outputs.items()}
        return
    with staged(attempt) as workspace:
        paths = {
            name: workspace / Path(path).relative_to(attempt.results)
            for name, path in outputs.items()
        }
        for path in paths.values():
            path.parent.mkdir(parents=True, exist_ok=True)
        yield paths
