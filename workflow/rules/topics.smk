rule describe_topics:
    input:
        **tables(CORPUS, "documents words"),
        **tables(VOCABULARY, "counts rows columns"),
        **FITTED,
        vocabulary=f"{VOCABULARY}/vocabulary.json",
        ticket=ticket("describe_topics"),
    output:
        **tables(TOPICS, "terms prevalence documents correlations"),
        **tables(TOPICS, "group_terms word_mass phrases"),
    log:
        f"{LOGS}/describe_topics/{FIT}.log",
    conda:
        ENVIRONMENT
    resources:
        **needs("describe_topics"),
    params:
        settings=lambda _: STUDY.reading.model_dump(),
        author=STUDY.corpus.author,
        attempt=attempt("describe_topics"),
    script:
        "../scripts/describe_topics.py"


# Runs early, so that a mistake in an effect wastes no fits. It cannot be their `ancient` input:
# Snakemake would overlook every change downstream of them whenever this job has to run.
rule check_effects:
    input:
        **tables(CORPUS, "documents"),
        ticket=ticket("check_effects"),
    output:
        effects=f"{CORPUS}/effects.json",
    log:
        f"{LOGS}/check_effects.log",
    priority: 1
    conda:
        ENVIRONMENT
    resources:
        **needs("check_effects"),
    params:
        settings=effect_settings,
        by=STUDY.reading.by,
        attempt=attempt("check_effects"),
    script:
        "../scripts/check_effects.py"


rule estimate_effects:
    input:
        **tables(CORPUS, "documents"),
        **tables(VOCABULARY, "counts rows columns"),
        **FITTED,
        ticket=ticket("estimate_effects"),
    output:
        **tables(TOPICS, "effects contrasts coefficients"),
    log:
        f"{LOGS}/estimate_effects/{FIT}.log",
    conda:
        ENVIRONMENT
    threads: FIT_THREADS
    resources:
        **needs("estimate_effects"),
    params:
        settings=effect_settings,
        attempt=attempt("estimate_effects"),
    script:
        "../scripts/estimate_effects.py"


rule fit_shuffled:
    input:
        **tables(VOCABULARY, "counts rows columns"),
        **FITTED,
        ticket=ticket("fit_shuffled"),
    output:
        **tables(TOPICS, "shuffled_beta cohesion"),
    log:
        f"{LOGS}/fit_shuffled/{FIT}.log",
    conda:
        ENVIRONMENT
    resources:
        **needs("fit_shuffled"),
    params:
        attempt=attempt("fit_shuffled"),
    script:
        "../scripts/fit_shuffled.py"


rule check_robustness:
    input:
        **tables(CORPUS, "documents"),
        **tables(TOPICS, "shuffled_beta cohesion contrasts"),
        **FITTED,
        **PREPARED,
        fits=lambda _: fits(STUDY.vocabularies),
        tables=lambda _: fits(STUDY.vocabularies, "beta.parquet theta.parquet vocabulary.json"),
        counts=expand(
            list(tables(VOCABULARY, "counts rows columns").values()), vocabulary=STUDY.vocabularies
        ),
        ks=GRID_FILES,
        ticket=ticket("check_robustness"),
    output:
        **tables(TOPICS, "robustness verdicts specifications"),
    log:
        f"{LOGS}/check_robustness/{FIT}.log",
    conda:
        ENVIRONMENT
    threads: FIT_THREADS
    resources:
        **needs("check_robustness"),
    params:
        settings=effect_settings,
        also_reads=lambda _: further_fits(STUDY.vocabularies),
        attempt=attempt("check_robustness"),
    script:
        "../scripts/check_robustness.py"


rule infer_new_documents:
    input:
        **FITTED,
        **PREPARED,
        texts=lambda wildcards: watched(NEW_FILES[wildcards.name]),
        ticket=ticket("infer_new_documents"),
    output:
        **tables(f"{TOPICS}/new/{{name}}", "theta dropped"),
        csv=f"{TOPICS}/new/{{name}}/theta.csv",
    log:
        f"{LOGS}/infer_new_documents/{FIT}/{{name}}.log",
    conda:
        ENVIRONMENT
    threads: new_threads
    resources:
        **needs("infer_new_documents"),
    params:
        settings=lambda wildcards: STUDY.new_documents[wildcards.name].model_dump(),
        also_reads=lambda wildcards: NEW_FILES[wildcards.name],
        attempt=attempt("infer_new_documents"),
    script:
        "../scripts/infer_new_documents.py"
