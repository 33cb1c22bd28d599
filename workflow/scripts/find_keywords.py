from topicgrid.pipeline.job import start_job

import pandas as pd
from scipy import sparse

from topicgrid.codebooks.categories import as_json, read_codebook
from topicgrid.codebooks.descriptions import embed_codebook, with_keywords
from topicgrid.codebooks.keywords import find_keywords
from topicgrid.core.columnar import write_matrix
from topicgrid.core.storage import read_json, write_json
from topicgrid.corpus.words import read_words
from topicgrid.embeddings.sources import Source

with start_job(snakemake, "models.{model} on {vocabulary}") as job:
    inputs, codebook, vectors = snakemake.input, read_codebook(snakemake.params.codebook), None
    vocabulary = read_json(inputs.vocabulary)
    source = Source.of(read_json(job.results.embeddings["encoder"])) if inputs.encoder else None
    if source and source.kind != "file":
        vectors = embed_codebook(codebook, source).tolist()
    else:
        codebook = with_keywords(codebook, set().union(*vocabulary["stop_words"].values()))
    languages = pd.read_parquet(inputs.documents, columns=["language"])["language"].to_numpy()
    normalize = vocabulary["settings"]["normalize"]
    hits = find_keywords(codebook, read_words(inputs.words), languages, normalize)
    write_matrix(sparse.hstack(hits, "csr"), job.outputs["keywords"])
    write_json({"categories": as_json(codebook), "vectors": vectors}, job.outputs["codebook"])
