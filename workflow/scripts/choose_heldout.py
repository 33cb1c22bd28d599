import pandas as pd

from topicgrid.pipeline.job import start_job
from topicgrid.selection.heldout import choose_heldout

with start_job(snakemake) as job:
    columns = ["document_id", "text_id", "split", "duplicate_of"]
    documents = pd.read_parquet(snakemake.input.documents, columns=columns)
    heldout = documents[choose_heldout(documents, snakemake.params.share, snakemake.params.seed)]
    heldout[["document_id"]].reset_index(names="document").to_parquet(job.outputs["heldout"])
