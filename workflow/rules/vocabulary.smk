rule build_vocabulary:
    input:
        **tables(CORPUS, "documents words"),
        lists=lambda wildcards: watched(STUDY.vocabularies[wildcards.vocabulary].files),
        ticket=ticket("build_vocabulary"),
    output:
        **tables(VOCABULARY, "counts unfiltered rows columns tokens dropped collocations"),
        **tables(VOCABULARY, "diagnostics diagnostics_by_ngram removed_words tf_idf_curve"),
        vocabulary=f"{VOCABULARY}/vocabulary.json",
        phrases=f"{VOCABULARY}/phrases.txt",
    log:
        f"{LOGS}/build_vocabulary/{{vocabulary}}.log",
    conda:
        ENVIRONMENT
    resources:
        **needs("build_vocabulary"),
    params:
        settings=lambda wildcards: STUDY.vocabularies[wildcards.vocabulary].model_dump(),
        also_reads=lambda wildcards: STUDY.vocabularies[wildcards.vocabulary].files,
        attempt=attempt("build_vocabulary"),
    script:
        "../scripts/build_vocabulary.py"
