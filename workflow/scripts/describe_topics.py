from topicgrid.corpus.words import read_words
from topicgrid.pipeline.job import start_job
from topicgrid.study.documents import read_covariates
from topicgrid.study.model_files import ModelFiles
from topicgrid.study.vocabulary_files import read_counted
from topicgrid.topics.description import describe_model
from topicgrid.topics.settings import ReadingSettings
from topicgrid.vocabulary.learnt import Vocabulary

with start_job(snakemake) as job:
    tables = describe_model(
        ModelFiles(job.results).fit(),
        read_counted(job.results),
        Vocabulary.load(snakemake.input.vocabulary),
        read_covariates(snakemake.input.documents),
        read_words(snakemake.input.words),
        ReadingSettings.check(snakemake.params.settings),
        snakemake.params.author,
    )
    job.save(tables)
