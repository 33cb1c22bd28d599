from topicgrid.pipeline.job import start_job

from topicgrid.reports.render import render_notebook

params = snakemake.params
with start_job(snakemake) as job:
    render_notebook(
        params.notebook, snakemake.output.page, params.parameters, job.outputs["page"].parent
    )
