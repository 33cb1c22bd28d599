from topicgrid.corpus.columns import find_covariate
from topicgrid.errors import StudyError
from topicgrid.pipeline.job import start_job
from topicgrid.storage import write_json
from topicgrid.study.questions import Questions

with start_job(snakemake) as outputs:
    questions = Questions(snakemake.input.documents, snakemake.params.settings)
    notes = questions.describe()
    for name in snakemake.params.by:
        if (
            questions.documents[find_covariate(name, questions.documents, "reading.by")]
            .isna()
            .all()
        ):
            raise StudyError(f"reading.by: the column {name!r} is blank throughout.")
    write_json(notes, outputs["effects"])
