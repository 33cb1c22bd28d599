from topicgrid.pipeline.job import start_job

from topicgrid.reports.explorer.page import write_explorer
from topicgrid.study.findings import Findings

with start_job(snakemake) as job:
    params = snakemake.params
    findings = Findings(job.results, params.labels, params.reading)
    write_explorer(job.outputs["page"], findings, params.columns)
