from topicgrid.pipeline.job import start_job

import pyarrow.parquet as pq

from topicgrid.core.storage import write_json
from topicgrid.models.sizes import further_ks
from topicgrid.selection.choice import choose_model
from topicgrid.selection.settings import SelectionSettings
from topicgrid.study.scoring import score_fits

with start_job(snakemake) as job:
    fits = job.results.fits_among(snakemake.input.fits)
    settings, further = SelectionSettings.check(snakemake.params.settings), {}
    for vocabulary, model in snakemake.params.choices:
        own = [fit for fit in fits if [*fit.fit_name.values()][:2] == [vocabulary, model]]
        scores = score_fits(job.results.at(vocabulary=vocabulary), own, settings).models
        n_documents = pq.read_metadata(own[0].model["theta"]).num_rows
        added = further_ks(sorted(scores["k"].tolist()), choose_model(scores)["k"], n_documents)
        further[model] = sorted({*further.get(model, ()), *added})
    write_json(further, job.outputs["further_k"])
