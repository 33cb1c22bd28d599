from topicgrid.pipeline.job import start_job

import pandas as pd

from topicgrid.core.storage import write_json
from topicgrid.embeddings.encoding import number_texts
from topicgrid.embeddings.settings import EmbeddingSettings
from topicgrid.embeddings.shards import write_shards
from topicgrid.embeddings.sources import choose_source

with start_job(snakemake) as job:
    settings, n_shards = EmbeddingSettings.check(snakemake.params.settings), snakemake.params.shards
    columns = ["document_id", "text_id", "text", "language"]
    documents = pd.read_parquet(snakemake.input.documents, columns=columns)
    source = choose_source(settings, documents["language"].to_numpy())
    if settings.file:
        texts, numbers = documents[["document_id", "text_id"]], range(len(documents))
    else:
        distinct, numbers = number_texts(documents["text"])
        texts = pd.DataFrame({"text": distinct}, dtype="str")
    write_shards(texts, n_shards, job.outputs["texts"])
    job.save({"rows": pd.DataFrame({"text": numbers, "language": documents["language"].array})})
    write_json(source._asdict() | {"shards": n_shards}, job.outputs["encoder"])
