# The table of reports. Each row has a notebook of its name.

from topicgrid.reports.catalogue import BACKGROUND, VALIDATION

add_report(
    "topics",
    "",
    "the topics of one chosen model, their effects and their robustness, with a methods paragraph.",
    reads=[
        *watched(USER_FILES.labels),
        *CORPUS.files("documents flow effects totals").values(),
        VOCABULARY["diagnostics"],
        *MODEL.files("fit vocabulary preparation").values(),
        *SELECTION.files("models chosen").values(),
        *(path for name, path in TOPICS.files().items() if name != "labels_draft"),
        corrections_of,
    ],
    per_model=True,
    parameters={
        "labels": STUDY.labels,
        "settings": STUDY.model_dump(include={"reading", "exports"})
        | {"checked": bool(CODED) and CODERS.model},
    },
    also_reads=[STUDY.labels],
    threads=lambda wildcards: report_threads(int(wildcards.k)),
)
if CODED:
    add_report(
        "coding",
        "The categories, as people would have coded them",
        "shares and effects that the coded sample has corrected, and how well the model did.",
        reads=[*CORRECTED.values(), *CORPUS.files("effects").values(), CODING["codes"]],
    )
add_report(
    "corpus",
    "The corpus",
    "what was read and left out, lengths, languages and duplicates.",
    reads=[*rules.build_documents.output, *CORPUS.files("texts decisions").values()],
    section=BACKGROUND,
    parameters={"columns": STUDY.shown_columns, "show_texts": STUDY.reading.show_texts},
)
add_report(
    "vocabularies",
    "Vocabularies",
    "what each step of preprocessing removed, and the phrases.",
    reads=[
        *expand(list(VOCABULARY.files().values()), vocabulary=STUDY.vocabularies),
        CORPUS["documents"],
    ],
    section=BACKGROUND,
    parameters={"vocabularies": list(STUDY.vocabularies), "columns": STUDY.shown_columns},
)
add_report(
    "selection",
    "Choosing a model",
    "every fit's scores, and why this model was chosen.",
    reads=[
        *SELECTION.files("models topics flows chosen").values(),
        lambda _: GRID.fit_files("fit"),
        *GRID.k_files,
    ],
    section=BACKGROUND,
)
add_report(
    "validation",
    "The raters' results",
    "how well raters recognised the topics, against chance.",
    reads=[*RESULTS.validation.files().values()],
    section=VALIDATION,
    is_wanted=bool(RATED.answers),
    parameters={"expected": STUDY.validation.raters},
)


rule write_explorer:
    input:
        watched(USER_FILES.labels),
        *CORPUS.files("documents effects").values(),
        *(COUNTED | FITTED | NAMED).values(),
        *TOPICS.files("documents effects contrasts trends observed").values(),
        *TOPICS.files("robustness specifications trend_specifications").values(),
        *SELECTION.files("topics chosen").values(),
        ticket=ticket("write_explorer"),
    output:
        **RESULTS.explorer.files(),
    log:
        f"{LOGS}/write_explorer/{FIT}.log",
    conda:
        ENVIRONMENT
    resources:
        **needs("write_explorer"),
    params:
        **naming(),
        columns=lambda _: STUDY.shown_columns,
        attempt=attempt("write_explorer"),
    script:
        "../scripts/write_explorer.py"


rule write_index:
    input:
        CORPUS["effects"],  # Named here, so that its job runs before the fits.
        report_pages,
        wanted_files,
        CODING_FORMS,
        chosen=SELECTION["chosen"],
        ticket=ticket("write_index"),
    output:
        **RESULTS.top.files(),
        page=REPORTS["index"],
    log:
        f"{LOGS}/write_index.log",
    conda:
        ENVIRONMENT
    resources:
        **needs("write_index"),
    params:
        settings=lambda _: STUDY.model_dump(),
        reports=lambda _: [row.listing for row in WANTED_REPORTS],
        raters=lambda _: STUDY.validation.raters,
        coders=lambda _: CODERS.coders,
        attempt=attempt("write_index"),
    script:
        "../scripts/write_index.py"
