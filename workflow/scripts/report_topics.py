import pandas as pd

from topicgrid.pipeline.job import start_job
from topicgrid.reports.render import render_notebook
from topicgrid.study.keys import model_key
from topicgrid.study.label_files import read_labels
from topicgrid.topics.label_drafts import draft_labels
from topicgrid.topics.terms import leading_words

params = snakemake.params
with start_job(snakemake) as outputs:
    path, words = params.parameters["labels"], leading_words(pd.read_parquet(snakemake.input.terms))
    draft = draft_labels(
        read_labels(path, with_comments=True), model_key(snakemake.wildcards), words, path
    )
    outputs["draft"].write_text(draft, encoding="utf-8")
    render_notebook(
        params.notebook, snakemake.output.page, params.parameters, outputs["page"].parent
    )
