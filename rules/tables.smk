ENCODERS = [entry.name for entry in settings.inputs() if entry.format == "encoder"]
STATIC = [entry.name for entry in settings.inputs() if entry.role == "embeddings" and entry.name not in ENCODERS]


rule read_wordnet:
    """WordNet as synset and word tables."""
    input:
        inputs_of(plan.wordnet),
    output:
        synsets=str(folder.wordnet[0]),
        words=str(folder.wordnet[1]),
    params:
        **job(plan.wordnet),
    log:
        log_file("read_wordnet"),
    benchmark:
        benchmark_file("read_wordnet")
    priority: 90
    threads: 1
    resources:
        **needs(megabytes=2000, minutes=10),
    conda:
        ENVIRONMENT
    shell:
        "printf %s {params.signature:q} | {params.command:q} {log:q}"


rule list_common_words:
    """The everyday vocabulary."""
    input:
        inputs_of(plan.common_words),
    output:
        words=str(folder.common_words),
    params:
        **job(plan.common_words),
    log:
        log_file("list_common_words"),
    benchmark:
        benchmark_file("list_common_words")
    priority: 80
    threads: 1
    resources:
        **needs(megabytes=1000, minutes=10),
    conda:
        ENVIRONMENT
    shell:
        "printf %s {params.signature:q} | {params.command:q} {log:q}"


rule read_dataset:
    """A data set as a typed table."""
    input:
        inputs_of(plan.table),
    output:
        table=str(folder.table("{role}", "{name}")),
    params:
        **job(plan.table),
    log:
        log_file("read_dataset/{role}/{name}"),
    benchmark:
        benchmark_file("read_dataset/{role}/{name}")
    wildcard_constraints:
        role=one_of(TASKS),
    priority: 90
    threads: 1
    resources:
        **needs(megabytes=1000, minutes=10),
    conda:
        ENVIRONMENT
    shell:
        "printf %s {params.signature:q} | {params.command:q} {log:q}"


rule read_knowledge:
    """A knowledge source as a typed table."""
    input:
        inputs_of(partial(plan.table, "knowledge")),
    output:
        table=str(folder.table("knowledge", "{name}")),
    params:
        **job(partial(plan.table, "knowledge")),
    log:
        log_file("read_knowledge/{name}"),
    benchmark:
        benchmark_file("read_knowledge/{name}")
    priority: 50
    threads: lambda wildcards: plan.reader_threads("knowledge", wildcards.name)
    resources:
        **needs(megabytes=2000, minutes=60),
    conda:
        ENVIRONMENT
    shell:
        "printf %s {params.signature:q} | {params.command:q} {log:q}"


rule read_vectors:
    """A vector file as a typed table."""
    input:
        inputs_of(partial(plan.table, "embeddings")),
    output:
        table=str(folder.vectors("{name}")),
    params:
        **job(partial(plan.table, "embeddings")),
    log:
        log_file("read_vectors/{name}"),
    benchmark:
        benchmark_file("read_vectors/{name}")
    wildcard_constraints:
        name=one_of(STATIC),
    priority: 50
    threads: lambda wildcards: plan.reader_threads("embeddings", wildcards.name)
    resources:
        **needs(megabytes=plan.vector_memory, minutes=30),
    conda:
        ENVIRONMENT
    shell:
        "printf %s {params.signature:q} | {params.command:q} {log:q}"


rule encode_common_words:
    """An encoder's vectors for the everyday vocabulary, or a static model's own table."""
    input:
        inputs_of(plan.encode_common),
    output:
        table=str(folder.vectors("{embedding}")),
    params:
        **job(plan.encode_common),
    log:
        log_file("encode_common_words/{embedding}"),
    benchmark:
        benchmark_file("encode_common_words/{embedding}")
    wildcard_constraints:
        embedding=one_of(ENCODERS),
    priority: 80
    threads: 1
    resources:
        **needs(megabytes=3000, minutes=60),
    conda:
        ENVIRONMENT
    shell:
        "printf %s {params.signature:q} | {params.command:q} {log:q}"


rule encode_dataset:
    """An encoder's vectors for the rest of a data set's words and glosses."""
    input:
        inputs_of(plan.encode_dataset),
    output:
        table=str(folder.encodings("{embedding}", "{task}", "{dataset}")),
    params:
        **job(plan.encode_dataset),
    log:
        log_file("encode_dataset/{embedding}/{task}/{dataset}"),
    benchmark:
        benchmark_file("encode_dataset/{embedding}/{task}/{dataset}")
    priority: 80
    threads: 1
    resources:
        **needs(megabytes=3000, minutes=60),
    conda:
        ENVIRONMENT
    shell:
        "printf %s {params.signature:q} | {params.command:q} {log:q}"


rule map_synset_words:
    """The vocabulary words behind each synset's vector."""
    input:
        inputs_of(plan.synset_words),
    output:
        table=str(folder.synset_words("{embedding}")),
    params:
        **job(plan.synset_words),
    log:
        log_file("map_synset_words/{embedding}"),
    benchmark:
        benchmark_file("map_synset_words/{embedding}")
    priority: 50
    threads: 1
    resources:
        **needs(megabytes=2000, minutes=10),
    conda:
        ENVIRONMENT
    shell:
        "printf %s {params.signature:q} | {params.command:q} {log:q}"
