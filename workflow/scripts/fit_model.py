from pathlib import Path

from topicgrid.models.settings import ModelSettings
from topicgrid.study.fitting import fit_and_save
from topicgrid.study.job import start_job

names = snakemake.wildcards
start_job(snakemake, f"models.{names.model} on {names.vocabulary}, K = {names.k}")
fit_and_save(
    Path(snakemake.output.fit).parent,
    snakemake.input,
    int(names.k),
    ModelSettings.check(snakemake.params.settings),
    snakemake.threads,
)
