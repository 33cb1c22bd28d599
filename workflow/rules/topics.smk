rule describe_topics:
    input:
        **tables(CORPUS, "documents"),
        **tables(VOCABULARY, "counts rows columns"),
        fit=f"{MODEL}/fit.json",
    output:
        **tables(TOPICS, "terms documents"),
    log:
        f"{LOGS}/describe_topics/{FIT}.log",
    conda:
        ENVIRONMENT
    params:
        code=code("describe_topics"),
    script:
        "../scripts/describe_topics.py"


rule infer_new_documents:
    input:
        texts=lambda wildcards: NEW_FILES[wildcards.name],
        fit=f"{MODEL}/fit.json",
    output:
        **tables(f"{TOPICS}/new/{{name}}", "theta dropped"),
        csv=f"{TOPICS}/new/{{name}}/theta.csv",
    log:
        f"{LOGS}/infer_new_documents/{FIT}/{{name}}.log",
    conda:
        ENVIRONMENT
    params:
        settings=lambda wildcards: STUDY.new_documents[wildcards.name].model_dump(),
        code=code("infer_new_documents"),
    script:
        "../scripts/infer_new_documents.py"
