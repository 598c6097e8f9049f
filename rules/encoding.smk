# An encoder's vectors are stored in one table for the everyday vocabulary, and one for the rest of each data set.
# Loading an encoder takes longer than encoding a small data set. So a job that has to load it also encodes, into the
# cache, the texts of the jobs that are still to come. Jobs that run at the same time share out that work.


rule list_common_texts:
    """List the everyday words and their glosses."""
    input:
        **reads(step=steps.common_texts()),
    output:
        texts=folder.common_texts,
    params:
        **script("list_common_texts"),
    log:
        log_file("list_common_texts"),
    priority: 85
    threads: 1
    resources:
        **needs(megabytes=1000, minutes=10),
    conda:
        ENVIRONMENT
    shell:
        RUN_SCRIPT


rule list_dataset_texts:
    """List all that models will ask an encoder for about a data set."""
    input:
        **reads(table=folder.table("{task}", "{dataset}"), language_files=LANGUAGE),
    output:
        texts=folder.texts("{task}", "{dataset}"),
    params:
        **script("list_dataset_texts", options=data_options, code=lambda wildcards: task_code(wildcards.task)),
    log:
        log_file("list_dataset_texts/{task}/{dataset}"),
    priority: 85
    threads: 1
    resources:
        **needs(megabytes=2000, minutes=10),
    conda:
        ENVIRONMENT
    shell:
        RUN_SCRIPT


rule encode_common_words:
    """Encode the everyday vocabulary, or take a static model's table of vectors."""
    input:
        **reads(step=lambda wildcards: steps.table(embedding_source(wildcards))),
    output:
        table=folder.vectors("{embedding}"),
    params:
        **script("encode_common_words", unsigned=dict(texts_to_come=texts_to_come)),
    log:
        log_file("encode_common_words/{embedding}"),
    wildcard_constraints:
        embedding=one_of(ENCODERS),
    priority: 80
    threads: 1
    resources:
        **needs(megabytes=3000, minutes=120, gpu=encoder_uses_gpu),
    conda:
        ENVIRONMENT
    shell:
        RUN_SCRIPT


rule encode_dataset:
    """Encode those of a data set's texts that are not in the everyday vocabulary."""
    input:
        **reads(
            step=lambda wildcards: steps.table(embedding_source(wildcards)),
            texts=folder.texts("{task}", "{dataset}"),
        ),
    output:
        encodings=folder.encodings("{embedding}", "{task}", "{dataset}"),
    params:
        **script("encode_dataset", unsigned=dict(texts_to_come=texts_to_come)),
    log:
        log_file("encode_dataset/{embedding}/{task}/{dataset}"),
    priority: 80
    threads: 1
    resources:
        **needs(megabytes=3000, minutes=120, gpu=encoder_uses_gpu),
    conda:
        ENVIRONMENT
    shell:
        RUN_SCRIPT
