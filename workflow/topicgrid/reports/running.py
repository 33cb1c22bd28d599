"""Running a notebook with papermill, in this Python environment and in private."""

import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir
from typing import Any

import papermill
from nbformat.v4 import new_code_cell
from traitlets.config import Config

from topicgrid.core.storage import write_json
from topicgrid.errors import StudyError

# Not `python3`, which a user's own Jupyter may have pointed at another environment.
_KERNEL = "topicgrid"
_OPTIONS = [
    "--log-level=CRITICAL",  # Jupyter interrupts a kernel before ending it, and that is no error.
    "--InteractiveShell.colors=nocolor",  # Tracebacks go to log files.
    # Searching the imported modules for garbage would take longer than most cells.
    "--InteractiveShellApp.code_to_run=import gc; gc.freeze(); gc.set_threshold(200_000)",
]
# A kernel that is asked to end can close its sockets too early, and print a traceback or hang. So
# it is killed, after this last cell has closed the files that the notebook left open.
_CLOSE_FILES = "import gc; gc.freeze(); get_ipython().reset(new_session=False)"
_SPECIFICATION = {
    "argv": [
        sys.executable,
        "-m",
        "ipykernel_launcher",
        "-f",
        "{connection_file}",
        *_OPTIONS,
    ],
    "display_name": _KERNEL,
    "language": "python",
}


def run_notebook(notebook: Any, parameters: dict[str, Any]) -> Any:
    """The notebook with its outputs."""
    notebook.metadata["kernelspec"] = {"name": _KERNEL, "language": "python", "display_name": ""}
    notebook.cells.append(new_code_cell(_CLOSE_FILES))
    # A socket's path may have about 100 characters, which a cluster's scratch folder can exceed.
    is_long = os.name == "posix" and len(gettempdir().encode()) > 60
    with TemporaryDirectory(dir="/tmp" if is_long else None) as scratch:
        (folder := Path(scratch, "kernels", _KERNEL)).mkdir(parents=True)
        write_json(_SPECIFICATION, folder / "kernel.json")
        # IPython would write to the home folder, which on a cluster can be read-only.
        os.environ.update(JUPYTER_PATH=scratch, IPYTHONDIR=scratch)
        # Anyone on a shared machine could read the outputs from a port, but not from these files.
        private = {"transport": "ipc", "ip": f"{scratch}/socket"} if os.name == "posix" else {}
        try:
            return papermill.execute_notebook(
                notebook,
                None,
                parameters,
                progress_bar=False,
                start_timeout=600,
                shutdown_kernel="immediate",
                config=Config(KernelManager=private),
            )
        except papermill.PapermillExecutionError as error:
            if error.ename == StudyError.__name__:
                raise StudyError(error.evalue) from None
            raise
