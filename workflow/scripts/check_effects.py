from topicgrid.pipeline.job import start_job

from topicgrid.core.storage import write_json
from topicgrid.corpus.columns import find_covariate
from topicgrid.errors import StudyError
from topicgrid.study.documents import read_covariates
from topicgrid.topics.effects.question_set import QuestionSet

with start_job(snakemake) as job:
    documents = read_covariates(snakemake.input.documents)
    questions = QuestionSet(documents, **snakemake.params.settings)
    for name in snakemake.params.by:
        if documents[find_covariate(name, documents, "reading.by")].isna().all():
            raise StudyError(f"reading.by: the column {name!r} is blank throughout.")
    write_json(questions.describe(), job.outputs["effects"])
