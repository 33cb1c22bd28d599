from topicgrid.pipeline.job import start_job

from topicgrid.exports.spreadsheets import as_sheet, write_workbook
from topicgrid.study.exported import exported_tables
from topicgrid.study.findings import Findings

with start_job(snakemake) as job:
    params = snakemake.params
    tables = exported_tables(Findings(job.results, params.labels, params.reading))
    write_workbook({name: as_sheet(name, parts) for name, parts in tables}, job.outputs["workbook"])
