import threading


include: "workflow/Snakefile"


workflow.default_target = "all"


onsuccess:
    # Python would wait a second for the timers that limit how fast jobs start.
    for thread in threading.enumerate():
        if isinstance(thread, threading.Timer):
            thread.cancel()
