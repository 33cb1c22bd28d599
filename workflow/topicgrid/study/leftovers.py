"""Removing what earlier states of a study left behind."""

import shutil
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq

from topicgrid.study.keys import model_key


def remove_leftovers(
    results: Path, chosen: set[str], settings: dict[str, Any], is_validated: bool
) -> None:
    """Vocabularies and fits stay, so that putting one back into the study costs nothing."""
    scores = results / "selection" / "models.parquet"
    fits = pq.ParquetFile(scores).read(["vocabulary", "model", "k"]).to_pylist()
    in_study, vocabularies = set(map(model_key, fits)), {fit["vocabulary"] for fit in fits}
    for name in ("exports", "selection/by_vocabulary"):
        _keep_only(results / name, "*/", vocabularies)
    for name in ("topics", "exports", "validation"):
        _keep_only(results / name, "*/*/k*/", in_study)
    _keep_only(results / "reports" / "topics", "*/*/k*/", chosen)
    for name in vocabularies if "counts" not in settings["exports"] else ():
        built = (results / "vocabularies" / name / "counts.parquet").stat().st_mtime
        for path in (results / "exports" / name).glob("*"):
            if path.is_file() and path.stat().st_mtime < built:
                path.unlink()
    if not is_validated:
        shutil.rmtree(results / "reports" / "validation", ignore_errors=True)
    # These list the other fits, and no run brings them up to date unless they are asked for.
    for place in in_study:
        tables = () if place in chosen else ("robustness", "verdicts", "specifications")
        paths = [results / "topics" / place / f"{name}.parquet" for name in tables]
        for kind, pattern in (("csv", "*.csv"), ("excel", "*.xlsx")):
            if place not in chosen or kind not in settings["exports"]:
                paths += (results / "exports" / place).glob(pattern)
        _keep_only(results / "topics" / place / "new", "*/", set(settings["new_documents"]))
        for form in (results / "validation" / place).glob("forms/*.html"):
            if form.stem not in settings["validation"]["raters"]:
                form.unlink()
        for path in paths:
            if path.is_file() and path.stat().st_mtime < scores.stat().st_mtime:
                path.unlink()


def _keep_only(folder: Path, pattern: str, names: set[str]) -> None:
    for path in list(folder.glob(pattern)):
        if path.relative_to(folder).as_posix() not in names:
            shutil.rmtree(path)
            for parent in path.relative_to(folder).parents[:-1]:
                if not any((folder / parent).iterdir()):
                    (folder / parent).rmdir()
