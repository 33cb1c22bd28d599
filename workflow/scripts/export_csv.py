import pandas as pd

from topicgrid.exports.spreadsheets import write_csv
from topicgrid.pipeline.job import start_job
from topicgrid.study.documents import with_theta

with start_job(snakemake) as outputs:
    tables = {name: path for name, path in snakemake.input.items() if name != "ticket"}
    documents = with_theta(tables.pop("documents"), pd.read_parquet(tables.pop("theta")))
    write_csv(documents, outputs["documents"])
    for name, path in tables.items():
        write_csv(pd.read_parquet(path), outputs[name])
