"""Starting jobs as copies of a process that has already imported the libraries.

Imports take longer than most jobs of a small study. A copy (a fork) starts at once, and is still a
process of its own: it inherits nothing from earlier jobs, and gives its memory back.
"""

import atexit
import gc
import json
import os
import signal
import socket
import subprocess
import sys
import threading
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from select import select
from types import ModuleType
from typing import NoReturn

# In the order in which a study needs them. One that is missing here only costs time.
PRELOADED = """
    pandas pyarrow.parquet pyarrow.dataset numba snakemake.logging snakemake.iocontainers
    topicgrid.corpus.documents topicgrid.vocabulary.build topicgrid.models.design
    topicgrid.study.questions topicgrid.study.fitting topicgrid.models.stm topicgrid.models.nmf
    topicgrid.selection.scores topicgrid.study.comparison topicgrid.study.readings
    topicgrid.pipeline.job
    topicgrid.reports.topic_page matplotlib.backends.backend_pdf papermill topicgrid.reports.render
""".split()
# BLAS gets one thread, as in every fit: its sums depend on how many it has.
_POOLS = ["OMP", "GOTO", "OPENBLAS", "MKL", "NUMEXPR"]


class Launcher:
    """For Linux. Elsewhere the system's libraries may not survive a fork."""

    def __init__(self) -> None:
        self._requests: socket.socket | None = None
        self._lock = threading.Lock()

    def run(self, script: str, environment: dict[str, str]) -> int | None:
        """Run a Python file with these further variables. Its exit status, or None if killed."""
        request = json.dumps([script, environment]).encode()
        answer, theirs = os.pipe()
        with open(answer, "rb") as status:
            with open(theirs, "wb"), self._lock:
                self._requests = self._requests or _start_server()
                socket.send_fds(self._requests, [request], [theirs])
            return next(iter(status.read(1)), None)


def _start_server() -> socket.socket:
    ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    with theirs:
        server = subprocess.Popen(
            [sys.executable, "-Pc", f"from {__name__} import serve; serve({theirs.fileno()})"],
            env=os.environ | {f"{pool}_NUM_THREADS": "1" for pool in _POOLS},
            pass_fds=[theirs.fileno()],
        )
    atexit.register(server.kill)  # It may be busy with imports that no job will need.
    return ours


def serve(descriptor: int) -> None:
    """Fork for each request, and import while there is none. Ends when the launcher does."""
    requests, waiting = socket.socket(fileno=descriptor), PRELOADED[::-1]
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C needs no traceback from here.
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # The system clears ended jobs away.
    gc.disable()
    while True:
        while waiting and not select([requests], [], [], 0)[0]:
            with suppress(Exception):  # The job that needs a broken module will say so.
                import_module(waiting.pop())
        request, answers, *_ = socket.recv_fds(requests, 1 << 16, 1)
        if not request:
            return
        gc.freeze()  # Or a job's first collection would copy every page of the imports.
        if os.fork() == 0:
            requests.close()
            _run_job(*json.loads(request), answer=answers[0])  # type: ignore[misc]
        os.close(answers[0])


def _run_job(script: str, environment: dict[str, str], answer: int) -> NoReturn:
    status = 1
    with open(answer, "wb", buffering=0) as pipe:
        # If the job's own children held the pipe, nobody would learn that it was killed.
        os.set_inheritable(answer, False)
        os.register_at_fork(after_in_child=pipe.close)
        signal.signal(signal.SIGINT, signal.default_int_handler)
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        os.environ.update(environment)
        gc.enable()
        try:
            status = _run_as_main(script)
        finally:
            with suppress(OSError):
                pipe.write(bytes([status]))
            os._exit(status)


def _run_as_main(script: str) -> int:
    """As the interpreter would, but for unloading the libraries, which takes as long as a job."""
    main = sys.modules["__main__"] = ModuleType("__main__")
    main.__file__, sys.argv, status = script, [script], 0
    try:
        exec(compile(Path(script).read_bytes(), script, "exec"), vars(main))
    except SystemExit as stop:
        status = int(bool(stop.code))
        if isinstance(stop.code, str):
            print(stop.code, file=sys.stderr)
    except BaseException:
        sys.excepthook(*sys.exc_info())
        status = 1
    threading._shutdown()  # type: ignore[attr-defined]
    atexit._run_exitfuncs()
    vars(main).clear()  # Closes the files that it left open.
    sys.stdout.flush()
    return status
