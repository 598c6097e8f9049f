# Downloads run on the submit host, since compute nodes often have no internet, and go first, to fail early.


rule download_file:
    """Link a verified file from the store, fetching it if need be."""
    output:
        link=str(plan.verified / "{file}"),
    params:
        **job(plan.download),
    log:
        str(settings.downloads / "logs" / "{file}.log"),
    benchmark:
        str(settings.downloads / "logs" / "{file}.tsv")
    wildcard_constraints:
        file=one_of(file.name for entry in settings.inputs() for file in entry.files),
    localrule: True
    priority: 100
    threads: 1
    resources:
        **needs(megabytes=1000, minutes=240),
    conda:
        ENVIRONMENT
    shell:
        "printf %s {params.signature:q} | {params.command:q} {log:q}"


rule download_model:
    """Put a hub model in the hub's cache, and note where."""
    output:
        receipt=str(plan.hub_receipt("{embedding}")),
    params:
        **job(plan.download_model),
    log:
        log_file("download_model/{embedding}"),
    benchmark:
        benchmark_file("download_model/{embedding}")
    localrule: True
    priority: 100
    threads: 1
    resources:
        **needs(megabytes=1000, minutes=60),
    conda:
        ENVIRONMENT
    shell:
        "printf %s {params.signature:q} | {params.command:q} {log:q}"
