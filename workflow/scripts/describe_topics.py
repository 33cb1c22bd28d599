from topicgrid.pipeline.job import start_job
from topicgrid.study.model_files import ModelFiles
from topicgrid.study.readings import describe_model
from topicgrid.topics.settings import ReadingSettings

with start_job(snakemake) as outputs:
    model, params = ModelFiles(snakemake.input.fit), snakemake.params
    tables = describe_model(
        model.fit(), snakemake.input, ReadingSettings.check(params.settings), params.author
    )
    for name, table in tables.items():
        table.to_parquet(outputs[name])
