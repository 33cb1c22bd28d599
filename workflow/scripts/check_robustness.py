from topicgrid.pipeline.job import start_job

from itertools import chain

import pandas as pd

from topicgrid.core.storage import read_json
from topicgrid.models.storage import read_topic_table
from topicgrid.study.compared_fits import distinct_fits, estimators, topics_of_starts
from topicgrid.study.documents import read_covariates
from topicgrid.study.model_files import ModelFiles
from topicgrid.topics.across_fits import match_across
from topicgrid.topics.categories import with_categories
from topicgrid.topics.effects.question_set import QuestionSet
from topicgrid.topics.robustness import judge_topics
from topicgrid.topics.specifications import estimate_across

with start_job(snakemake, "{vocabulary}/{model}/k{k}") as job:
    inputs = snakemake.input
    fits = distinct_fits(job.results.fits_among(inputs.fits), snakemake.wildcards.vocabulary)
    chosen = next(topics_of_starts([job.results]))
    matches = match_across(
        chosen,
        chain([chosen.on_sample(read_topic_table(inputs.sampled_beta)[1])], topics_of_starts(fits)),
        read_topic_table(inputs.shuffled_beta)[1],
        read_json(inputs.preparation)["main_language"],
    )
    cohesion = pd.read_parquet(inputs.cohesion)
    verdicts = judge_topics(matches, *cohesion[["cohesion", "baseline"]].to_numpy().T)

    documents = read_covariates(inputs.documents)
    questions = QuestionSet(documents, **snakemake.params.settings, threads=snakemake.threads)
    own = pd.read_parquet(inputs.contrasts), pd.read_parquet(inputs.trends)
    job.save(estimate_across(*own, job.results.fit_name, matches, estimators(fits, questions)))
    names = ModelFiles(job.results).categories
    job.save(with_categories({"robustness": matches, "verdicts": verdicts}, names))
