from topicgrid.pipeline.job import start_job

from topicgrid.core.progress import log, progress
from topicgrid.core.storage import read_json, write_json
from topicgrid.embeddings.encoders import load_encoder
from topicgrid.embeddings.encoding import encode_texts
from topicgrid.embeddings.shards import encode_new, read_earlier, read_shard, text_keys
from topicgrid.embeddings.sources import Source
from topicgrid.embeddings.vectors import Passages, write_passages
from topicgrid.study.results import Results

# The job removes its earlier files as it starts.
results = Results(snakemake.params.attempt.results, **snakemake.wildcards)
earlier = read_earlier(results.embeddings["vectors"])

with start_job(snakemake, "embeddings, shard {shard}") as job:
    source, keys = Source.of(read_json(snakemake.input.encoder)), None
    first, table = read_shard(snakemake.input.texts, int(snakemake.wildcards.shard))

    def encode(texts: list[str]) -> Passages:
        log.info(f"encoding {len(texts):,} of its {len(table):,} texts with {source.name}")
        encoder = load_encoder(source, snakemake.threads)
        return encode_texts(texts, encoder, progress("%d of %d passages"))

    if source.kind == "file":
        from topicgrid.embeddings.own_vectors import read_own_vectors

        passages = read_own_vectors(source.name, table.to_pandas(), snakemake.params.id_names)
    else:
        texts = table["text"].to_pylist()
        keys = text_keys(texts, f"{source} {snakemake.params.attempt.job.recipe}")
        passages = encode_new(texts, keys, earlier, encode)
        keys = keys[passages.texts]
    write_passages(
        passages._replace(texts=passages.texts + first), job.drafts.embeddings["vectors"], keys
    )
    write_json({"n_texts": len(table), "n_passages": len(passages.texts)}, job.outputs["shard"])
