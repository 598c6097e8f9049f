# These jobs use no label, so they take what they can from the cache. The files that a `step` reads are listed in
# lexiscope/pipeline/preparation/steps.py, which `evaluate` follows too.
ENCODERS = [source.name for source in run_config.inputs if source.is_encoder]
VECTOR_FILES = [source.name for source in run_config.inputs if source.is_vector_file]


rule read_wordnet:
    """Read WordNet into a table of synsets and a table of words."""
    input:
        **reads(step=lambda wildcards: steps.wordnet()),
    output:
        synsets=folder.wordnet.synsets,
        words=folder.wordnet.words,
    params:
        **script("read_wordnet"),
    log:
        log_file("read_wordnet"),
    priority: 90
    threads: 1
    resources:
        **needs(megabytes=2000, minutes=10),
    conda:
        ENVIRONMENT
    shell:
        RUN_SCRIPT


rule list_common_words:
    """List the everyday vocabulary."""
    input:
        **reads(step=steps.common_words()),
    output:
        words=folder.common_words,
    params:
        **script("list_common_words"),
    log:
        log_file("list_common_words"),
    priority: 90
    threads: 1
    resources:
        **needs(megabytes=1000, minutes=10),
    conda:
        ENVIRONMENT
    shell:
        RUN_SCRIPT


rule read_dataset:
    """Read a data set into a typed table, and stop early if a model could not fit it in memory."""
    input:
        **reads(step=lambda wildcards: steps.dataset(dataset_source(wildcards))),
    output:
        table=folder.table("{task}", "{name}"),
    params:
        **script(
            "read_dataset",
            code=lambda wildcards: [dataset_source(wildcards).reader],
            unsigned=dict(
                specs=lambda wildcards: wiring.specs_on(wildcards.task, wildcards.name),
                memory_limit=memory_limit,
            ),
        ),
    log:
        log_file("read_dataset/{task}/{name}"),
    wildcard_constraints:
        name=one_of(name for datasets in run_config.datasets.values() for name in datasets),
    priority: 90
    threads: 1
    resources:
        **needs(megabytes=lambda wildcards: reader_megabytes(dataset_source(wildcards)), minutes=10),
    conda:
        ENVIRONMENT
    shell:
        RUN_SCRIPT


rule pool_datasets:
    """Join a task's data sets, where its models are fitted on all of them together."""
    input:
        **reads(tables=lambda wildcards: wiring.member_tables(wildcards.task)),
    output:
        table=folder.table("{task}", ALL_DATASETS),
    params:
        **script("pool_datasets"),
    log:
        log_file("pool_datasets/{task}"),
    priority: 90
    threads: 1
    resources:
        **needs(megabytes=1000, minutes=10),
    conda:
        ENVIRONMENT
    shell:
        RUN_SCRIPT


rule read_knowledge:
    """Read a knowledge source into a typed table."""
    input:
        **reads(step=lambda wildcards: steps.table(knowledge_source(wildcards))),
    output:
        table=folder.table("knowledge", "{name}"),
    params:
        **script("read_source", code=lambda wildcards: [knowledge_source(wildcards).reader]),
    log:
        log_file("read_knowledge/{name}"),
    priority: 50
    threads: lambda wildcards: reader_threads(knowledge_source(wildcards), adapter.is_local)
    resources:
        **needs(megabytes=lambda wildcards: reader_megabytes(knowledge_source(wildcards)), minutes=60),
    conda:
        ENVIRONMENT
    shell:
        RUN_SCRIPT


rule read_vectors:
    """Read a vector file into a typed table."""
    input:
        **reads(step=lambda wildcards: steps.table(embedding_source(wildcards))),
    output:
        table=folder.vectors("{embedding}"),
    params:
        **script("read_source", code=lambda wildcards: [embedding_source(wildcards).reader]),
    log:
        log_file("read_vectors/{embedding}"),
    wildcard_constraints:
        embedding=one_of(VECTOR_FILES),
    priority: 50
    threads: lambda wildcards: reader_threads(embedding_source(wildcards), adapter.is_local)
    resources:
        **needs(megabytes=lambda wildcards: reader_megabytes(embedding_source(wildcards)), minutes=30),
    conda:
        ENVIRONMENT
    shell:
        RUN_SCRIPT


rule map_synset_words:
    """Find the words of an embedding from which each synset gets its vector."""
    input:
        **reads(step=lambda wildcards: steps.synset_words(embedding_source(wildcards))),
    output:
        table=folder.synset_words("{embedding}"),
    params:
        **script("map_synset_words"),
    log:
        log_file("map_synset_words/{embedding}"),
    priority: 50
    threads: 1
    resources:
        **needs(megabytes=2000, minutes=10),
    conda:
        ENVIRONMENT
    shell:
        RUN_SCRIPT
