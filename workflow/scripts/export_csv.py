from topicgrid.pipeline.job import start_job

from topicgrid.exports.spreadsheets import write_csv
from topicgrid.study.exported import exported_tables
from topicgrid.study.findings import Findings

with start_job(snakemake) as job:
    params = snakemake.params
    tables = exported_tables(Findings(job.results, params.labels, params.reading))
    for name, parts in tables:
        write_csv(parts, job.outputs[name])
