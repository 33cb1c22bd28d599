from topicgrid.pipeline.job import start_job

from pathlib import Path

import pandas as pd

from topicgrid.core.progress import log
from topicgrid.study.documents import read_covariates
from topicgrid.study.label_files import read_labels
from topicgrid.study.model_files import ModelFiles
from topicgrid.study.results import model_key
from topicgrid.topics.effects.question_set import QuestionSet, theme_tables
from topicgrid.topics.label_drafts import draft_labels
from topicgrid.topics.labels import incomplete_themes, place_labels, theme_topics
from topicgrid.topics.terms import leading_words

with start_job(snakemake) as job:
    path, key = snakemake.params.labels, model_key(snakemake.wildcards)
    if not Path(path).exists():
        log.info(f"There is no {path} yet, so topics are named by their words.")
    labels, words = read_labels(path), leading_words(pd.read_parquet(snakemake.input.terms))
    files = ModelFiles(job.results)
    draft = draft_labels(labels, key, words, path, files.categories)
    job.outputs["labels_draft"].write_text(draft, encoding="utf-8")

    placed, unplaced = place_labels(labels, key, words)
    tables = {}
    if themes := theme_topics(placed, incomplete_themes(unplaced, key)):
        documents = read_covariates(snakemake.input.documents)
        questions = QuestionSet(documents, **snakemake.params.settings)
        tables = questions.estimate(files.fit(), files.with_groups(files.corpus()), themes)
    job.save(theme_tables(tables))
