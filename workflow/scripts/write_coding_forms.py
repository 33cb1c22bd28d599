from topicgrid.pipeline.job import start_job

import pandas as pd

from topicgrid.codebooks.categories import Category
from topicgrid.core.storage import read_json
from topicgrid.reports.coding_form import write_coding_form, write_coding_sheet
from topicgrid.study.documents import read_rows
from topicgrid.validation.coding.sample import dealt_to

with start_job(snakemake) as job:
    inputs, settings = snakemake.input, snakemake.params.settings
    codebook = {name: Category.check(own) for name, own in read_json(inputs.categories).items()}
    sample, codes = pd.read_parquet(inputs.sample), pd.read_parquet(inputs.codes)
    sample = sample.join(read_rows(inputs.documents, sample["document_id"])["text"], "document_id")
    codes = codes[codes["not_offered"].map(len) == 0]
    for number, coder in enumerate(settings["coders"]):
        texts = dealt_to(sample, number, len(settings["coders"]), settings["overlap"])
        sent = codes[codes["coder"] == coder].set_index("key")["category"]
        texts, files = texts.join(sent, "key"), job.drafts.at(coder=coder).coding_forms
        write_coding_form(texts, codebook, coder, settings["folder"], files["form"])
        write_coding_sheet(texts, codebook, files["sheet"])
