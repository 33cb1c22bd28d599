import pandas as pd

from topicgrid.corpus.documents import build_documents
from topicgrid.corpus.ledger import Ledger
from topicgrid.corpus.settings import DocumentSettings, DuplicateSettings
from topicgrid.corpus.words import write_words
from topicgrid.pipeline.job import start_job
from topicgrid.progress import log
from topicgrid.storage import PREPARATION_VERSION, read_json, write_json

with start_job(snakemake) as outputs:
    inputs = snakemake.input
    ledger = Ledger(
        [pd.read_parquet(inputs.dropped)], pd.read_parquet(inputs.flow).to_dict("records")
    )
    documents, words, duplicates, members = build_documents(
        pd.read_parquet(inputs.texts),
        DocumentSettings.check(snakemake.params.settings["documents"]),
        DuplicateSettings.check(snakemake.params.settings["duplicates"]),
        ledger,
    )
    documents.to_parquet(outputs["documents"])
    write_words(words, documents["document_id"], outputs["words"])
    duplicates.to_parquet(outputs["duplicates"])
    members.to_parquet(outputs["members"])
    ledger.dropped.to_parquet(outputs["dropped"])
    ledger.flow.to_parquet(outputs["flow"])
    preparation = read_json(inputs.preparation) | snakemake.params.settings
    write_json({"format_version": PREPARATION_VERSION, **preparation}, outputs["preparation"])
    log.info(
        f"{len(documents):,} documents, {len(words.ids):,} words, {len(ledger.dropped):,} dropped"
    )
