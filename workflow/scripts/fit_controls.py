from topicgrid.pipeline.job import start_job

import numpy as np
import pyarrow.parquet as pq

from topicgrid.models.inputs import Inputs
from topicgrid.models.starts import fit_start
from topicgrid.models.storage import topic_table
from topicgrid.study.model_files import ModelFiles
from topicgrid.study.model_inputs import read_embeddings, read_guide
from topicgrid.topics.chance import cohesion, noise_baseline, sample_rows, shuffle_words

with start_job(snakemake, "{vocabulary}/{model}/k{k} on shuffled words and on a sample") as job:
    files = ModelFiles(job.results)
    corpus, k, betas = files.corpus(), int(snakemake.wildcards.k), {}
    embeddings = read_embeddings(job.results, corpus, files.model.needs())
    guide = read_guide(job.results, corpus, files.model.needs())
    rows, shuffled = sample_rows(corpus.training, k), shuffle_words(corpus.training)
    # Shuffled words go with any vectors and keywords, since they then have nothing to do with them.
    controls = {
        "shuffled": (
            shuffled,
            np.arange(shuffled.shape[0]) * corpus.training.shape[0] // shuffled.shape[0],
        ),
        "sampled": (corpus.training[rows], rows),
    }
    for name, (counts, own) in controls.items():
        inputs = Inputs.without_covariates(
            counts, corpus.tokens, embeddings and embeddings[own], guide and guide[own]
        )
        betas[name] = fit_start(files.model, inputs, k, files.start, snakemake.threads).beta
        table = topic_table("token", corpus.tokens, betas[name])
        pq.write_table(table, job.outputs[f"{name}_beta"])
    scores = cohesion(files.beta(), corpus.training)
    scores["baseline"] = noise_baseline(scores, cohesion(betas["shuffled"], shuffled))
    job.save({"cohesion": scores})
