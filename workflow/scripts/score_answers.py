from topicgrid.pipeline.job import start_job

from topicgrid.models.storage import load_fit
from topicgrid.validation.intrusion.answers import read_answers
from topicgrid.validation.intrusion.scores import score_raters, score_tests, score_topics
from topicgrid.validation.intrusion.states import fit_states

with start_job(snakemake) as job:
    folder = snakemake.params.settings["folder"]
    answers = read_answers(snakemake.params.files, folder)
    fits = job.results.fits_among(snakemake.input.fits)
    stored = ((fit.fit_name, load_fit(fit.model)) for fit in fits)
    states = fit_states(answers["key"].unique(), folder, stored)
    tables = {
        "answers": answers,
        "scores": score_tests(answers),
        "topics": score_topics(answers),
        "raters": score_raters(answers),
    }
    for name, table in tables.items():
        table.assign(fit=table["key"].map(states)).to_parquet(job.outputs[name])
