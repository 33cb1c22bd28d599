"""Removing what earlier states of a study left behind."""

import os
from collections.abc import Collection, Iterable
from contextlib import suppress
from os.path import lexists
from pathlib import Path

from topicgrid.core.progress import log
from topicgrid.core.storage import read_json, replace_json
from topicgrid.pipeline.claims import revoke_others
from topicgrid.pipeline.receipts import Receipt, Receipts
from topicgrid.pipeline.removal import note, remove_empty_folders, remove_unchanged


def _kept_file(receipts: Receipts) -> Path:
    return receipts.records / "kept.json"


def keep_only(receipts: Receipts, jobs: Collection[str]) -> None:
    """Say which jobs' files `remove_leftovers` spares. Only Snakemake's main process knows."""
    replace_json(sorted(jobs), _kept_file(receipts))


def kept_jobs(receipts: Receipts) -> set[str]:
    """What `keep_only` was last told."""
    path = _kept_file(receipts)
    return set(read_json(path)) if path.exists() else set()


def remove_leftovers(receipts: Receipts, study: Iterable[Receipt]) -> None:
    """Remove the unchanged files of every job that is not kept."""
    for receipt in study:
        if receipt.by_request:  # It now comes and goes with the study.
            receipts.add(receipt._replace(by_request=False))
    kept = kept_jobs(receipts)
    revoke_others(receipts, kept)
    in_use = {_identity(p) for receipt in receipts if receipt.id in kept for p in receipt.outputs}
    removed: list[str] = []
    for receipt in receipts:
        if receipt.id in kept:
            continue
        files = {p: digest for p, digest in receipt.outputs.items() if _identity(p) not in in_use}
        lines = remove_unchanged(receipts, files, "it is no result of the study as it is now")
        edited = [
            f"Left {path}, which is out of date: it was edited." for path in files if lexists(path)
        ]
        note(receipts, lines + edited)
        removed += lines
        for line in edited:
            log.info(line)
        receipts.forget(receipt.id)
        remove_empty_folders(receipts, files)
    for line in removed:
        log.debug(line)
    if removed:
        log.info(
            f"Removed what is no result of the study any more: {receipts.map.logs['removed']} "
            "lists it."
        )


def _identity(path: str) -> object:
    """The same for two spellings of one file, as where capitals make no difference."""
    with suppress(OSError):
        return path.casefold(), os.stat(path).st_ino
    return path
