from topicgrid.pipeline.job import start_job

import pandas as pd
import pyarrow as pa

from topicgrid.core.columnar import write_matrix
from topicgrid.core.progress import log
from topicgrid.corpus.words import read_words
from topicgrid.vocabulary.build import build_vocabulary
from topicgrid.vocabulary.diagnostics import harmful_steps
from topicgrid.vocabulary.phrase_lists import format_phrase_file
from topicgrid.vocabulary.settings import VocabularySettings

with start_job(snakemake, "vocabularies.{vocabulary}") as job:
    needed = ["document_id", "duplicate_of", "split", "language"]
    built = build_vocabulary(
        pd.read_parquet(snakemake.input.documents, columns=needed),
        read_words(snakemake.input.words),
        VocabularySettings.check(snakemake.params.settings),
    )
    labels = built.counts.to_frame(built.document_ids).drop(columns="count")
    write_matrix(
        built.counts.matrix, job.outputs["counts"], {c: pa.array(labels[c]) for c in labels}
    )
    write_matrix(built.unfiltered, job.outputs["unfiltered"])
    built.vocabulary.save(job.outputs["vocabulary"])
    job.outputs["phrases"].write_text(
        format_phrase_file(built.vocabulary.phrases), encoding="utf-8"
    )
    columns = built.counts.tokens.assign(
        count=built.counts.matrix[: built.n_training].sum(axis=0).A1
    )
    tables = {
        "rows": built.rows,
        "all_rows": built.all_rows,
        "columns": columns,
        "dropped": built.dropped,
    }
    for name, table in (built.tables | tables).items():
        table.to_parquet(job.outputs[name], index=False)
    for warning in harmful_steps(built.tables["diagnostics"]):
        log.warning(warning)
