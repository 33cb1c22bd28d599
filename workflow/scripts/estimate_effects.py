from topicgrid.pipeline.job import start_job
from topicgrid.study.model_files import ModelFiles
from topicgrid.study.questions import Questions
from topicgrid.study.vocabulary_files import VocabularyFiles

model, vocabulary = ModelFiles(snakemake.input.fit), VocabularyFiles(snakemake.input.counts)
with start_job(snakemake, model.key) as outputs:
    questions = Questions(snakemake.input.documents, snakemake.params.settings, snakemake.threads)
    for name, table in questions.estimate(model.fit(), vocabulary).items():
        table.to_parquet(outputs[name])
