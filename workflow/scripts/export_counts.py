from pathlib import Path

from topicgrid.exports.counts import write_counts
from topicgrid.study.documents import read_covariates
from topicgrid.study.job import start_job
from topicgrid.study.vocabulary_files import VocabularyFiles

start_job(snakemake)
vocabulary = VocabularyFiles(snakemake.input.counts)
is_original = vocabulary.rows["role"] != "copy"
write_counts(
    vocabulary.counts[vocabulary.rows["row"][is_original]],
    vocabulary.tokens,
    read_covariates(snakemake.input.documents).iloc[vocabulary.rows["document"][is_original]],
    Path(snakemake.output[0]).parent,
)
