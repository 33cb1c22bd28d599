checkpoint scale_grid:
    input:
        **tables(CORPUS, "documents"),
    output:
        f"{CORPUS}/default_k.json",
    log:
        f"{LOGS}/scale_grid.log",
    conda:
        ENVIRONMENT
    resources:
        **needs("scale_grid"),
    params:
        code=code("scale_grid"),
    script:
        "../scripts/scale_grid.py"


rule choose_heldout:
    input:
        **tables(CORPUS, "documents"),
    output:
        f"{CORPUS}/heldout.parquet",
    log:
        f"{LOGS}/choose_heldout.log",
    conda:
        ENVIRONMENT
    resources:
        **needs("choose_heldout"),
    params:
        share=STUDY.selection.heldout_share,
        seed=STUDY.selection.seed,
        code=code("choose_heldout"),
    script:
        "../scripts/choose_heldout.py"


rule build_design:
    input:
        **tables(CORPUS, "documents"),
        **tables(VOCABULARY, "rows"),
    output:
        matrix=f"{RESULTS}/models/{{vocabulary}}/{{model}}/design.parquet",
        state=f"{RESULTS}/models/{{vocabulary}}/{{model}}/design.json",
    log:
        f"{LOGS}/build_design/{{vocabulary}}/{{model}}.log",
    conda:
        ENVIRONMENT
    resources:
        **needs("build_design"),
    params:
        formula=lambda wildcards: STUDY.models[wildcards.model].prevalence,
        code=code("build_design"),
    script:
        "../scripts/build_design.py"


rule fit_model:
    input:
        **tables(VOCABULARY, "counts rows columns"),
        **tables(CORPUS, "heldout"),
        vocabulary=f"{VOCABULARY}/vocabulary.json",
        preparation=f"{CORPUS}/preparation.json",
        design=design_file("design.parquet"),
        design_state=design_file("design.json"),
    output:
        **tables(MODEL, "beta theta"),
        fit=f"{MODEL}/fit.json",
        vocabulary=f"{MODEL}/vocabulary.json",
        preparation=f"{MODEL}/preparation.json",
        starts=directory(f"{MODEL}/starts"),
        heldout=directory(f"{MODEL}/heldout"),
    log:
        f"{LOGS}/fit_model/{FIT}.log",
    conda:
        ENVIRONMENT
    threads: FIT_THREADS
    resources:
        **needs("fit_model"),
    params:
        settings=lambda wildcards: STUDY.models[wildcards.model].model_dump(exclude={"k"}),
        code=lambda wildcards: code("fit_model", family_code(wildcards.model)),
    script:
        "../scripts/fit_model.py"
