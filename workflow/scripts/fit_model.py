from topicgrid.models.settings import ModelSettings
from topicgrid.pipeline.job import start_job
from topicgrid.study.fitting import fit_and_save

names = snakemake.wildcards
with start_job(snakemake, f"models.{names.model} on {names.vocabulary}, K = {names.k}") as outputs:
    fit_and_save(
        outputs["fit"].parent,
        snakemake.input,
        int(names.k),
        ModelSettings.check(snakemake.params.settings),
        snakemake.threads,
    )
