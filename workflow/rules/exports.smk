rule export_csv:
    input:
        **EXPORTED,
        **tables(CORPUS, "documents"),
        **tables(MODEL, "theta"),
        ticket=ticket("export_csv"),
    output:
        **{name: f"{EXPORTS}/{name}.csv" for name in ["documents", *EXPORTED]},
    log:
        f"{LOGS}/export_csv/{FIT}.log",
    conda:
        ENVIRONMENT
    resources:
        **needs("export_csv"),
    params:
        attempt=attempt("export_csv"),
    script:
        "../scripts/export_csv.py"


rule export_excel:
    input:
        **EXPORTED,
        **tables(CORPUS, "documents"),
        **tables(MODEL, "theta"),
        ticket=ticket("export_excel"),
    output:
        workbook=f"{EXPORTS}/tables.xlsx",
    log:
        f"{LOGS}/export_excel/{FIT}.log",
    conda:
        ENVIRONMENT
    resources:
        **needs("export_excel"),
    params:
        attempt=attempt("export_excel"),
    script:
        "../scripts/export_excel.py"


rule export_counts:
    input:
        **tables(CORPUS, "documents"),
        **tables(VOCABULARY, "counts rows columns"),
        ticket=ticket("export_counts"),
    output:
        [
            f"{RESULTS}/exports/{{vocabulary}}/{name}"
            for name in "corpus.mm corpus.ldac mallet.txt vocabulary.txt metadata.csv".split()
        ],
        counts=f"{RESULTS}/exports/{{vocabulary}}/counts.npz",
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
