from topicgrid.pipeline.job import start_job
from topicgrid.study.validated_fits import fit_states
from topicgrid.topics.intrusion.answers import read_answers
from topicgrid.topics.intrusion.scores import score_raters, score_tests, score_topics

with start_job(snakemake) as outputs:
    folder = snakemake.params.settings["folder"]
    answers = read_answers(snakemake.params.files, folder)
    states = fit_states(answers["key"].unique(), folder, snakemake.input.fits)
    tables = {
        "answers": answers,
        "scores": score_tests(answers),
        "topics": score_topics(answers),
        "raters": score_raters(answers),
    }
    for name, table in tables.items():
        table.assign(fit=table["key"].map(states)).to_parquet(outputs[name])
