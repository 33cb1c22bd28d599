from topicgrid.reports.render import render_notebook
from topicgrid.study.job import start_job

start_job(snakemake)
render_notebook(snakemake.params.notebook, snakemake.output.page, snakemake.params.parameters)
