from topicgrid.pipeline.job import start_job

from topicgrid.core.storage import write_json
from topicgrid.models.covariates import check_content, learn_covariates
from topicgrid.study.documents import read_covariates
from topicgrid.study.vocabulary_files import read_placement

with start_job(snakemake) as job:
    documents = read_covariates(snakemake.input.documents)
    documents = read_placement(job.results).counted.of_documents(documents)
    if snakemake.wildcards.covariates == "groups":
        check_content(snakemake.params.formula, documents)
    matrix, state = learn_covariates(
        snakemake.params.formula,
        documents,
        f"models.{snakemake.wildcards.model}",
    )
    matrix.to_parquet(job.outputs["matrix"], index=False)
    write_json(state, job.outputs["state"])
