# Also stores the key in `validation.folder`. It is no output, because Snakemake deletes those.
rule write_form:
    input:
        **tables(CORPUS, "documents"),
        **tables(VOCABULARY, "rows columns"),
        fit=f"{MODEL}/fit.json",
    output:
        f"{VALIDATION}/{FIT}/forms/{{rater}}.html",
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
        code=code("write_form"),
    script:
        "../scripts/write_form.py"


# Needs no model. Keys are no input either: they never change, and the script explains a lost one.
rule score_answers:
    input:
        # Snakemake would take braces for wildcards. `files` covers those names too.
        [path for path in ANSWER_FILES if "{" not in path],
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
        files=lambda _: digests(ANSWER_FILES),
        code=code("score_answers"),
    script:
        "../scripts/score_answers.py"


rule report_validation:
    input:
        rules.score_answers.output,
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
    script:
        "../scripts/render_report.py"
