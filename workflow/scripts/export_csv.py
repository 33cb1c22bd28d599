from pathlib import Path

import pandas as pd

from topicgrid.exports.spreadsheets import write_csv
from topicgrid.study.documents import with_theta
from topicgrid.study.job import start_job

start_job(snakemake)
tables = dict(snakemake.input.items())
documents = with_theta(tables.pop("documents"), pd.read_parquet(tables.pop("theta")))
write_csv(documents, snakemake.output.documents)
for name, path in tables.items():
    write_csv(pd.read_parquet(path), Path(snakemake.output[name]))
