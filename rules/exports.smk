rule predict_common_nouns:
    """The top properties of common nouns."""
    input:
        inputs_of(plan.common_nouns),
    output:
        parquet=str(folder.export("norms", "{dataset}", "common-nouns.parquet")),
        csv=str(folder.export("norms", "{dataset}", "common-nouns.csv")),
    params:
        **job(plan.common_nouns),
    log:
        log_file("predict_common_nouns/{dataset}"),
    benchmark:
        benchmark_file("predict_common_nouns/{dataset}")
    threads: 1
    resources:
        **needs(megabytes=6000, minutes=30),
    conda:
        ENVIRONMENT
    shell:
        "printf %s {params.signature:q} | {params.command:q} {log:q}"


rule export_association_vectors:
    """The regression's out and in vectors, in word2vec's text format."""
    input:
        inputs_of(plan.export_vectors),
    output:
        out=str(folder.export("association", "{dataset}", "{embedding}.out.txt")),
        into=str(folder.export("association", "{dataset}", "{embedding}.in.txt")),
    params:
        **job(plan.export_vectors),
    log:
        log_file("export_association_vectors/{dataset}/{embedding}"),
    benchmark:
        benchmark_file("export_association_vectors/{dataset}/{embedding}")
    threads: 1
    resources:
        **needs(megabytes=1000, minutes=10),
    conda:
        ENVIRONMENT
    shell:
        "printf %s {params.signature:q} | {params.command:q} {log:q}"
