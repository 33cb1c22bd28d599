"""The SHA-256 of files, remembered so that a run with nothing to do reads none of them."""

import os
import stat
import time
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from topicgrid.core.storage import digest_of, read_json, replace_json

# Some file systems count time in steps of two seconds, within which an edit leaves no trace.
TIME_STEP_NS = 2 * 10**9


class Digests:
    """`memory` is a file that any job may replace, and whose loss costs only time."""

    def __init__(self, memory: Path) -> None:
        self._memory, self._is_saved = memory, True

    @cached_property
    def _known(self) -> dict[str, list[str]]:
        try:
            return read_json(self._memory)
        except (OSError, ValueError):
            return {}

    def __call__(self, path: str) -> str | None:
        """None if there is no such file, or it may not be read."""
        try:
            now, about = time.time_ns(), os.stat(path)
            if not stat.S_ISREG(about.st_mode):
                return None
            # People and archives set the date of a change back, but cannot set `ctime`.
            state = f"{about.st_size} {about.st_mtime_ns} {about.st_ctime_ns} {about.st_ino}"
            if (known := self._known.get(path)) and known[0] == state:
                return known[1]
            digest = digest_of(path)
        except OSError:
            return None
        if now - max(about.st_ctime_ns, about.st_mtime_ns) > TIME_STEP_NS:
            self._known[path], self._is_saved = [state, digest], False
        return digest

    def save(self) -> None:
        """Keep what was learnt for later jobs and runs."""
        if not self._is_saved:
            with suppress(OSError):
                replace_json(self._known, self._memory)
            self._is_saved = True
