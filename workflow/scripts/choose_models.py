import pandas as pd

from topicgrid.pipeline.job import start_job
from topicgrid.selection.choice import choose_model
from topicgrid.storage import write_json

with start_job(snakemake) as outputs:
    tables = {}
    for name in ("models", "topics", "flows"):
        tables[name] = pd.concat(map(pd.read_parquet, snakemake.input[name]), ignore_index=True)
        tables[name].to_parquet(outputs[name])
    chosen = [choose_model(tables["models"], **wanted) for wanted in snakemake.params.chosen]
    distinct = {(model["vocabulary"], model["model"], model["k"]): model for model in chosen}
    write_json(list(distinct.values()), outputs["chosen"])
