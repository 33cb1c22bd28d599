rule build_vocabulary:
    input:
        **CORPUS.files("documents words"),
        lists=lambda wildcards: watched(STUDY.vocabularies[wildcards.vocabulary].files),
        ticket=ticket("build_vocabulary"),
    output:
        **VOCABULARY.files(),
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
