from topicgrid.pipeline.job import start_job

from topicgrid.corpus.words import read_words
from topicgrid.study.documents import read_covariates
from topicgrid.study.model_files import ModelFiles
from topicgrid.study.vocabulary_files import read_counted
from topicgrid.topics.description import describe_model
from topicgrid.topics.effects.question_set import QuestionSet
from topicgrid.topics.settings import ReadingSettings
from topicgrid.vocabulary.learnt import Vocabulary

with start_job(snakemake, "{vocabulary}/{model}/k{k}") as job:
    fit, corpus = ModelFiles(job.results).fit(), read_counted(job.results)
    documents, settings = read_covariates(snakemake.input.documents), snakemake.params.settings
    job.save(QuestionSet(documents, **settings, threads=snakemake.threads).estimate(fit, corpus))
    tables = describe_model(
        fit,
        corpus,
        Vocabulary.load(snakemake.input.vocabulary),
        documents,
        read_words(snakemake.input.words),
        ReadingSettings.check(snakemake.params.reading),
        settings["author"],
    )
    job.save(tables)
