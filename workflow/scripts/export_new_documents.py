from topicgrid.pipeline.job import start_job

import pandas as pd

from topicgrid.exports.names import with_main_topic
from topicgrid.exports.spreadsheets import write_csv
from topicgrid.study.findings import Findings

with start_job(snakemake) as job:
    params = snakemake.params
    topics = Findings(job.results, params.labels, params.reading).topics
    write_csv(with_main_topic(pd.read_parquet(snakemake.input.theta), topics), job.outputs["csv"])
