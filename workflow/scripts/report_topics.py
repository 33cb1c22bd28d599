from pathlib import Path

import pandas as pd

from topicgrid.pipeline.job import start_job
from topicgrid.progress import log
from topicgrid.reports.render import render_notebook
from topicgrid.study.keys import model_key
from topicgrid.study.label_files import read_labels
from topicgrid.topics.label_drafts import draft_labels
from topicgrid.topics.terms import leading_words

params = snakemake.params
with start_job(snakemake) as outputs:
    path, words = params.parameters["labels"], leading_words(pd.read_parquet(snakemake.input.terms))
    if not Path(path).exists():
        log.info(f"There is no {path} yet, so topics are named by their words.")
    draft = draft_labels(read_labels(path), model_key(snakemake.wildcards), words, path)
    outputs["draft"].write_text(draft, encoding="utf-8")
    render_notebook(
        params.notebook, snakemake.output.page, params.parameters, outputs["page"].parent
    )
