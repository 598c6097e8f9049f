# What queries need. The jobs that prepare data and fit final models have priority over tests, so these come first.
PLANNED_MANIFEST = wiring.planned_manifest()
DEFAULT_MODELS = wiring.default_models(list(plan.tasks))
FOR_QUERIES = paths_in(
    [
        LANGUAGE,
        folder.common_words,
        [folder.embedding(name, datasets) for name, datasets in PLANNED_MANIFEST.embeddings.items()],
        [folder.index(source) for source in PLANNED_MANIFEST.sources],
        [wiring.dataset_tables(task) | wiring.member_tables(task) for task in plan.tasks],
        [folder.table(dataset.role, dataset.name) for dataset in PLANNED_MANIFEST.looked_up],
        DEFAULT_MODELS,
        [folder.analysis(task, "metrics") for task in plan.tasks if plan.chooses_by_scores(task)],
    ]
)


rule write_answers_manifest:
    """Let queries be asked, while the run goes on to test its models."""
    input:
        **reads(files_for_queries=FOR_QUERIES),
    output:
        manifest=folder.answers_manifest,
    params:
        **script(
            "write_answers_manifest",
            planned=PLANNED_MANIFEST,
            unsigned=dict(results=folder.root, jobs=lambda wildcards: graph.outline([folder.answers_manifest])),
        ),
    log:
        log_file("write_answers_manifest"),
    priority: 100
    threads: 1
    resources:
        **needs(megabytes=1000, minutes=10),
    conda:
        ENVIRONMENT
    shell:
        RUN_SCRIPT
