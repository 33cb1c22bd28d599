from topicgrid.study.job import start_job
from topicgrid.topics.intrusion.answers import read_answers
from topicgrid.topics.intrusion.scores import score_raters, score_tests, score_topics

start_job(snakemake)
answers = read_answers(snakemake.params.files, snakemake.params.settings["folder"])
answers.to_parquet(snakemake.output.answers)
score_tests(answers).to_parquet(snakemake.output.scores)
score_topics(answers).to_parquet(snakemake.output.topics)
score_raters(answers).to_parquet(snakemake.output.raters)
