NOUN_EXPORTS = [folder.export("norms", dataset, "common-nouns.csv") for dataset in plan.datasets("norms")]
VECTOR_EXPORTS = [
    folder.export("association", trial.dataset, f"{trial.embedding}.out.txt")
    for trial in plan.final_models("association")
    if trial.model == "bilinear"
]
ROLE_SCORES = folder.analysis("roles", "metrics")
# Once asked for, these are kept up to date with the rest of the folder.
HAS_FUSED_NORMS = any(trial.embedding == "all" for trial in plan.final_models("norms"))
OPTIONAL = [*(NOUN_EXPORTS if HAS_FUSED_NORMS else []), *VECTOR_EXPORTS, *([ROLE_SCORES, folder.tagger] if run.wordnet else [])]


rule predict_common_nouns:
    """The top properties of common nouns."""
    input:
        **reads(
            model=lambda w: folder.final_model(wiring.fused_model("norms", w.dataset)),
            words=folder.common_words,
            language=LANGUAGE,
            embeddings=lambda w: wiring.embeddings_of(wiring.fused_model("norms", w.dataset)),
            sources=lambda w: wiring.sources_of(wiring.fused_model("norms", w.dataset)),
        ),
    output:
        parquet=folder.export("norms", "{dataset}", "common-nouns.parquet"),
        csv=folder.export("norms", "{dataset}", "common-nouns.csv"),
    params:
        **script("predict_common_nouns"),
    log:
        log_file("predict_common_nouns/{dataset}"),
    threads: 1
    resources:
        **needs(megabytes=6000, minutes=30),
    conda:
        ENVIRONMENT
    shell:
        RUN


rule export_association_vectors:
    """The regression's out and in vectors, in word2vec's text format."""
    input:
        **reads(model=folder.final_model(Trial("association", "{dataset}", "bilinear", "{embedding}"))),
    output:
        out=folder.export("association", "{dataset}", "{embedding}.out.txt"),
        into=folder.export("association", "{dataset}", "{embedding}.in.txt"),
    params:
        **script("export_association_vectors"),
    log:
        log_file("export_association_vectors/{dataset}/{embedding}"),
    threads: 1
    resources:
        **needs(megabytes=1000, minutes=10),
    conda:
        ENVIRONMENT
    shell:
        RUN
