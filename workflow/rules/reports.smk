rule report_corpus:
    input:
        rules.build_documents.output,
        rules.read_texts.output.texts,
        ticket=ticket("report_corpus"),
    output:
        **report_files("corpus"),
    log:
        f"{LOGS}/report_corpus.log",
    priority: SIDE_REPORTS
    conda:
        ENVIRONMENT
    resources:
        **needs("report_corpus"),
    params:
        **notebook("corpus", columns=STUDY.shown_columns),
        attempt=attempt("report_corpus"),
    script:
        "../scripts/render_report.py"


rule report_vocabularies:
    input:
        expand(rules.build_vocabulary.output, vocabulary=STUDY.vocabularies),
        **tables(CORPUS, "documents"),
        ticket=ticket("report_vocabularies"),
    output:
        **report_files("vocabularies"),
    log:
        f"{LOGS}/report_vocabularies.log",
    priority: SIDE_REPORTS
    conda:
        ENVIRONMENT
    resources:
        **needs("report_vocabularies"),
    params:
        **notebook(
            "vocabularies", vocabularies=list(STUDY.vocabularies), columns=STUDY.shown_columns
        ),
        attempt=attempt("report_vocabularies"),
    script:
        "../scripts/render_report.py"


rule report_selection:
    input:
        **rules.choose_models.output,
        fits=lambda _: fits(STUDY.vocabularies),
        ks=GRID_FILES,
        ticket=ticket("report_selection"),
    output:
        **report_files("selection"),
    log:
        f"{LOGS}/report_selection.log",
    priority: SIDE_REPORTS
    conda:
        ENVIRONMENT
    resources:
        **needs("report_selection"),
    params:
        **notebook("selection"),
        attempt=attempt("report_selection"),
    script:
        "../scripts/render_report.py"


rule report_topics:
    input:
        rules.check_effects.output,
        rules.estimate_effects.output,
        rules.check_robustness.output,
        rules.choose_models.output,
        rules.fit_model.output,
        watched(LABEL_FILES),
        *tables(CORPUS, "documents flow").values(),
        *tables(VOCABULARY, "counts rows columns diagnostics").values(),
        **rules.describe_topics.output,
        ticket=ticket("report_topics"),
    output:
        **report_files(f"topics/{FIT}"),
        draft=f"{TOPICS}/labels_draft.yaml",
    log:
        f"{LOGS}/report_topics/{FIT}.log",
    conda:
        ENVIRONMENT
    threads: lambda wildcards: costs.report_threads(int(wildcards.k))
    resources:
        **needs("report_topics"),
    params:
        **notebook(
            "topics",
            labels=STUDY.labels,
            settings=effect_settings(None) | STUDY.model_dump(include={"reading"}),
        ),
        also_reads=lambda _: [STUDY.labels],
        attempt=attempt("report_topics"),
    script:
        "../scripts/report_topics.py"


rule write_index:
    input:
        rules.report_corpus.output.page,
        rules.report_vocabularies.output.page,
        rules.report_selection.output.page,
        rules.check_effects.output,  # Named here, so that it runs before the fits.
        for_chosen(rules.report_topics.output.page),
        files=for_chosen(*wanted_files()),
        validation=validation_targets,
        chosen=rules.choose_models.output.chosen,
        ticket=ticket("write_index"),
    output:
        page=f"{REPORTS}/index.html",
        provenance=f"{RESULTS}/provenance.json",
    log:
        f"{LOGS}/write_index.log",
    conda:
        ENVIRONMENT
    resources:
        **needs("write_index"),
    params:
        settings=lambda _: STUDY.model_dump(),
        attempt=attempt("write_index"),
    script:
        "../scripts/write_index.py"
