rule gather_metrics:
    """Every task's metrics in one table."""
    input:
        inputs_of(plan.metrics),
    output:
        parquet=str(folder.metrics),
        csv=str(folder.metrics.with_suffix(".csv")),
    params:
        **job(plan.metrics),
    log:
        log_file("gather_metrics"),
    benchmark:
        benchmark_file("gather_metrics")
    threads: 1
    resources:
        **needs(megabytes=1000, minutes=10),
    conda:
        ENVIRONMENT
    shell:
        "printf %s {params.signature:q} | {params.command:q} {log:q}"


rule write_report:
    """One self-contained page."""
    input:
        inputs_of(plan.report),
    output:
        page=str(folder.report),
    params:
        **job(plan.report),
    log:
        log_file("write_report"),
    benchmark:
        benchmark_file("write_report")
    threads: 1
    resources:
        **needs(megabytes=2000, minutes=10),
    conda:
        ENVIRONMENT
    shell:
        "printf %s {params.signature:q} | {params.command:q} {log:q}"


rule write_manifest:
    """Written last: it marks a finished run."""
    input:
        inputs_of(plan.manifest),
    output:
        manifest=str(folder.manifest),
    params:
        **job(plan.manifest),
    log:
        log_file("write_manifest"),
    benchmark:
        benchmark_file("write_manifest")
    threads: 1
    resources:
        **needs(megabytes=1000, minutes=10),
    conda:
        ENVIRONMENT
    shell:
        "printf %s {params.signature:q} | {params.command:q} {log:q}"
