from pathlib import Path

from topicgrid.corpus.ledger import Ledger
from topicgrid.corpus.readers.settings import CorpusSettings
from topicgrid.corpus.reading import read_texts
from topicgrid.exports.spreadsheets import write_csv
from topicgrid.pipeline.job import start_job
from topicgrid.progress import log
from topicgrid.study.new_documents import apply_model

with start_job(snakemake, f"new_documents.{snakemake.wildcards.name}") as outputs:
    ledger = Ledger()
    texts = read_texts(CorpusSettings.check(snakemake.params.settings), ledger, snakemake.threads)
    documents, dropped = apply_model(
        Path(snakemake.input.fit).parent, texts, snakemake.threads, ledger
    )
    documents.to_parquet(outputs["theta"])
    write_csv(documents, outputs["csv"])
    dropped.to_parquet(outputs["dropped"])
    unknown = documents["share_unknown"].mean()
    log.info(
        f"{len(documents):,} documents, {len(dropped):,} dropped; {unknown:.0%} of words unknown"
    )
