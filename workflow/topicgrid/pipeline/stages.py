"""What a run says of its progress."""

import atexit
import logging
import sys
from pathlib import Path

from snakemake.logging import logger
from snakemake.settings.enums import Quietness

from topicgrid.pipeline.receipts import Job

_STAGES = {
    "read_texts": "Reading the texts",
    "build_documents": "Making documents of them",
    "build_vocabulary": "Building the vocabularies",
    "encode_shard": "Encoding the documents",
    "fit_model": "Fitting the models",
    "score_models": "Scoring the models",
    "describe_topics": "Describing the topics, and estimating the effects",
    "check_robustness": "Checking what holds in the other models",
    "infer_new_documents": "Applying the model to new documents",
    "draw_sample": "Drawing the sample, and reading the coders' files",
    "correct_figures": "Correcting the figures",
    "score_answers": "Scoring the raters' answers",
    "report_topics": "Writing the reports",
}
_CHATTER = (
    "Select jobs to execute",
    "Execute ",
    "DAG of jobs will be updated",
    "Updating checkpoint dependencies",
    "Using shell",
    "Conda environments: ignored",
)


def _mend_quiet(record: logging.LogRecord) -> bool:
    """Snakemake's `--quiet` keeps some lines for every job, and drops the news that one failed."""
    if str(record.msg).startswith(_CHATTER):
        record.quietness = Quietness.PROGRESS
    if record.levelno >= logging.ERROR and (rule := getattr(record, "rule_name", None)):
        logs = " and ".join(map(str, getattr(record, "log", None) or []))
        logger.error(f"The job {rule} failed." + f" See {logs}." * bool(logs))
    return True


class Stages:
    """Names each as its first job starts."""

    def __init__(self) -> None:
        self._seen: set[str] = set()
        logger.addFilter(_mend_quiet)

    def start(self, job: Job, index: str) -> None:
        if job.rule not in self._seen:
            self._seen.add(job.rule)
            if job.rule in _STAGES:
                logger.info(f"{_STAGES[job.rule]} …")
            if index in job.outputs:  # Snakemake has its own last words, even after `onsuccess`.
                atexit.register(_point_to, index)


def _point_to(index: str) -> None:
    if Path(index).exists():
        print(f"Open {index} in a browser.", file=sys.stderr)
