"""The way in to every report."""

import shutil
from collections.abc import Sequence
from os.path import relpath
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq
from markupsafe import Markup

from topicgrid.reports.blocks import bullets, heading, join, link, paragraph
from topicgrid.reports.names import model_name
from topicgrid.reports.pages import write_page

STAGES = {
    "corpus": ("The corpus", "what was read and left out, lengths, languages and duplicates."),
    "vocabularies": ("Vocabularies", "what each step of preprocessing removed, and the phrases."),
    "selection": ("Choosing a model", "every fit's scores, and why this model was chosen."),
}
_place = "{vocabulary}/{model}/k{k}".format_map


def write_index(
    folder: Path, chosen: list[dict[str, Any]], validation: Sequence[Path] = ()
) -> None:
    """Write `index.html`, and remove what earlier states of the study left behind."""
    _remove_leftovers(folder.parent, set(map(_place, chosen)))
    places = [f"topics/{_place(model)}" for model in chosen]
    models = [
        join([link(model_name(model), f"{place}/index.html"), ". ", model["reason"]], "")
        for model, place in zip(chosen, places)
    ]
    stages = [
        join([link(title, f"{name}/index.html"), ": ", content], "")
        for name, (title, content) in STAGES.items()
    ]

    def describe(page: Path) -> Markup:
        is_form = page.parent.name == "forms"
        name = f"The form for {page.stem} on {'/'.join(page.parts[-5:-2])}"
        return link(
            name if is_form else "The raters' results", Path(relpath(page, folder)).as_posix()
        )

    blocks = [
        heading("Reports", 1),
        paragraph("Start with the topics. The other reports show the choices behind them."),
        heading("Topics and findings", 3),
        bullets(models),
        heading("How the study got there", 3),
        bullets(stages, "plain"),
    ]
    if not any(page.parent == folder / "validation" for page in validation):
        shutil.rmtree(folder / "validation", ignore_errors=True)
    if validation:
        blocks += [heading("Validation by people", 3), bullets(map(describe, validation), "plain")]
    write_page(folder / "index.html", join(blocks))


def _remove_leftovers(results: Path, chosen: set[str]) -> None:
    """Vocabularies and fits stay, so that putting one back into the study costs nothing."""
    scores = results / "selection" / "models.parquet"
    fits = pq.ParquetFile(scores).read(["vocabulary", "model", "k"]).to_pylist()
    in_study, vocabularies = set(map(_place, fits)), {fit["vocabulary"] for fit in fits}
    for name in ("exports", "selection/by_vocabulary"):
        _keep_only(results / name, "*/", vocabularies)
    for name in ("topics", "exports", "validation"):
        _keep_only(results / name, "*/*/k*/", in_study)
    _keep_only(results / "reports" / "topics", "*/*/k*/", chosen)
    # These list the other fits, and no run brings them up to date for a model that is not chosen.
    for place in in_study - chosen:
        tables = ("robustness", "verdicts", "specifications")
        paths = [results / "topics" / place / f"{name}.parquet" for name in tables]
        for path in [*paths, *(results / "exports" / place).glob("*")]:
            if path.is_file() and path.stat().st_mtime < scores.stat().st_mtime:
                path.unlink()


def _keep_only(folder: Path, pattern: str, names: set[str]) -> None:
    for path in list(folder.glob(pattern)):
        if path.relative_to(folder).as_posix() not in names:
            shutil.rmtree(path)
            for parent in path.relative_to(folder).parents[:-1]:
                if not any((folder / parent).iterdir()):
                    (folder / parent).rmdir()
