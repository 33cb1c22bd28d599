from topicgrid.corpus.columns import find_covariate
from topicgrid.errors import StudyError
from topicgrid.storage import write_json
from topicgrid.study.job import start_job
from topicgrid.study.questions import Questions

start_job(snakemake)
questions = Questions(snakemake.input.documents, snakemake.params.settings)
notes = questions.describe()
for name in snakemake.params.by:
    if questions.documents[find_covariate(name, questions.documents, "reading.by")].isna().all():
        raise StudyError(f"reading.by: the column {name!r} is blank throughout.")
write_json(notes, snakemake.output[0])
