import pandas as pd

from topicgrid.exports.spreadsheets import as_sheet, write_workbook
from topicgrid.pipeline.job import start_job
from topicgrid.study.documents import with_theta

with start_job(snakemake) as outputs:
    paths = {name: path for name, path in snakemake.input.items() if name != "ticket"}
    documents = with_theta(paths.pop("documents"), pd.read_parquet(paths.pop("theta")))
    tables = {"documents": documents} | {name: [pd.read_parquet(p)] for name, p in paths.items()}
    write_workbook(
        {name: as_sheet(name, parts) for name, parts in tables.items()}, outputs["workbook"]
    )
