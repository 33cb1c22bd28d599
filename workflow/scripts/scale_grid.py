import pyarrow.parquet as pq

from topicgrid.models.settings import default_ks
from topicgrid.storage import write_json
from topicgrid.study.job import start_job

start_job(snakemake)
documents = pq.ParquetFile(snakemake.input.documents).read(["split", "duplicate_of"]).to_pydict()
fitted = sum(side == "train" and twin is None for side, twin in zip(*documents.values()))
write_json(default_ks(fitted), snakemake.output[0])
