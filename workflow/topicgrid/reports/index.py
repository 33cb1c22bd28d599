"""The way in to every report."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from topicgrid.reports.blocks import Link, bullets, heading, join, link, paragraph
from topicgrid.reports.names import model_name
from topicgrid.reports.pages import write_page
from topicgrid.study.keys import model_key

STAGES = {
    "corpus": ("The corpus", "what was read and left out, lengths, languages and duplicates."),
    "vocabularies": ("Vocabularies", "what each step of preprocessing removed, and the phrases."),
    "selection": ("Choosing a model", "every fit's scores, and why this model was chosen."),
}


def write_index(
    folder: Path, chosen: list[dict[str, Any]], validation: Sequence[Path] = ()
) -> None:
    """Write `index.html`. `validation` has the forms and their report, as paths in the results."""
    places = [f"topics/{model_key(model)}" for model in chosen]
    models = [
        join([link(model_name(model), f"{place}/index.html"), ". ", model["reason"]], "")
        for model, place in zip(chosen, places)
    ]
    stages = [
        join([link(title, f"{name}/index.html"), ": ", content], "")
        for name, (title, content) in STAGES.items()
    ]

    def describe(page: Path) -> Link:
        is_form = page.parent.name == "forms"
        name = f"The form for {page.stem} on {'/'.join(page.parts[-5:-2])}"
        return link(name if is_form else "The raters' results", f"../{page.as_posix()}")

    blocks = [
        heading("Reports", 1),
        paragraph("Start with the topics. The other reports show the choices behind them."),
        heading("Topics and findings", 3),
        bullets(models),
        heading("How the study got there", 3),
        bullets(stages, "plain"),
    ]
    if validation:
        blocks += [heading("Validation by people", 3), bullets(map(describe, validation), "plain")]
    write_page(folder / "index.html", join(blocks))
