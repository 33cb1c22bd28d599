from pathlib import Path

from topicgrid.pipeline.job import start_job
from topicgrid.pipeline.leftovers import remove_leftovers
from topicgrid.pipeline.provenance import study_provenance
from topicgrid.pipeline.receipts import Receipts
from topicgrid.progress import log
from topicgrid.reports.index import write_index
from topicgrid.storage import read_json, write_json

attempt = snakemake.params.attempt
with start_job(snakemake) as outputs:
    receipts = Receipts(attempt.results)
    study = receipts.behind(attempt.job.inputs).values()
    write_json(study_provenance(receipts, study, attempt.claim().run), outputs["provenance"])
    remove_leftovers(receipts, study)
    pages = [Path(path).relative_to(attempt.results) for path in snakemake.input.validation]
    write_index(outputs["page"].parent, read_json(snakemake.input.chosen), pages)
log.info(f"Open {snakemake.output.page} in a browser.")
