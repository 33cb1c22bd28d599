rule gather_texts:
    input:
        watched(USER_FILES.vectors),
        **CORPUS.files("documents totals"),
        ticket=ticket("gather_texts"),
    output:
        **EMBEDDINGS.files("texts rows encoder"),
    log:
        f"{LOGS}/gather_texts.log",
    conda:
        ENVIRONMENT
    resources:
        **needs("gather_texts"),
    params:
        settings=lambda _: STUDY.embeddings.model_dump(exclude={"new"}),
        shards=lambda _: GRID.n_shards(),
        also_reads=lambda _: USER_FILES.vectors,
        attempt=attempt("gather_texts"),
    script:
        "../scripts/gather_texts.py"


# Also writes the vectors. As an output, they would be removed before the job could reuse them.
rule encode_shard:
    input:
        watched(USER_FILES.vectors),
        **EMBEDDINGS.files("texts encoder"),
        ticket=ticket("encode_shard"),
    output:
        **EMBEDDINGS.files("shard"),
    log:
        f"{LOGS}/encode_shard/{{shard}}.log",
    wildcard_constraints:
        shard=r"[1-9]\d*",
    conda:
        ENVIRONMENT
    threads: ENCODING_THREADS
    resources:
        **needs("encode_shard"),
    params:
        id_names=lambda _: STUDY.corpus.id if STUDY.embeddings.file else [],
        also_reads=lambda _: USER_FILES.vectors,
        attempt=attempt("encode_shard"),
    script:
        "../scripts/encode_shard.py"
