from topicgrid.pipeline.job import start_job

import pyarrow as pa
import pyarrow.parquet as pq

from topicgrid.core.columnar import number_column, string_column
from topicgrid.models.family import as_model
from topicgrid.study.vocabulary_files import read_counted, read_heldout

with start_job(snakemake, "models.{model} on {vocabulary}") as job:
    model, corpus = as_model(snakemake.params.settings), read_counted(job.results)
    kept = corpus.training[~read_heldout(job.results, corpus)]
    for name, counts in {"anchors": corpus.training, "heldout_anchors": kept}.items():
        columns = model.find_anchors(counts, snakemake.threads)
        tokens = string_column(corpus.tokens[column] for column in columns)
        table = pa.Table.from_arrays([tokens, number_column(columns)], ["token", "column"])
        pq.write_table(table, job.outputs[name])
