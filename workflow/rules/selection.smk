rule score_models:
    input:
        **tables(VOCABULARY, "counts unfiltered rows columns"),
        **tables(CORPUS, "heldout"),
        fits=lambda wildcards: fits([wildcards.vocabulary]),
        tables=lambda wildcards: fits([wildcards.vocabulary], "beta.parquet theta.parquet"),
        ks=GRID_FILES,
        ticket=ticket("score_models"),
    output:
        **tables(f"{SELECTION}/by_vocabulary/{{vocabulary}}", "models topics flows"),
    log:
        f"{LOGS}/score_models/{{vocabulary}}.log",
    conda:
        ENVIRONMENT
    resources:
        **needs("score_models"),
    params:
        settings=STUDY.selection.model_dump(),
        also_reads=lambda wildcards: further_fits([wildcards.vocabulary]),
        attempt=attempt("score_models"),
    script:
        "../scripts/score_models.py"


checkpoint choose_models:
    input:
        models=expand(rules.score_models.output.models, vocabulary=STUDY.vocabularies),
        topics=expand(rules.score_models.output.topics, vocabulary=STUDY.vocabularies),
        flows=expand(rules.score_models.output.flows, vocabulary=STUDY.vocabularies),
        ks=GRID_FILES,
        ticket=ticket("choose_models"),
    output:
        **tables(SELECTION, "models topics flows"),
        chosen=f"{SELECTION}/chosen.json",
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
