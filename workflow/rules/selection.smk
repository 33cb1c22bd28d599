rule score_models:
    input:
        **tables(VOCABULARY, "counts unfiltered rows"),
        **tables(CORPUS, "heldout"),
        fits=lambda wildcards: fits([wildcards.vocabulary]),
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
        # Snakemake does not notice a new order of inputs.
        order=list(STUDY.models),
        code=code("score_models"),
    script:
        "../scripts/score_models.py"


checkpoint choose_models:
    input:
        models=expand(rules.score_models.output.models, vocabulary=STUDY.vocabularies),
        topics=expand(rules.score_models.output.topics, vocabulary=STUDY.vocabularies),
        flows=expand(rules.score_models.output.flows, vocabulary=STUDY.vocabularies),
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
        order=list(STUDY.vocabularies),
        code=code("choose_models"),
    script:
        "../scripts/choose_models.py"
