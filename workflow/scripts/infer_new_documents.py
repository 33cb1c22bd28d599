from topicgrid.pipeline.job import start_job

from topicgrid.core.progress import log
from topicgrid.corpus.ledger import Ledger
from topicgrid.corpus.readers.settings import CorpusSettings
from topicgrid.corpus.texts import read_texts
from topicgrid.exports.spreadsheets import write_csv
from topicgrid.study.new_documents import apply_model

with start_job(snakemake, "new_documents.{name}") as job:
    ledger = Ledger()
    texts = read_texts(CorpusSettings.check(snakemake.params.settings), ledger, snakemake.threads)
    documents, dropped = apply_model(job.results.model, texts, snakemake.threads, ledger)
    documents.to_parquet(job.outputs["theta"])
    write_csv(documents, job.outputs["csv"])
    dropped.to_parquet(job.outputs["dropped"])
    unknown = documents["share_unknown"].mean()
    log.info(
        f"{len(documents):,} documents, {len(dropped):,} dropped; {unknown:.0%} of words unknown"
    )
