from topicgrid.pipeline.job import start_job

import pandas as pd

from topicgrid.core.progress import log
from topicgrid.core.storage import PREPARATION_VERSION, read_json, write_json
from topicgrid.corpus.documents import build_documents
from topicgrid.corpus.ledger import Ledger
from topicgrid.corpus.settings import DocumentSettings, DuplicateSettings
from topicgrid.corpus.split import document_roles
from topicgrid.corpus.words import write_words
from topicgrid.models.sizes import default_ks
from topicgrid.selection.heldout import choose_heldout

with start_job(snakemake) as job:
    inputs = snakemake.input
    ledger = Ledger(
        [pd.read_parquet(inputs.texts_dropped)],
        pd.read_parquet(inputs.texts_flow).to_dict("records"),
    )
    documents, words, duplicates, members = build_documents(
        pd.read_parquet(inputs.texts),
        DocumentSettings.check(snakemake.params.settings["documents"]),
        DuplicateSettings.check(snakemake.params.settings["duplicates"]),
        ledger,
    )
    write_words(words, documents["document_id"], job.outputs["words"])
    heldout = documents[choose_heldout(documents, **snakemake.params.heldout)]
    job.save({"heldout": heldout[["document_id"]].reset_index(names="document")})
    job.save({"documents": documents, "duplicates": duplicates, "members": members})
    job.save({"dropped": ledger.dropped, "flow": ledger.flow})
    preparation = read_json(inputs.texts_preparation) | snakemake.params.settings
    write_json({"format_version": PREPARATION_VERSION, **preparation}, job.outputs["preparation"])
    n_fitted = int((document_roles(documents) == "train").sum())
    write_json(default_ks(n_fitted), job.outputs["default_k"])
    write_json({"n_documents": len(documents), "n_words": len(words.ids)}, job.outputs["totals"])
    log.info(
        f"{len(documents):,} documents, {len(words.ids):,} words, {len(ledger.dropped):,} dropped"
    )
