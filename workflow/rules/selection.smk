rule score_models:
    input:
        **VOCABULARY.files("counts unfiltered rows columns"),
        **CORPUS.files("heldout"),
        fits=lambda wildcards: GRID.fit_files("fit beta theta", wildcards.vocabulary),
        ks=GRID.default_k_file,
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
        ks=GRID.default_k_file,
        ticket=ticket("choose_models"),
    output:
        **SELECTION.files(),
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
