"""The log that jobs write to."""

import logging
import time
from collections.abc import Callable

log = logging.getLogger("topicgrid")
_SECONDS_BETWEEN_REPORTS = 10


def progress(template: str) -> Callable[..., None]:
    """A callback that logs `template % values`, at most every ten seconds."""
    last = time.monotonic()

    def report(*values: object) -> None:
        nonlocal last
        if time.monotonic() - last >= _SECONDS_BETWEEN_REPORTS:
            last = time.monotonic()
            log.info(template, *values)

    return report
