from topicgrid.pipeline.job import start_job

from topicgrid.selection.settings import SelectionSettings
from topicgrid.study.scoring import score_fits

with start_job(snakemake, "vocabularies.{vocabulary}") as job:
    fits = job.results.fits_among(snakemake.input.fits)
    settings = SelectionSettings.check(snakemake.params.settings)
    job.save(score_fits(job.results, fits, settings)._asdict())
