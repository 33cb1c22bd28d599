# Two faults of Snakemake. These patch its private code, so pyproject.toml caps its version.
# tests/workflow/test_workarounds.py fails once a fault is gone, and its patch can go too.

import os

from snakemake.dag import DAG
from snakemake.script import PythonScript


# It looks for half-written files only before it follows checkpoints, and would keep those of a
# killed job of a study's own rule as results.
async def check_incomplete_again(dag, postprocess=DAG.postprocess_after_update):
    await dag.check_incomplete()
    await postprocess(dag)


# It does not quote the interpreter, so a .venv in "My study" could run no script.
def quote_interpreter(script, command, execute=PythonScript._execute_cmd, **values):
    quoted = '"{py_exec}"' if os.name == "nt" else "{py_exec:q}"
    return execute(script, command.replace("{py_exec}", quoted), **values)


DAG.postprocess_after_update = check_incomplete_again
PythonScript._execute_cmd = quote_interpreter
