from topicgrid.pipeline.job import start_job

import pandas as pd

from topicgrid.core.storage import write_json
from topicgrid.selection.choice import choose_model

with start_job(snakemake) as job:
    tables = {}
    for name in ("models", "topics", "flows"):
        tables[name] = pd.concat(map(pd.read_parquet, snakemake.input[name]), ignore_index=True)
        tables[name].to_parquet(job.outputs[name])
    chosen = [choose_model(tables["models"], **wanted) for wanted in snakemake.params.chosen]
    distinct = {(model["vocabulary"], model["model"], model["k"]): model for model in chosen}
    write_json(list(distinct.values()), job.outputs["chosen"])
