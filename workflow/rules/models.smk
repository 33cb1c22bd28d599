checkpoint scale_grid:
    input:
        **tables(CORPUS, "documents"),
        ticket=ticket("scale_grid"),
    output:
        ks=DEFAULT_KS,
    log:
        f"{LOGS}/scale_grid.log",
    conda:
        ENVIRONMENT
    resources:
        **needs("scale_grid"),
    params:
        attempt=attempt("scale_grid"),
    script:
        "../scripts/scale_grid.py"


rule choose_heldout:
    input:
        **tables(CORPUS, "documents"),
        ticket=ticket("choose_heldout"),
    output:
        heldout=f"{CORPUS}/heldout.parquet",
    log:
        f"{LOGS}/choose_heldout.log",
    conda:
        ENVIRONMENT
    resources:
        **needs("choose_heldout"),
    params:
        share=STUDY.selection.heldout_share,
        seed=STUDY.selection.seed,
        attempt=attempt("choose_heldout"),
    script:
        "../scripts/choose_heldout.py"


rule build_design:
    input:
        **tables(CORPUS, "documents"),
        **tables(VOCABULARY, "rows"),
        ticket=ticket("build_design"),
    output:
        matrix=f"{GRID}/design.parquet",
        state=f"{GRID}/design.json",
    log:
        f"{LOGS}/build_design/{{vocabulary}}/{{model}}.log",
    conda:
        ENVIRONMENT
    resources:
        **needs("build_design"),
    params:
        formula=lambda wildcards: STUDY.models[wildcards.model].prevalence,
        attempt=attempt("build_design"),
    script:
        "../scripts/build_design.py"


# The same for every K, so that a new K finds them ready.
rule find_anchors:
    input:
        **tables(VOCABULARY, "counts rows columns"),
        **tables(CORPUS, "heldout"),
        ticket=ticket("find_anchors"),
    output:
        **tables(GRID, "anchors heldout_anchors"),
    log:
        f"{LOGS}/find_anchors/{{vocabulary}}/{{model}}.log",
    conda:
        ENVIRONMENT
    threads: FIT_THREADS
    resources:
        **needs("find_anchors"),
    params:
        match_r=lambda wildcards: STUDY.models[wildcards.model].match_r,
        attempt=attempt("find_anchors"),
    script:
        "../scripts/find_anchors.py"


# Also writes starts/ and heldout/. As `directory()` outputs, they would be removed with all in them.
rule fit_model:
    input:
        **tables(VOCABULARY, "counts rows columns"),
        **tables(CORPUS, "heldout"),
        vocabulary=f"{VOCABULARY}/vocabulary.json",
        preparation=f"{CORPUS}/preparation.json",
        design=shared_file("design.parquet", WITH_DESIGN),
        design_state=shared_file("design.json", WITH_DESIGN),
        anchors=shared_file("anchors.parquet", WITH_ANCHORS),
        heldout_anchors=shared_file("heldout_anchors.parquet", WITH_ANCHORS),
        ticket=ticket("fit_model"),
    output:
        **tables(MODEL, "beta theta"),
        fit=f"{MODEL}/fit.json",
        vocabulary=f"{MODEL}/vocabulary.json",
        preparation=f"{MODEL}/preparation.json",
    log:
        f"{LOGS}/fit_model/{FIT}.log",
    conda:
        ENVIRONMENT
    threads: FIT_THREADS
    resources:
        **needs("fit_model"),
    params:
        settings=lambda wildcards: STUDY.models[wildcards.model].model_dump(exclude={"k"}),
        attempt=attempt("fit_model"),
    script:
        "../scripts/fit_model.py"
