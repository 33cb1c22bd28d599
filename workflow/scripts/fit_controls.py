from topicgrid.pipeline.job import start_job

import pyarrow.parquet as pq

from topicgrid.models.inputs import Inputs
from topicgrid.models.starts import fit_start
from topicgrid.models.storage import topic_table
from topicgrid.study.model_files import ModelFiles
from topicgrid.study.vocabulary_files import read_counted
from topicgrid.topics.chance import cohesion, noise_baseline, sample_documents, shuffle_words

with start_job(snakemake, "{vocabulary}/{model}/k{k} on shuffled words and on a sample") as job:
    files, corpus = ModelFiles(job.results), read_counted(job.results)
    k, betas = int(snakemake.wildcards.k), {}
    counts = {
        "shuffled": shuffle_words(corpus.training),
        "sampled": sample_documents(corpus.training, k),
    }
    for name, matrix in counts.items():
        inputs = Inputs.without_covariates(matrix, corpus.tokens)
        betas[name] = fit_start(files.model, inputs, k, files.start, snakemake.threads).beta
        table = topic_table("token", corpus.tokens, betas[name])
        pq.write_table(table, job.outputs[f"{name}_beta"])
    scores = cohesion(files.beta(), corpus.training)
    scores["baseline"] = noise_baseline(scores, cohesion(betas["shuffled"], counts["shuffled"]))
    job.save({"cohesion": scores})
