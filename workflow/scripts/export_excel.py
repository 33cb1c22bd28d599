import pandas as pd

from topicgrid.exports.spreadsheets import write_workbook
from topicgrid.study.documents import with_theta
from topicgrid.study.job import start_job

# Excel opens larger sheets badly, and they take minutes to write.
MAX_CELLS = 2_000_000

start_job(snakemake)
tables = dict(snakemake.input.items())
path, theta = tables.pop("documents"), pd.read_parquet(tables.pop("theta"))
sheets = {"documents": pd.concat(with_theta(path, theta)) if theta.size <= MAX_CELLS else theta}
sheets |= {name: pd.read_parquet(path) for name, path in tables.items()}
for name, table in sheets.items():
    if table.size > MAX_CELLS * 2 or (name == "documents" and table is theta):
        note = f"{len(table):,} rows are too many for a sheet. They are in {name}.csv."
        sheets[name] = pd.DataFrame({"note": [note]})
write_workbook(sheets, snakemake.output[0])
