import pyarrow as pa
import pyarrow.parquet as pq

from topicgrid.models.stm import shared_anchors
from topicgrid.pipeline.job import start_job
from topicgrid.study.vocabulary_files import VocabularyFiles

names = snakemake.wildcards
with start_job(snakemake, f"models.{names.model} on {names.vocabulary}") as outputs:
    vocabulary = VocabularyFiles(snakemake.input.counts)
    kept = ~vocabulary.heldout(snakemake.input.heldout)
    sides = {"anchors": vocabulary.training, "heldout_anchors": vocabulary.training[kept]}
    for name, counts in sides.items():
        columns = shared_anchors(counts, snakemake.params.match_r, snakemake.threads)
        tokens = pa.array([vocabulary.tokens[column] for column in columns], pa.string())
        pq.write_table(pa.table({"token": tokens, "column": columns}), outputs[name])
