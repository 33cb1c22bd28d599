from topicgrid.pipeline.job import start_job

import pandas as pd

from topicgrid.exports.spreadsheets import write_csv
from topicgrid.study.documents import with_theta
from topicgrid.study.model_files import ModelFiles
from topicgrid.topics.categories import with_main_category

with start_job(snakemake) as job:
    theta = with_main_category(
        pd.read_parquet(snakemake.input.theta), ModelFiles(job.results).categories
    )
    documents = with_theta(snakemake.input.documents, theta)
    write_csv(documents, job.outputs["documents"])
    for name, path in job.results.exported.items():
        write_csv(pd.read_parquet(path), job.outputs[name])
