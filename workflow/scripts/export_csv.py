from topicgrid.pipeline.job import start_job

import pandas as pd

from topicgrid.exports.spreadsheets import write_csv
from topicgrid.study.documents import with_theta

with start_job(snakemake) as job:
    documents = with_theta(snakemake.input.documents, pd.read_parquet(snakemake.input.theta))
    write_csv(documents, job.outputs["documents"])
    for name, path in job.results.exported.items():
        write_csv(pd.read_parquet(path), job.outputs[name])
