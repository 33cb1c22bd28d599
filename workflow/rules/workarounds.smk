# Three faults of Snakemake 9.27. tests/workflow shows when the first two can go.

import os
from threading import Timer

from snakemake.dag import DAG
from snakemake.scheduling.job_scheduler import JobScheduler
from snakemake.script import PythonScript


# It looks for half-written files only before it follows checkpoints, and would keep those of a
# killed job of a study's own rule as results.
async def check_incomplete_again(dag, postprocess=DAG.postprocess_after_update):
    await dag.check_incomplete()
    await postprocess(dag)


# It does not quote the interpreter, so a .venv in "My study" could run no script.
def quote_interpreter(script, command, execute=PythonScript._execute_cmd, **values):
    return execute(script, command.replace("{py_exec}", "{py_exec:q}"), **values)


# After the last job it waits for a timer that has nothing left to wake, a second in every run.
def wake_unless_ended(scheduler, delay):
    timer = Timer(delay, scheduler._open_jobs.release)
    timer.daemon = True
    timer.start()


JobScheduler._schedule_reevalutation = wake_unless_ended
DAG.postprocess_after_update = check_incomplete_again
if os.name == "posix":
    PythonScript._execute_cmd = quote_interpreter
