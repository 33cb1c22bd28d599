"""A parameterised notebook to a page."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import jupytext
import papermill
from markupsafe import Markup
from nbconvert import HTMLExporter
from traitlets.config import Config

from topicgrid.errors import StudyError
from topicgrid.reports.pages import write_page


def render_notebook(source: str | Path, page: str | Path, parameters: dict[str, Any]) -> None:
    """Run a jupytext notebook and keep its output. It gets `folder` besides `parameters`."""
    notebook, folder = jupytext.read(source), Path(page).parent
    parameters = {**parameters, "folder": str(folder)}
    notebook.metadata["kernelspec"] = {"name": "python3", "language": "python", "display_name": ""}
    declared = [
        cell.source for cell in notebook.cells if "parameters" in cell.metadata.get("tags", [])
    ]
    for name in parameters:  # Papermill would only warn.
        if f"\n{name} =" not in "\n" + "\n".join(declared):
            raise StudyError(f"{source} has no `{name}` in its cell tagged `parameters`.")
    (folder / "figures").mkdir(parents=True, exist_ok=True)

    with TemporaryDirectory() as scratch:
        # A user's own kernel or IPython profile must not replace this environment's.
        os.environ.update(JUPYTER_PREFER_ENV_PATH="1", IPYTHONDIR=scratch)
        # Private sockets, where there are any: on a shared node, ports are open to other users.
        sockets = {"transport": "ipc", "ip": f"{scratch}/k"} if os.name == "posix" else {}
        try:
            notebook = papermill.execute_notebook(
                notebook,
                None,
                parameters,
                progress_bar=False,
                start_timeout=300,
                shutdown_kernel="immediate",
                config=Config(KernelManager=sockets),
            )
        except papermill.PapermillExecutionError as error:
            if error.ename in ("StudyError", "OSError"):
                raise StudyError(error.evalue) from None
            raise
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = [output for output in cell.outputs if output.get("name") != "stderr"]
    exporter = HTMLExporter(
        template_name="basic",
        exclude_input=True,
        exclude_output_prompt=True,
        exclude_anchor_links=True,
    )
    home = os.path.relpath(Path(parameters["results"], "reports", "index.html"), folder)
    write_page(page, Markup(exporter.from_notebook_node(notebook)[0]), Path(home).as_posix())
