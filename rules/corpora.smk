# From a corpus to word vectors. A corpus is tokenised or parsed once, however many embeddings are learnt from it.
TRAINED_EMBEDDINGS = [source.name for source in run_config.inputs if source.record.training]


rule cut_corpus:
    """Check a corpus, and cut it into blocks."""
    input:
        **reads(step=lambda wildcards: steps.corpus(int(wildcards.corpus))),
    output:
        blocks=folder.corpus("{corpus}").blocks,
        summary=folder.corpus("{corpus}").summary,
    params:
        **script("cut_corpus"),
    log:
        log_file("cut_corpus/{corpus}"),
    priority: 95
    threads: 1
    resources:
        **needs(megabytes=1000, minutes=lambda wildcards: cutting_minutes(corpus_of(wildcards))),
    conda:
        ENVIRONMENT
    shell:
        RUN_SCRIPT


rule find_contexts:
    """Tokenise or parse one shard of a corpus, and write its training lines."""
    input:
        **reads(step=lambda wildcards: steps.shard(int(wildcards.corpus), wildcards.contexts, int(wildcards.shard))),
    output:
        lines=folder.corpus_shard("{corpus}", "{contexts}", "{shard}"),
    params:
        **script("find_contexts"),
    log:
        log_file("find_contexts/{corpus}/{contexts}/{shard}"),
    wildcard_constraints:
        contexts="window|dependency",
        shard=r"\d+",
    priority: 95  # so that a missing parser stops the run at its start
    threads: 1
    resources:
        **needs(megabytes=2000, minutes=lambda wildcards: parsing_minutes(corpus_of(wildcards))),
    conda:
        ENVIRONMENT
    shell:
        RUN_SCRIPT


rule learn_vectors:
    """Train skip-gram on all the shards of a corpus."""
    input:
        **reads(step=lambda wildcards: steps.table(embedding_source(wildcards))),
    output:
        table=folder.vectors("{embedding}"),
    params:
        **script("learn_vectors"),
    log:
        log_file("learn_vectors/{embedding}"),
    wildcard_constraints:
        embedding=one_of(TRAINED_EMBEDDINGS),
    priority: 50
    threads: 1
    resources:
        **needs(
            megabytes=lambda wildcards: training_megabytes(run_config.corpora, training_of(wildcards)),
            minutes=lambda wildcards: training_minutes(run_config.corpora, training_of(wildcards)),
        ),
    conda:
        ENVIRONMENT
    shell:
        RUN_SCRIPT
