# Downloads run on the submit host, since compute nodes often have no internet, and go first, to fail early.


rule download_file:
    """Link a verified file from the store, fetching it if need be."""
    output:
        link=verified_link(run.downloads, "{file}"),
    params:
        **script(
            "download_file",
            checksums=lambda w: sorted(wiring.remote_files[w.file].checksums),
            unsigned=dict(remote=lambda w: wiring.remote_files[w.file], downloads=run.downloads, mirror=run.mirror),
            code=None,
        ),
    log:
        run.downloads / "logs" / "{file}.log",
    wildcard_constraints:
        file=one_of(wiring.remote_files),
    localrule: True
    priority: 100
    threads: 1
    resources:
        **needs(megabytes=1000, minutes=240),
    conda:
        ENVIRONMENT
    shell:
        RUN


rule download_model:
    """Put a hub model in the hub's cache, and note where."""
    output:
        fetched=folder.hub_model("{embedding}"),
    params:
        **script(
            "download_model",
            hub=lambda w: run.vectors(w.embedding).record.model,
            unsigned=dict(mirror=run.mirror),
            code=None,
        ),
    log:
        log_file("download_model/{embedding}"),
    localrule: True
    priority: 100
    threads: 1
    resources:
        **needs(megabytes=1000, minutes=60),
    conda:
        ENVIRONMENT
    shell:
        RUN
