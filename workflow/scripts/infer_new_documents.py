from topicgrid.pipeline.job import start_job

from topicgrid.core.progress import log
from topicgrid.core.storage import read_json
from topicgrid.corpus.ledger import Ledger
from topicgrid.corpus.readers.settings import CorpusSettings
from topicgrid.corpus.texts import read_texts
from topicgrid.embeddings.settings import ENGLISH
from topicgrid.study.new_documents import apply_model

with start_job(snakemake, "new_documents.{name}") as job:
    ledger, settings = Ledger(), CorpusSettings.check(snakemake.params.settings)
    texts = read_texts(settings, ledger, snakemake.threads)
    documents, dropped = apply_model(
        job.results.model, texts, snakemake.threads, ledger, snakemake.params.vectors, settings.id
    )
    documents.to_parquet(job.outputs["theta"])
    dropped.to_parquet(job.outputs["dropped"])
    encoder = read_json(snakemake.input.fit)["extra"].get("encoder", {})
    if encoder.get("name") == ENGLISH and (n := (documents["language"] != "en").sum()):
        log.warning(f"{n:,} documents seem not to be English, which is all that the encoder reads.")
    unknown = documents["share_unknown"].mean()
    log.info(
        f"{len(documents):,} documents, {len(dropped):,} dropped; {unknown:.0%} of words unknown"
    )
