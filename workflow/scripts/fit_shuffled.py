from topicgrid.pipeline.job import start_job

import pyarrow.parquet as pq

from topicgrid.models.inputs import Inputs
from topicgrid.models.starts import fit_start
from topicgrid.models.storage import topic_table
from topicgrid.study.model_files import ModelFiles
from topicgrid.study.vocabulary_files import read_counted
from topicgrid.topics.chance import cohesion, noise_baseline, shuffle_words

with start_job(snakemake, "{vocabulary}/{model}/k{k} on shuffled words") as job:
    files, corpus = ModelFiles(job.results), read_counted(job.results)
    shuffled = Inputs.without_covariates(shuffle_words(corpus.training), corpus.tokens)
    k = int(snakemake.wildcards.k)
    beta = fit_start(files.model, shuffled, k, files.start, snakemake.threads).beta
    pq.write_table(topic_table("token", corpus.tokens, beta), job.outputs["shuffled_beta"])
    scores = cohesion(files.beta(), corpus.training)
    scores["baseline"] = noise_baseline(scores, cohesion(beta, shuffled.counts))
    job.save({"cohesion": scores})
