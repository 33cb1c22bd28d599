from pathlib import Path

from topicgrid.reports.index import write_index
from topicgrid.storage import read_json, write_json
from topicgrid.study.job import log, start_job
from topicgrid.study.keys import model_key
from topicgrid.study.leftovers import remove_leftovers
from topicgrid.study.provenance import provenance

start_job(snakemake)
folder, settings = Path(snakemake.output[0]).parent, snakemake.params.settings
chosen, pages = read_json(snakemake.input.chosen), [*map(Path, snakemake.input.validation)]
is_validated = any(page.parent == folder / "validation" for page in pages)
remove_leftovers(folder.parent, set(map(model_key, chosen)), settings, is_validated)
write_index(folder, chosen, pages)
write_json(provenance(settings, snakemake.params.files), snakemake.output.provenance)
log.info(f"Open {snakemake.output[0]} in a browser.")
