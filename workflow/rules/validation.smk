# Also stores the key in `validation.folder`. It is no output, because Snakemake deletes those.
rule write_form:
    input:
        **CORPUS.files("documents"),
        **VOCABULARY.files("rows all_rows columns"),
        **FITTED,
        ticket=ticket("write_form"),
    output:
        **RESULTS.forms.files(),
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
        also_reads=GRID.group_files,
        attempt=attempt("write_form"),
    script:
        "../scripts/write_form.py"


# Needs no model, but says whether the answers are of the present one if there is one.
rule score_answers:
    input:
        watched(RATED.answers + USER_FILES.labels),
        fits=validated_fits,
        ticket=ticket("score_answers"),
    output:
        **RESULTS.validation.files(),
    log:
        f"{LOGS}/score_answers.log",
    conda:
        ENVIRONMENT
    resources:
        **needs("score_answers"),
    params:
        settings=validation_settings("folder"),
        files=lambda _: RATED.answers,
        also_reads=lambda _: RATED.answers + RATED.keys + validated_groups() + [STUDY.labels],
        labels=lambda _: STUDY.labels,
        attempt=attempt("score_answers"),
    script:
        "../scripts/score_answers.py"
