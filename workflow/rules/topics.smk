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
