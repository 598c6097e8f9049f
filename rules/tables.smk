# These jobs use no label, so they take what they can from the cache.
ENCODERS = [source.name for source in run.inputs if source.is_encoder]
STATIC = [name for name in (*run.embeddings, *run.given) if name not in ENCODERS]


rule read_wordnet:
    """WordNet as synset and word tables."""
    input:
        **reads(source=lambda w: wiring.files_of(run.wordnet)[0], ordinary_senses=ORDINARY_SENSES),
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
        RUN


rule list_common_words:
    """The everyday vocabulary."""
    input:
        **reads(language=LANGUAGE),
    output:
        words=folder.common_words,
    params:
        **script("list_common_words"),
    log:
        log_file("list_common_words"),
    priority: 80
    threads: 1
    resources:
        **needs(megabytes=1000, minutes=10),
    conda:
        ENVIRONMENT
    shell:
        RUN


rule read_dataset:
    """A data set as a typed table."""
    input:
        **reads(
            files=lambda w: wiring.files_of(wiring.input(w.task, w.name)),
        ),
    output:
        table=folder.table("{task}", "{name}"),
    params:
        **script(
            "read_dataset",
            language=LANGUAGE.code,
            reader=lambda w: wiring.input(w.task, w.name).reader,
            options=lambda w: wiring.input(w.task, w.name).read_options,
            code=lambda w: wiring.reader_code(wiring.input(w.task, w.name)),
            unsigned=dict(models=lambda w: wiring.recipes(w.task, w.name), memory_limit=MEMORY_LIMIT),
        ),
    log:
        log_file("read_dataset/{task}/{name}"),
    priority: 90
    threads: 1
    resources:
        **needs(megabytes=lambda w: wiring.reader_memory(wiring.input(w.task, w.name)), minutes=10),
    conda:
        ENVIRONMENT
    shell:
        RUN


rule read_knowledge:
    """A knowledge source as a typed table."""
    input:
        **reads(
            files=lambda w: wiring.files_of(wiring.input("knowledge", w.name)),
            words=lambda w: wiring.input("knowledge", w.name).words,
        ),
    output:
        table=folder.table("knowledge", "{name}"),
    params:
        **script(
            "read_source",
            reader=lambda w: wiring.input("knowledge", w.name).reader,
            options=lambda w: wiring.input("knowledge", w.name).read_options,
            code=lambda w: wiring.reader_code(wiring.input("knowledge", w.name)),
        ),
    log:
        log_file("read_knowledge/{name}"),
    priority: 50
    threads: lambda w: wiring.reader_threads(wiring.input("knowledge", w.name))
    resources:
        **needs(megabytes=lambda w: wiring.reader_memory(wiring.input("knowledge", w.name)), minutes=60),
    conda:
        ENVIRONMENT
    shell:
        RUN


rule read_vectors:
    """A vector file as a typed table."""
    input:
        **reads(
            files=lambda w: wiring.files_of(run.vectors(w.name)),
            words=lambda w: run.vectors(w.name).words,
        ),
    output:
        table=folder.vectors("{name}"),
    params:
        **script(
            "read_source",
            reader=lambda w: run.vectors(w.name).reader,
            options=lambda w: run.vectors(w.name).read_options,
            code=lambda w: wiring.reader_code(run.vectors(w.name)),
        ),
    log:
        log_file("read_vectors/{name}"),
    wildcard_constraints:
        name=one_of(STATIC),
    priority: 50
    threads: lambda w: wiring.reader_threads(run.vectors(w.name))
    resources:
        **needs(megabytes=lambda w: wiring.reader_memory(run.vectors(w.name)), minutes=30),
    conda:
        ENVIRONMENT
    shell:
        RUN


rule encode_common_words:
    """An encoder's vectors for the everyday vocabulary, or a static model's own table."""
    input:
        **reads(
            model=lambda w: wiring.files_of(run.vectors(w.embedding))[0],
            language=LANGUAGE,
            words=folder.common_words,
        ),
    output:
        table=folder.vectors("{embedding}"),
    params:
        **script("encode_common_words", prompt=lambda w: run.vectors(w.embedding).prompt),
    log:
        log_file("encode_common_words/{embedding}"),
    wildcard_constraints:
        embedding=one_of(ENCODERS),
    priority: 80
    threads: 1
    resources:
        **needs(megabytes=3000, minutes=60, gpu=USES_GPU),
    conda:
        ENVIRONMENT
    shell:
        RUN


rule encode_dataset:
    """An encoder's vectors for the rest of a data set's words and glosses."""
    input:
        **reads(
            table=folder.table("{task}", "{dataset}"),
            vectors=folder.vectors("{embedding}"),
            language=LANGUAGE,
        ),
    output:
        encodings=folder.encodings("{embedding}", "{task}", "{dataset}"),
    params:
        **script(
            "encode_dataset",
            options=lambda w: wiring.options(w.task, w.dataset),
            code=lambda w: [TASKS[w.task].load],
            unsigned=dict(model_folder=lambda w: run.vectors(w.embedding).record.model_folder),
        ),
    log:
        log_file("encode_dataset/{embedding}/{task}/{dataset}"),
    priority: 80
    threads: 1
    resources:
        **needs(megabytes=3000, minutes=60, gpu=USES_GPU),
    conda:
        ENVIRONMENT
    shell:
        RUN


rule map_synset_words:
    """The vocabulary words behind each synset's vector."""
    input:
        **reads(
            vectors=folder.vectors("{embedding}"),
            wordnet=LANGUAGE.wordnet,
        ),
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
        RUN
