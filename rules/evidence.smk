rule index_source:
    """One source's part of the evidence index."""
    input:
        inputs_of(plan.index),
    output:
        index=str(folder.index("{source}")),
    params:
        **job(plan.index),
    log:
        log_file("index_source/{source}"),
    benchmark:
        benchmark_file("index_source/{source}")
    priority: 50
    threads: 1
    resources:
        **needs(megabytes=3000, minutes=30),
    conda:
        ENVIRONMENT
    shell:
        "printf %s {params.signature:q} | {params.command:q} {log:q}"


rule train_tagger:
    """The recurrent tagger of definition roles."""
    input:
        inputs_of(plan.train_tagger),
    output:
        model=str(folder.tagger),
    params:
        **job(plan.train_tagger),
    log:
        log_file("train_tagger"),
    benchmark:
        benchmark_file("train_tagger")
    threads: 1
    resources:
        **needs(megabytes=2000, minutes=20),
    conda:
        ENVIRONMENT
    shell:
        "printf %s {params.signature:q} | {params.command:q} {log:q}"


rule score_roles:
    """The rules and the tagger against WordNet's hypernyms and the model-labelled glosses."""
    input:
        inputs_of(plan.score_roles),
    output:
        metrics=str(folder.analysis("roles", "metrics")),
    params:
        **job(plan.score_roles),
    log:
        log_file("score_roles"),
    benchmark:
        benchmark_file("score_roles")
    threads: 1
    resources:
        **needs(megabytes=2000, minutes=10),
    conda:
        ENVIRONMENT
    shell:
        "printf %s {params.signature:q} | {params.command:q} {log:q}"
