from topicgrid.pipeline.job import start_job

from topicgrid.exports.counts import write_counts
from topicgrid.study.documents import read_covariates
from topicgrid.study.vocabulary_files import read_counted

with start_job(snakemake) as job:
    corpus = read_counted(job.results)
    originals = corpus.placement.originals
    write_counts(
        originals.of_counts(corpus.counts),
        corpus.tokens,
        originals.of_documents(read_covariates(snakemake.input.documents)),
        job.outputs["scipy"].parent,
    )
