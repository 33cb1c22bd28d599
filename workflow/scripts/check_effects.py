from topicgrid.corpus.columns import find_covariate
from topicgrid.storage import write_json
from topicgrid.study.job import start_job
from topicgrid.study.questions import Questions

start_job(snakemake)
questions = Questions(snakemake.input.documents, snakemake.params.settings)
for name in snakemake.params.by:
    find_covariate(name, questions.documents, "reading.by")
write_json(questions.describe(), snakemake.output[0])
