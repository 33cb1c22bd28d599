from pathlib import Path

from topicgrid.study.job import start_job
from topicgrid.study.model_files import ModelFiles
from topicgrid.study.readings import describe_model
from topicgrid.topics.labels import format_labels
from topicgrid.topics.settings import ReadingSettings
from topicgrid.topics.terms import leading_words

start_job(snakemake)
model, params = ModelFiles(snakemake.input.fit), snakemake.params
tables = describe_model(
    model.fit(), snakemake.input, ReadingSettings.check(params.settings), params.author
)
for name, table in tables.items():
    table.to_parquet(snakemake.output[name])
draft = format_labels(model.key, leading_words(tables["terms"]), {}, params.labels)
Path(snakemake.output.draft).write_text(draft, encoding="utf-8")
