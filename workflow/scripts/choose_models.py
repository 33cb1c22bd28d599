import pandas as pd

from topicgrid.selection.choice import choose_model
from topicgrid.storage import write_json
from topicgrid.study.job import start_job

start_job(snakemake)
models = pd.concat(map(pd.read_parquet, snakemake.input.models), ignore_index=True)
topics = pd.concat(map(pd.read_parquet, snakemake.input.topics), ignore_index=True)
models.to_parquet(snakemake.output.models)
topics.to_parquet(snakemake.output.topics)
chosen = [choose_model(models, **wanted) for wanted in snakemake.params.chosen]
distinct = {(model["vocabulary"], model["model"], model["k"]): model for model in chosen}
write_json(list(distinct.values()), snakemake.output.chosen)
