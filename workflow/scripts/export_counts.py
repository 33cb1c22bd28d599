from topicgrid.exports.counts import write_counts
from topicgrid.pipeline.job import start_job
from topicgrid.study.documents import read_covariates
from topicgrid.study.vocabulary_files import VocabularyFiles

with start_job(snakemake) as outputs:
    vocabulary = VocabularyFiles(snakemake.input.counts)
    is_original = vocabulary.rows["role"] != "copy"
    write_counts(
        vocabulary.counts[vocabulary.rows["row"][is_original]],
        vocabulary.tokens,
        read_covariates(snakemake.input.documents).iloc[vocabulary.rows["document"][is_original]],
        outputs["counts"].parent,
    )
