"""What every script does first: its log, its threads and its way of failing."""

import gc
import logging
import sys
import time
from collections.abc import Callable
from types import TracebackType
from typing import Any

import pyarrow as pa

from topicgrid.errors import StudyError

log = logging.getLogger("topicgrid")
_SECONDS_BETWEEN_REPORTS = 10


def start_job(snakemake: Any, subject: str = "") -> None:
    """`subject` opens each message, so that it names the vocabulary or model."""
    gc.freeze()  # Searching the imported modules for garbage is a fifth of a short job.
    pa.set_cpu_count(snakemake.threads)
    pa.set_io_thread_count(snakemake.threads)
    log.setLevel(logging.INFO)
    for handler in (logging.StreamHandler(), logging.FileHandler(snakemake.log[0], "w", "utf-8")):
        handler.setFormatter(logging.Formatter(f"{subject}: %(message)s" if subject else None))
        log.addHandler(handler)

    def fail(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        if isinstance(error, StudyError | OSError):
            log.error("%s", error)
        else:
            log.error("%s failed.", snakemake.rule, exc_info=(kind, error, trace))

    sys.excepthook = fail


def progress(template: str) -> Callable[..., None]:
    """A callback that logs `template % values`, at most every ten seconds."""
    last = time.monotonic()

    def report(*values: object) -> None:
        nonlocal last
        if time.monotonic() - last >= _SECONDS_BETWEEN_REPORTS:
            last = time.monotonic()
            log.info(template, *values)

    return report
