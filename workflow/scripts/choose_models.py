import pandas as pd

from topicgrid.selection.choice import choose_model
from topicgrid.storage import write_json
from topicgrid.study.job import start_job

start_job(snakemake)
tables = {}
for name, paths in snakemake.input.items():
    tables[name] = pd.concat(map(pd.read_parquet, paths), ignore_index=True)
    tables[name].to_parquet(snakemake.output[name])
chosen = [choose_model(tables["models"], **wanted) for wanted in snakemake.params.chosen]
distinct = {(model["vocabulary"], model["model"], model["k"]): model for model in chosen}
write_json(list(distinct.values()), snakemake.output.chosen)
