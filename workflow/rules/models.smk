rule build_design:
    input:
        **CORPUS.files("documents"),
        **VOCABULARY.files("rows"),
        ticket=ticket("build_design"),
    output:
        **RESULTS.grid.files("matrix state"),
    log:
        f"{LOGS}/build_design/{{vocabulary}}/{{model}}/{{covariates}}.log",
    wildcard_constraints:
        covariates="design|groups",
    conda:
        ENVIRONMENT
    resources:
        **needs("build_design"),
    params:
        formula=lambda wildcards: STUDY.models[wildcards.model]
        .needs()
        .formulas[wildcards.covariates],
        attempt=attempt("build_design"),
    script:
        "../scripts/build_design.py"


# The same for every K, so that a new K finds them ready.
rule find_anchors:
    input:
        **COUNTED,
        **CORPUS.files("heldout"),
        ticket=ticket("find_anchors"),
    output:
        **RESULTS.grid.files("anchors heldout_anchors"),
    log:
        f"{LOGS}/find_anchors/{{vocabulary}}/{{model}}.log",
    conda:
        ENVIRONMENT
    threads: BUDGET.fit_threads
    resources:
        **needs("find_anchors"),
    params:
        settings=model_settings,
        attempt=attempt("find_anchors"),
    script:
        "../scripts/find_anchors.py"


rule find_keywords:
    input:
        lambda wildcards: watched([GRID.codebook(wildcards.model)]),
        **CORPUS.files("documents words"),
        **VOCABULARY.files("vocabulary"),
        encoder=lambda wildcards: GRID.encoder_files(wildcards.model),
        ticket=ticket("find_keywords"),
    output:
        **RESULTS.grid.files("keywords codebook"),
    log:
        f"{LOGS}/find_keywords/{{vocabulary}}/{{model}}.log",
    conda:
        ENVIRONMENT
    resources:
        **needs("find_keywords"),
    params:
        codebook=lambda wildcards: GRID.codebook(wildcards.model),
        also_reads=lambda wildcards: [GRID.codebook(wildcards.model)],
        attempt=attempt("find_keywords"),
    script:
        "../scripts/find_keywords.py"


# Also writes starts/ and heldout/. As `directory()` outputs, they would be removed with all in them.
rule fit_model:
    input:
        **COUNTED,
        **CORPUS.files("heldout"),
        **VOCABULARY.files("vocabulary"),
        **CORPUS.files("preparation"),
        shared=lambda wildcards: GRID.shared_files(wildcards.vocabulary, wildcards.model),
        ticket=ticket("fit_model"),
    output:
        **MODEL.files(),
    log:
        f"{LOGS}/fit_model/{FIT}.log",
    conda:
        ENVIRONMENT
    threads: BUDGET.fit_threads
    resources:
        **needs("fit_model"),
    params:
        settings=model_settings,
        also_reads=lambda wildcards: GRID.shard_files(wildcards.model),
        attempt=attempt("fit_model"),
    script:
        "../scripts/fit_model.py"
