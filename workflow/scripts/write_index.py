from topicgrid.pipeline.job import start_job

from topicgrid.core.storage import read_json, write_json
from topicgrid.pipeline.leftovers import remove_leftovers
from topicgrid.pipeline.provenance import study_provenance
from topicgrid.pipeline.receipts import Receipts
from topicgrid.reports.catalogue import Report
from topicgrid.reports.index import write_index

attempt = snakemake.params.attempt
with start_job(snakemake) as job:
    receipts = Receipts(attempt.results)
    study = receipts.behind(attempt.job.inputs).values()
    write_json(study_provenance(receipts, study, attempt.claim().run), job.outputs["provenance"])
    remove_leftovers(receipts, study)
    reports = [Report(**report) for report in snakemake.params.reports]
    chosen, raters = read_json(snakemake.input.chosen), snakemake.params.raters
    write_index(job.outputs["page"], job.results, reports, chosen, raters, snakemake.params.coders)
