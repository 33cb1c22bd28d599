rule read_texts:
    input:
        watched(CORPUS_FILES),
        ticket=ticket("read_texts"),
    output:
        texts=f"{CORPUS}/texts.parquet",
        dropped=f"{CORPUS}/texts_dropped.parquet",
        flow=f"{CORPUS}/texts_flow.parquet",
        preparation=f"{CORPUS}/texts_preparation.json",
    log:
        f"{LOGS}/read_texts.log",
    conda:
        ENVIRONMENT
    threads: costs.read_threads(SIZE)
    resources:
        **needs("read_texts"),
    params:
        settings=settings("corpus", "cleaning", "languages", "split"),
        also_reads=lambda _: CORPUS_FILES,
        pool_by=lambda _: STUDY.documents.pool_by,
        attempt=attempt("read_texts"),
    script:
        "../scripts/read_texts.py"


rule build_documents:
    input:
        **rules.read_texts.output,
        ticket=ticket("build_documents"),
    output:
        **tables(CORPUS, "documents words duplicates members dropped flow"),
        preparation=f"{CORPUS}/preparation.json",
    log:
        f"{LOGS}/build_documents.log",
    conda:
        ENVIRONMENT
    resources:
        **needs("build_documents"),
    params:
        settings=settings("documents", "duplicates"),
        attempt=attempt("build_documents"),
    script:
        "../scripts/build_documents.py"
