from topicgrid.pipeline.job import start_job

import pandas as pd

from topicgrid.codebooks.categories import NONE
from topicgrid.core.progress import log
from topicgrid.core.storage import read_json, write_json
from topicgrid.corpus.columns import find_covariate
from topicgrid.study.coded_model import checked_fit
from topicgrid.study.documents import read_covariates
from topicgrid.study.guesses import read_guesses
from topicgrid.topics.effects.question_set import QuestionSet
from topicgrid.validation.coding.codes import Categories, known_codes
from topicgrid.validation.coding.correction import correct

with start_job(snakemake) as job:
    inputs, params, settings = snakemake.input, snakemake.params, snakemake.params.coding
    documents, fit = read_covariates(inputs.documents), checked_fit(job.results, settings["model"])
    categories = Categories(read_json(inputs.categories), settings["renamed"])
    column = settings["known"] and find_covariate(settings["known"], documents, "coding.known")
    known = known_codes(documents[column] if column else pd.Series(dtype="str"), categories)
    names, folds = [*categories.names, NONE], pd.read_parquet(inputs.folds)["fold"].to_numpy()
    tables, summary = correct(
        names,
        documents["document_id"],
        pd.read_parquet(inputs.sample),
        pd.read_parquet(inputs.codes),
        known,
        *read_guesses(fit, names, params.labels, folds),
        QuestionSet(documents, **params.settings).questions,
    )
    job.save(tables)
    write_json(summary | {"fit": fit.fit_name}, job.outputs["summary"])
    if summary["obstacle"]:
        log.warning(f"coding: {summary['obstacle']}")
