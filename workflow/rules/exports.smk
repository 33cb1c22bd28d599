rule export_csv:
    input:
        **EXPORTED,
        **tables(CORPUS, "documents"),
        **tables(MODEL, "theta"),
    output:
        **{name: f"{EXPORTS}/{name}.csv" for name in ["documents", *EXPORTED]},
    log:
        f"{LOGS}/export_csv/{FIT}.log",
    conda:
        ENVIRONMENT
    resources:
        **needs("export_csv"),
    params:
        code=code("export_csv"),
    script:
        "../scripts/export_csv.py"


rule export_excel:
    input:
        **rules.export_csv.input,
    output:
        f"{EXPORTS}/tables.xlsx",
    log:
        f"{LOGS}/export_excel/{FIT}.log",
    conda:
        ENVIRONMENT
    resources:
        **needs("export_excel"),
    params:
        code=code("export_excel"),
    script:
        "../scripts/export_excel.py"


rule export_counts:
    input:
        **tables(CORPUS, "documents"),
        **tables(VOCABULARY, "counts rows columns"),
    output:
        [
            f"{RESULTS}/exports/{{vocabulary}}/{name}"
            for name in "counts.npz corpus.mm corpus.ldac mallet.txt vocabulary.txt metadata.csv".split()
        ],
    log:
        f"{LOGS}/export_counts/{{vocabulary}}.log",
    conda:
        ENVIRONMENT
    resources:
        **needs("export_counts"),
    params:
        code=code("export_counts"),
    script:
        "../scripts/export_counts.py"
