# Also stores the key in `validation.folder`. It is no output, because Snakemake deletes those.
rule write_form:
    input:
        **tables(CORPUS, "documents"),
        **tables(VOCABULARY, "rows columns"),
        **FITTED,
        ticket=ticket("write_form"),
    output:
        form=f"{VALIDATION}/{FIT}/forms/{{rater}}.html",
    log:
        f"{LOGS}/write_form/{FIT}/{{rater}}.log",
    wildcard_constraints:
        rater="[^/]+",
    conda:
        ENVIRONMENT
    resources:
        **needs("write_form"),
    params:
        settings=validation_settings("items", "seed", "folder"),
        attempt=attempt("write_form"),
    script:
        "../scripts/write_form.py"


# Needs no model, but says whether the answers are of the present one if there is one.
rule score_answers:
    input:
        watched(ANSWER_FILES),
        fits=lambda _: validated_fits("fit.json"),
        tables=lambda _: validated_fits("beta.parquet theta.parquet"),
        ticket=ticket("score_answers"),
    output:
        **tables(VALIDATION, "answers scores topics raters"),
    log:
        f"{LOGS}/score_answers.log",
    conda:
        ENVIRONMENT
    resources:
        **needs("score_answers"),
    params:
        settings=validation_settings("folder"),
        files=lambda _: ANSWER_FILES,
        also_reads=lambda _: ANSWER_FILES + KEY_FILES,
        attempt=attempt("score_answers"),
    script:
        "../scripts/score_answers.py"


rule report_validation:
    input:
        rules.score_answers.output,
        ticket=ticket("report_validation"),
    output:
        **report_files("validation"),
    log:
        f"{LOGS}/report_validation.log",
    conda:
        ENVIRONMENT
    resources:
        **needs("report_validation"),
    params:
        **notebook("validation"),
        attempt=attempt("report_validation"),
    script:
        "../scripts/render_report.py"
