rule describe_topics:
    input:
        **CORPUS.files("documents words"),
        **COUNTED,
        **FITTED,
        **VOCABULARY.files("vocabulary"),
        keywords=lambda wildcards: GRID.keyword_files(wildcards.vocabulary, wildcards.model),
        ticket=ticket("describe_topics"),
    output:
        **TOPICS.files("terms prevalence documents correlations"),
        **TOPICS.files("wording language_terms word_mass phrases"),
        **TOPICS.files("keywords suggestions versions"),
        **TOPICS.files("shares effects contrasts coefficients trends observed"),
    log:
        f"{LOGS}/describe_topics/{FIT}.log",
    conda:
        ENVIRONMENT
    threads: BUDGET.fit_threads
    resources:
        **needs("describe_topics"),
    params:
        reading=lambda _: STUDY.reading.model_dump(),
        settings=effect_settings,
        also_reads=GRID.group_files,
        attempt=attempt("describe_topics"),
    script:
        "../scripts/describe_topics.py"


# Runs early, so that a mistake in an effect wastes no fits. It cannot be their `ancient` input:
# Snakemake would overlook every change downstream of them whenever this job has to run.
rule check_effects:
    input:
        **CORPUS.files("documents"),
        ticket=ticket("check_effects"),
    output:
        **CORPUS.files("effects"),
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


rule apply_labels:
    input:
        watched(USER_FILES.labels),
        **CORPUS.files("documents"),
        **COUNTED,
        **FITTED,
        **TOPICS.files("terms"),
        ticket=ticket("apply_labels"),
    output:
        **TOPICS.files("labels_draft theme_effects theme_contrasts theme_trends theme_observed"),
    log:
        f"{LOGS}/apply_labels/{FIT}.log",
    conda:
        ENVIRONMENT
    resources:
        **needs("apply_labels"),
    params:
        labels=lambda _: STUDY.labels,
        settings=effect_settings,
        also_reads=lambda wildcards: [STUDY.labels, *GRID.group_files(wildcards)],
        attempt=attempt("apply_labels"),
    script:
        "../scripts/apply_labels.py"


rule fit_controls:
    input:
        **COUNTED,
        **FITTED,
        embeddings=lambda wildcards: GRID.embedding_files(wildcards.model),
        keywords=lambda wildcards: GRID.keyword_files(wildcards.vocabulary, wildcards.model),
        ticket=ticket("fit_controls"),
    output:
        **TOPICS.files("shuffled_beta sampled_beta cohesion"),
    log:
        f"{LOGS}/fit_controls/{FIT}.log",
    conda:
        ENVIRONMENT
    resources:
        **needs("fit_controls"),
    params:
        also_reads=lambda wildcards: GRID.shard_files(wildcards.model),
        attempt=attempt("fit_controls"),
    script:
        "../scripts/fit_controls.py"


rule check_robustness:
    input:
        **CORPUS.files("documents"),
        **TOPICS.files("shuffled_beta sampled_beta cohesion contrasts trends"),
        **FITTED,
        **MODEL.files("vocabulary preparation"),
        fits=lambda _: GRID.fit_files("fit beta theta vocabulary"),
        counts=expand(list(COUNTED.values()), vocabulary=STUDY.vocabularies),
        ks=GRID.k_files,
        ticket=ticket("check_robustness"),
    output:
        **TOPICS.files("robustness verdicts specifications trend_specifications"),
    log:
        f"{LOGS}/check_robustness/{FIT}.log",
    conda:
        ENVIRONMENT
    threads: BUDGET.fit_threads
    resources:
        **needs("check_robustness"),
    params:
        settings=effect_settings,
        also_reads=lambda _: GRID.further_files(),
        attempt=attempt("check_robustness"),
    script:
        "../scripts/check_robustness.py"


rule infer_new_documents:
    input:
        **FITTED,
        **MODEL.files("vocabulary preparation"),
        texts=lambda wildcards: watched(USER_FILES.for_new(wildcards.name)),
        ticket=ticket("infer_new_documents"),
    output:
        **RESULTS.new_documents.files("theta dropped"),
    log:
        f"{LOGS}/infer_new_documents/{FIT}/{{name}}.log",
    conda:
        ENVIRONMENT
    threads: lambda wildcards: BUDGET.inference_threads(wildcards.name)
    resources:
        **needs("infer_new_documents"),
    params:
        settings=lambda wildcards: STUDY.new_documents[wildcards.name].model_dump(),
        vectors=lambda wildcards: STUDY.embeddings.new.get(wildcards.name),
        also_reads=lambda wildcards: USER_FILES.for_new(wildcards.name)
        + GRID.group_files(wildcards),
        attempt=attempt("infer_new_documents"),
    script:
        "../scripts/infer_new_documents.py"
