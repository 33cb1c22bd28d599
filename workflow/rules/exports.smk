EXPORTED = RESULTS.exported | CORPUS.files("documents") | MODEL.files("theta") | NAMED
# By the values of `exports`, a file that each rule writes.
EXPORTS = {
    "csv": RESULTS.csv["documents"],
    "excel": RESULTS.excel["workbook"],
    "counts": RESULTS.exported_counts["scipy"],
}


rule export_csv:
    input:
        watched(USER_FILES.labels),
        **EXPORTED,
        ticket=ticket("export_csv"),
    output:
        **RESULTS.csv.files(),
    log:
        f"{LOGS}/export_csv/{FIT}.log",
    conda:
        ENVIRONMENT
    resources:
        **needs("export_csv"),
    params:
        **naming(),
        attempt=attempt("export_csv"),
    script:
        "../scripts/export_csv.py"


rule export_excel:
    input:
        watched(USER_FILES.labels),
        **EXPORTED,
        ticket=ticket("export_excel"),
    output:
        **RESULTS.excel.files(),
    log:
        f"{LOGS}/export_excel/{FIT}.log",
    conda:
        ENVIRONMENT
    resources:
        **needs("export_excel"),
    params:
        **naming(),
        attempt=attempt("export_excel"),
    script:
        "../scripts/export_excel.py"


rule export_new_documents:
    input:
        watched(USER_FILES.labels),
        **NAMED,
        **RESULTS.new_documents.files("theta"),
        ticket=ticket("export_new_documents"),
    output:
        **RESULTS.new_documents.files("csv"),
    log:
        f"{LOGS}/export_new_documents/{FIT}/{{name}}.log",
    conda:
        ENVIRONMENT
    resources:
        **needs("export_new_documents"),
    params:
        **naming(),
        attempt=attempt("export_new_documents"),
    script:
        "../scripts/export_new_documents.py"


rule export_counts:
    input:
        **CORPUS.files("documents"),
        **COUNTED,
        ticket=ticket("export_counts"),
    output:
        **RESULTS.exported_counts.files(),
    log:
        f"{LOGS}/export_counts/{{vocabulary}}.log",
    conda:
        ENVIRONMENT
    resources:
        **needs("export_counts"),
    params:
        attempt=attempt("export_counts"),
    script:
        "../scripts/export_counts.py"
