from topicgrid.pipeline.job import start_job
from topicgrid.study.documents import read_covariates
from topicgrid.study.model_files import ModelFiles
from topicgrid.study.vocabulary_files import read_counted
from topicgrid.topics.effects.question_set import QuestionSet

with start_job(snakemake, "{vocabulary}/{model}/k{k}") as job:
    documents = read_covariates(snakemake.input.documents)
    questions = QuestionSet(documents, **snakemake.params.settings, threads=snakemake.threads)
    job.save(questions.estimate(ModelFiles(job.results).fit(), read_counted(job.results)))
