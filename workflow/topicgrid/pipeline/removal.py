"""The only code that takes a file out of its place in the results."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime
from itertools import count
from os.path import lexists
from pathlib import Path
from shutil import move

from topicgrid.pipeline.receipts import Receipt, Receipts


def remove_unchanged(receipts: Receipts, files: dict[str, str | None], reason: str) -> list[str]:
    """Remove those files that still have the digest that they were written with. Gives a line for
    each, to be logged."""
    removed = [path for path, digest in files.items() if receipts.digest(path) == digest]
    for path in removed:
        Path(path).unlink(missing_ok=True)
    return [f"Removed {path}: {reason}." for path in removed]


def set_aside(receipts: Receipts, paths: Iterable[str], run: str | None) -> list[str]:
    """Move what a person edited or put at these paths out of a job's way. Gives the log's lines."""
    present = [path for path in dict.fromkeys(paths) if lexists(path)]
    writers: dict[str, Receipt] = receipts.writers() if present else {}
    lines = []
    for name in present:
        path = Path(name)
        if name not in writers:
            # Not beside it: a folder of results without receipts is best kept together.
            wanted = Path(receipts.map.set_aside, str(run), path.relative_to(receipts.results))
            cause = f"no receipt in {receipts.records.as_posix()} shows that a run wrote it"
        elif writers[name].outputs[name] != receipts.digest(name):
            wanted = path.with_stem(f"{path.stem}.edited-{datetime.now().astimezone():%Y-%m-%d}")
            cause = "it was edited"
        else:
            continue
        names = (wanted.with_stem(f"{wanted.stem}-{n}") if n > 1 else wanted for n in count(1))
        free = next(other for other in names if not lexists(other))
        free.parent.mkdir(parents=True, exist_ok=True)
        move(path, free)
        lines += note(receipts, [f"Renamed {name} to {free.as_posix()}: {cause}."])
    return lines


def remove_empty_folders(receipts: Receipts, files: Iterable[str]) -> None:
    """Those that held these files."""
    for file in files:
        with suppress(OSError):
            for folder in Path(file).relative_to(receipts.results).parents[:-1]:
                (receipts.results / folder).rmdir()


def note(receipts: Receipts, lines: list[str]) -> list[str]:
    """Add to `logs/removed.log`, which no run empties."""
    if lines:
        now = datetime.now(UTC).isoformat(timespec="seconds")
        path = Path(receipts.map.logs["removed"])
        path.parent.mkdir(parents=True, exist_ok=True)
        with open(path, "a", encoding="utf-8") as file:
            file.write("".join(f"{now} {line}\n" for line in lines))
    return lines
