import pandas as pd

from topicgrid.corpus.split import document_roles
from topicgrid.models.settings import default_ks
from topicgrid.pipeline.job import start_job
from topicgrid.storage import write_json

with start_job(snakemake) as outputs:
    documents = pd.read_parquet(snakemake.input.documents, columns=["split", "duplicate_of"])
    write_json(default_ks(int((document_roles(documents) == "train").sum())), outputs["ks"])
