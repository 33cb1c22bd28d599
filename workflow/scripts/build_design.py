import pandas as pd

from topicgrid.models.design import build_design
from topicgrid.pipeline.job import start_job
from topicgrid.storage import write_json
from topicgrid.study.documents import read_covariates

with start_job(snakemake) as outputs:
    rows = pd.read_parquet(snakemake.input.rows).query("role != 'copy'").sort_values("row")
    documents = read_covariates(snakemake.input.documents).iloc[rows["document"]]
    training = documents[documents["split"] == "train"]
    design = build_design(snakemake.params.formula, training, f"models.{snakemake.wildcards.model}")
    matrix = pd.DataFrame(design.transform(documents), columns=design.names)
    matrix.to_parquet(outputs["matrix"], index=False)
    write_json(design.state, outputs["state"])
