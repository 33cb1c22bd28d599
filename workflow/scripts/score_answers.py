from topicgrid.pipeline.job import start_job

import pandas as pd

from topicgrid.models.storage import load_fit
from topicgrid.study.label_files import read_labels
from topicgrid.study.results import model_key
from topicgrid.validation.intrusion.answers import read_answers
from topicgrid.validation.intrusion.scores import score_raters, score_tests, score_topics
from topicgrid.validation.intrusion.states import fit_states, topic_names

with start_job(snakemake) as job:
    folder = snakemake.params.settings["folder"]
    answers = read_answers(snakemake.params.files, folder)
    fits = job.results.fits_among(snakemake.input.fits)
    stored = [(fit.fit_name, load_fit(fit.model)) for fit in fits]
    states, labels = (
        fit_states(answers["key"].unique(), folder, stored),
        read_labels(snakemake.params.labels, False),
    )
    names = [topic_names(name, model_key(name), own, labels) for name, own in stored]
    tables = {
        "answers": answers,
        "scores": score_tests(answers),
        "topics": score_topics(answers),
        "raters": score_raters(answers),
    }
    for name, table in tables.items():
        table = table.assign(fit=table["key"].map(states))
        if "topic" in table:
            blank = pd.Series(dtype="str")
            table = (
                table.merge(pd.concat(names), "left")
                if names
                else table.assign(label=blank, theme=blank)
            )
        table.to_parquet(job.outputs[name])
