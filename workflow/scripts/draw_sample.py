from topicgrid.pipeline.job import start_job

from pathlib import Path

import pandas as pd

from topicgrid.codebooks.categories import as_json
from topicgrid.core.progress import log
from topicgrid.core.storage import write_json
from topicgrid.study.coded_model import coders_codebook
from topicgrid.study.documents import all_texts
from topicgrid.validation.coding.codes import Categories, read_codes
from topicgrid.validation.coding.files import DRAWN, stored_records
from topicgrid.validation.coding.sample import Frame, draw_sample, hash_texts
from topicgrid.validation.coding.settings import FOLDS
from topicgrid.validation.records import store_record

with start_job(snakemake) as job:
    params, documents = snakemake.params, snakemake.input.documents
    settings, hashes = params.settings, hash_texts(all_texts(documents))
    frame = Frame(pd.read_parquet(documents, columns=["document_id"])["document_id"], hashes)
    folder, codebook = (
        Path(settings["folder"]),
        coders_codebook(job.results, settings, params.labels),
    )
    if not codebook:
        log.warning(f"coding: there is nothing to code until topics are named in {params.labels}.")

    earlier = stored_records(folder / DRAWN)
    sample, record = draw_sample(frame, settings["sample"], settings["seed"], earlier)
    categories = Categories(codebook, settings["renamed"])
    # A file that is here already cannot be of a sample that has not been handed out yet.
    codes = read_codes(params.files, folder, frame, earlier, categories, settings["coders"])
    record["categories"] = categories.names
    log.info(f"Keep {store_record(record, folder / DRAWN)}: it is the sample for the coders.")
    folds = pd.DataFrame({"fold": (hashes % FOLDS).astype("int8")})
    job.save({"sample": sample, "codes": codes, "folds": folds})
    write_json(as_json(codebook), job.outputs["categories"])
