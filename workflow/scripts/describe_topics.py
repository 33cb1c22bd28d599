from topicgrid.pipeline.job import start_job

from topicgrid.corpus.words import read_words
from topicgrid.study.documents import read_covariates
from topicgrid.study.model_files import ModelFiles
from topicgrid.study.model_inputs import read_hits
from topicgrid.topics.categories import with_categories
from topicgrid.topics.description import (
    describe_codebook,
    describe_model,
    describe_wording,
    group_versions,
)
from topicgrid.topics.effects.question_set import QuestionSet
from topicgrid.topics.settings import ReadingSettings
from topicgrid.topics.wording.sides import prepare_sides
from topicgrid.vocabulary.learnt import Vocabulary

with start_job(snakemake, "{vocabulary}/{model}/k{k}") as job:
    files = ModelFiles(job.results)
    fit, corpus, names = files.fit(), files.with_groups(files.corpus()), files.categories
    documents, settings = read_covariates(snakemake.input.documents), snakemake.params.settings
    questions = QuestionSet(documents, **settings, threads=snakemake.threads)
    estimates = questions.estimate(fit, corpus)
    job.save(with_categories(estimates, names))
    is_like_r = any(question.match_r for question in questions.questions)
    reading = ReadingSettings.check(snakemake.params.reading)
    tables = describe_model(
        fit,
        corpus,
        Vocabulary.load(snakemake.input.vocabulary),
        documents,
        read_words(snakemake.input.words),
        reading,
        settings["author"],
        None if is_like_r else estimates.pop("shares").iloc[:, 1:].to_numpy(),
    )
    columns = [*filter(None, [files.model.needs().groups]), *(reading.by or [])]
    sides = prepare_sides(columns, documents, questions.questions, settings["author"])
    tables |= describe_wording(fit, corpus, sides, tables["documents"], snakemake.threads)
    if files.group_names and corpus.groups is not None:
        tables["versions"] = group_versions(fit, corpus, files.group_names, reading.n_words)
    if names:
        tables |= describe_codebook(fit, corpus, files.codebook, *read_hits(job.results), tables)
    job.save(with_categories(tables, names))
