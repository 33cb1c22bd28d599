from topicgrid.pipeline.job import start_job

from topicgrid.corpus.words import read_words
from topicgrid.study.documents import read_covariates
from topicgrid.study.model_files import ModelFiles
from topicgrid.topics.description import describe_model
from topicgrid.topics.effects.question_set import QuestionSet
from topicgrid.topics.settings import ReadingSettings
from topicgrid.vocabulary.learnt import Vocabulary

with start_job(snakemake, "{vocabulary}/{model}/k{k}") as job:
    files = ModelFiles(job.results)
    fit, corpus = files.fit(), files.corpus()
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
