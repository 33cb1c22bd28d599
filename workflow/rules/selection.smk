# Where the choice lies at the edge of the default grid, this adds further values of K.
checkpoint widen_grid:
    input:
        **CORPUS.files("heldout default_k"),
        counts=expand(
            list(VOCABULARY.files("counts unfiltered rows columns").values()),
            vocabulary=STUDY.vocabularies,
        ),
        fits=lambda _: GRID.unwidened.fit_files("fit beta theta"),
        ticket=ticket("widen_grid"),
    output:
        **SELECTION.files("further_k"),
    log:
        f"{LOGS}/widen_grid.log",
    conda:
        ENVIRONMENT
    resources:
        **needs("widen_grid"),
    params:
        settings=STUDY.selection.model_dump(),
        choices=GRID.open_choices,
        also_reads=lambda _: GRID.unwidened.further_files(),
        attempt=attempt("widen_grid"),
    script:
        "../scripts/widen_grid.py"


rule score_models:
    input:
        **VOCABULARY.files("counts unfiltered rows columns"),
        **CORPUS.files("heldout"),
        fits=lambda wildcards: GRID.fit_files("fit beta theta", wildcards.vocabulary),
        ks=GRID.k_files,
        ticket=ticket("score_models"),
    output:
        **RESULTS.scores.files(),
    log:
        f"{LOGS}/score_models/{{vocabulary}}.log",
    conda:
        ENVIRONMENT
    resources:
        **needs("score_models"),
    params:
        settings=STUDY.selection.model_dump(),
        also_reads=lambda wildcards: GRID.further_files(wildcards.vocabulary),
        attempt=attempt("score_models"),
    script:
        "../scripts/score_models.py"


checkpoint choose_models:
    input:
        models=expand(rules.score_models.output.models, vocabulary=STUDY.vocabularies),
        topics=expand(rules.score_models.output.topics, vocabulary=STUDY.vocabularies),
        flows=expand(rules.score_models.output.flows, vocabulary=STUDY.vocabularies),
        ks=GRID.k_files,
        ticket=ticket("choose_models"),
    output:
        **SELECTION.files("models topics flows chosen"),
    log:
        f"{LOGS}/choose_models.log",
    conda:
        ENVIRONMENT
    resources:
        **needs("choose_models"),
    params:
        chosen=[chosen.model_dump() for chosen in STUDY.chosen],
        attempt=attempt("choose_models"),
    script:
        "../scripts/choose_models.py"
