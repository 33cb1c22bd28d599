# Also stores the sample in `coding.folder`. It is no output, because Snakemake deletes those.
rule draw_sample:
    input:
        watched(CODED + ([CODERS.codebook] if CODERS.codebook else USER_FILES.labels)),
        **CORPUS.files("documents"),
        chosen=[] if CODERS.codebook else SELECTION["chosen"],
        ticket=ticket("draw_sample"),
    output:
        **CODING.files("sample codes folds categories"),
    log:
        f"{LOGS}/draw_sample.log",
    priority: 1
    conda:
        ENVIRONMENT
    resources:
        **needs("draw_sample"),
    params:
        settings=coding_settings(
            "sample", "coders", "seed", "folder", "model", "codebook", "renamed"
        ),
        labels=lambda _: STUDY.labels,
        files=lambda _: CODED,
        also_reads=lambda _: [*CODED, CODERS.codebook or STUDY.labels],
        attempt=attempt("draw_sample"),
    script:
        "../scripts/draw_sample.py"


rule write_coding_forms:
    input:
        **CORPUS.files("documents"),
        **CODING.files("sample codes categories"),
        ticket=ticket("write_coding_forms"),
    output:
        **{f"form_{number}": path for number, path in enumerate(CODING_FORMS)},
    log:
        f"{LOGS}/write_coding_forms.log",
    conda:
        ENVIRONMENT
    resources:
        **needs("write_coding_forms"),
    params:
        settings=coding_settings("coders", "overlap", "folder"),
        attempt=attempt("write_coding_forms"),
    script:
        "../scripts/write_coding_forms.py"


rule correct_figures:
    input:
        watched(USER_FILES.labels),
        checked_files(*COUNTED.values(), *FITTED.values(), *TOPICS.files("terms shares").values()),
        **CORPUS.files("documents"),
        **CODING.files("sample codes folds categories"),
        **SELECTION.files("chosen"),
        embeddings=lambda _: GRID.embedding_files(CODERS.model),
        ticket=ticket("correct_figures"),
    output:
        **CORRECTED,
    log:
        f"{LOGS}/correct_figures.log",
    conda:
        ENVIRONMENT
    resources:
        **needs("correct_figures"),
    params:
        settings=effect_settings,
        coding=coding_settings("model", "known", "renamed"),
        labels=lambda _: STUDY.labels,
        also_reads=lambda _: [
            STUDY.labels,
            *GRID.shard_files(CODERS.model),
            *GRID.group_files(GRID.first_chosen(CODERS.model)),
        ],
        attempt=attempt("correct_figures"),
    script:
        "../scripts/correct_figures.py"
