"""Whether a job's results are those that running it now would give."""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from itertools import islice
from pathlib import Path

from topicgrid.pipeline.digests import TIME_STEP_NS
from topicgrid.pipeline.receipts import Receipt, Receipts

# Later jobs read these, so an edited one is made again at once. An edited export, draft or page
# stays until its job has another reason to run.
_READ_BY_JOBS = (".parquet", ".json")
MOST_WATCHED = 1000  # Snakemake slows on more inputs than these.


class Currency:
    """`same_recipe` says whether a receipt's settings and code are still the study's, and `script`
    gives a rule's script."""

    def __init__(
        self,
        receipts: Receipts,
        same_recipe: Callable[[Receipt], bool],
        script: Callable[[str], Path],
    ) -> None:
        self._receipts, self._same_recipe, self._script = receipts, same_recipe, script
        self._current: set[str] = set()
        self._users_digest = cache(receipts.digest)  # A corpus may have very many files.

    def forget(self) -> None:
        """What was current may not be once a job has run."""
        self._current.clear()
        self._users_digest.cache_clear()

    def is_current(self, job: str) -> bool:
        """The same recipe, inputs and outputs, and so for every job behind it."""
        if job in self._current:
            return True
        writers, stale = cache(self._receipts.writers), set()

        def check(receipt: Receipt) -> bool:
            name = receipt.id
            if name in self._current or name in stale:
                return name in self._current
            stale.add(name)
            if not self._same_recipe(receipt):
                return False
            behind = {path: writers()[path] for path in receipt.inputs if path in writers()}
            if not (all(map(check, behind.values())) and self._same_files(receipt)):
                return False
            read = (path for path, digest in receipt.inputs.items() if digest)
            self._order_dates(receipt, [*behind, *islice(read, MOST_WATCHED)])
            self._current.add(name)
            return True

        receipt = self._receipts.get(job)
        is_current = receipt is not None and check(receipt)
        self._receipts.save_digests()
        return is_current

    def _same_files(self, receipt: Receipt) -> bool:
        def digest(path: str) -> str | None:
            is_inside = self._receipts.is_inside(path)
            return self._receipts.digest(path) if is_inside else self._users_digest(path)

        return all(digest(path) == then for path, then in receipt.inputs.items()) and all(
            digest(path) == then if path.endswith(_READ_BY_JOBS) else os.path.isfile(path)
            for path, then in receipt.outputs.items()
        )

    def _order_dates(self, receipt: Receipt, inputs: list[str]) -> None:
        """Snakemake also goes by dates, which copying a project or touching a file upsets."""
        with suppress(OSError):  # Results that may not be changed.
            dates = (os.stat(path).st_mtime_ns for path in inputs)
            earliest = max(
                [self._script(receipt.rule).stat().st_mtime_ns + TIME_STEP_NS]
                + [date for date in dates if date <= time.time_ns()]
            )
            for path in receipt.outputs:
                then = os.stat(path).st_mtime_ns
                if (wanted := min(max(then, earliest), time.time_ns())) != then:
                    os.utime(path, ns=(wanted, wanted))


def renew(ticket: Path, outputs: list[str]) -> None:
    """Make `ticket` an input that Snakemake finds changed, and newer than the outputs."""
    ticket.write_bytes(os.urandom(16))
    now = ticket.stat().st_mtime_ns
    for path in outputs:
        with suppress(OSError):
            if os.stat(path).st_mtime_ns >= now:
                os.utime(path, ns=(now - TIME_STEP_NS,) * 2)
