from pathlib import Path

from topicgrid.reports.index import write_index
from topicgrid.storage import read_json, write_json
from topicgrid.study.job import log, start_job
from topicgrid.study.provenance import provenance

start_job(snakemake)
pages = [Path(page) for page in snakemake.input.validation]
write_index(Path(snakemake.output[0]).parent, read_json(snakemake.input.chosen), pages)
write_json(
    provenance(snakemake.params.settings, snakemake.params.files), snakemake.output.provenance
)
log.info(f"Open {snakemake.output[0]} in a browser.")
