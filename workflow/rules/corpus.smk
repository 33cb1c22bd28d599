rule read_texts:
    input:
        watched(USER_FILES.corpus),
        ticket=ticket("read_texts"),
    output:
        **CORPUS.files("texts texts_dropped texts_flow texts_preparation decisions"),
    log:
        f"{LOGS}/read_texts.log",
    conda:
        ENVIRONMENT
    threads: read_threads(BUDGET.size)
    resources:
        **needs("read_texts"),
    params:
        settings=settings("corpus", "cleaning", "languages", "split"),
        also_reads=lambda _: USER_FILES.corpus,
        pool_by=lambda _: STUDY.documents.pool_by,
        attempt=attempt("read_texts"),
    script:
        "../scripts/read_texts.py"


# A checkpoint, because the default values of K depend on the number of documents.
checkpoint build_documents:
    input:
        **rules.read_texts.output,
        ticket=ticket("build_documents"),
    output:
        **CORPUS.files("documents words duplicates members dropped flow preparation default_k"),
        **CORPUS.files("heldout totals"),
    log:
        f"{LOGS}/build_documents.log",
    conda:
        ENVIRONMENT
    resources:
        **needs("build_documents"),
    params:
        settings=settings("documents", "duplicates"),
        heldout={"share": STUDY.selection.heldout_share, "seed": STUDY.selection.seed},
        attempt=attempt("build_documents"),
    script:
        "../scripts/build_documents.py"
