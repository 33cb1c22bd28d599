"""A parameterised notebook to a page."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import jupytext
from markupsafe import Markup

from topicgrid.core.progress import log
from topicgrid.errors import StudyError
from topicgrid.reports.blocks import join, tag
from topicgrid.reports.pages import write_page
from topicgrid.reports.running import run_notebook
from topicgrid.study.results import Results

# A study's own notebook may have no use for these.
_OPTIONAL = ("columns", "expected")


def render_notebook(
    source: str | Path, page: str | Path, parameters: dict[str, Any], folder: Path | None = None
) -> None:
    """Run a jupytext notebook and keep its output. It gets `folder` besides `parameters`: that is
    where it and the page are written, if they are to be moved to the place of `page` later."""
    notebook, folder = jupytext.read(source), folder or Path(page).parent
    parameters = {**parameters, "folder": str(folder)}
    declared = [
        cell.source for cell in notebook.cells if "parameters" in cell.metadata.get("tags", [])
    ]
    for name in list(parameters):
        if f"\n{name} =" not in "\n" + "\n".join(declared):
            # Papermill would only warn. A notebook that cannot hide the texts must not run.
            if name not in _OPTIONAL and (name, parameters[name]) != ("show_texts", True):
                raise StudyError(f"{source} has no `{name}` in its cell tagged `parameters`.")
            del parameters[name]
    (folder / "figures").mkdir(parents=True, exist_ok=True)

    notebook = run_notebook(notebook, parameters)
    home = os.path.relpath(Results(parameters["results"]).reports["index"], Path(page).parent)
    body = join(block for cell in notebook.cells for block in _blocks(cell))
    write_page(folder / Path(page).name, body, Path(home).as_posix())


def _blocks(cell: Any) -> Iterator[Markup]:
    """A cell's prose and output. Its warnings go to the log, and stay out of the page."""
    if cell.cell_type == "markdown":
        from markdown_it import MarkdownIt

        yield Markup(MarkdownIt().enable("table").render(cell.source))
    for output in cell.get("outputs", []):
        data = output.get("data", {})
        if markup := data.get("text/html") or data.get("image/svg+xml"):
            yield Markup(markup)
        elif "image/png" in data:
            yield Markup('<img src="data:image/png;base64,{}" alt="">').format(data["image/png"])
        elif output.get("name") == "stderr":
            log.warning(output["text"].rstrip())
        elif text := data.get("text/plain") or output.get("text"):
            yield tag("pre", text)
