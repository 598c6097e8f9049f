METRICS_CSV = folder.metrics.with_suffix(".csv")
TASK_FILES = {
    task: TaskFiles(folder.predictions(task), wiring.analyses(task), wiring.member_tables(task)) for task in plan.tasks
}
# A run whose data is all looked up has nothing to report.
REPORT_FILES = [folder.report, folder.scorecard, folder.metrics, METRICS_CSV] if plan.tasks else []
# Each is a target itself, since Snakemake rebuilds no deleted file that only fed finished jobs.
FINISHED_RUN = paths_in([REPORT_FILES, TASK_FILES, FOR_QUERIES, folder.answers_manifest])


rule gather_metrics:
    """Put every task's metrics in one table."""
    input:
        **reads(metrics=[(task, folder.analysis(task, "metrics")) for task in wiring.scored]),
    output:
        parquet=folder.metrics,
        csv=METRICS_CSV,
    params:
        **script("gather_metrics"),
    log:
        log_file("gather_metrics"),
    threads: 1
    resources:
        **needs(megabytes=1000, minutes=10),
    conda:
        ENVIRONMENT
    shell:
        RUN_SCRIPT


rule write_report:
    """Write one self-contained page. Its charts also go to figures/, where the user's files may lie too."""
    input:
        **reads(
            metrics=folder.metrics,
            tasks=TASK_FILES,
            files_for_queries=FOR_QUERIES,
            catalogue=RESOURCES / "sources.yaml",
        ),
    output:
        page=folder.report,
        scorecard=folder.scorecard,
    params:
        **script(
            "write_report",
            planned=PLANNED_MANIFEST,
            code=chapter_code(list(plan.tasks)),
            unsigned=dict(results=folder.root, jobs=lambda wildcards: graph.outline([folder.manifest])),
        ),
    log:
        log_file("write_report"),
    threads: 1
    resources:
        **needs(megabytes=2000, minutes=10),
    conda:
        ENVIRONMENT
    shell:
        RUN_SCRIPT


rule write_manifest:
    """Mark the run as finished, once everything else is there."""
    input:
        **reads(finished_files=FINISHED_RUN),
    output:
        manifest=folder.manifest,
    params:
        **script(
            "write_manifest",
            planned=PLANNED_MANIFEST,
            unsigned=dict(
                results=folder.root,
                jobs=lambda wildcards: graph.outline([folder.manifest]),
                optional_jobs=lambda wildcards: graph.outline(OPTIONAL_FILES),
            ),
        ),
    log:
        log_file("write_manifest"),
    threads: 1
    resources:
        **needs(megabytes=1000, minutes=10),
    conda:
        ENVIRONMENT
    shell:
        RUN_SCRIPT
