DICTIONARIES = [name for name, kind in plan.source_kinds.items() if kind == "definition"]
GRAPHS = [name for name in run.knowledge if name not in DICTIONARIES]


rule index_definitions:
    """The terms of WordNet's glosses, or of another dictionary's, each with its role."""
    input:
        **reads(
            table=lambda w: None if w.source == "wordnet" else folder.table("knowledge", w.source),
            wordnet=folder.wordnet,
            tagger=wiring.tagger() if run.keys.roles.labeller == "tagger" else None,
        ),
    output:
        index=folder.index("{source}"),
    params:
        **script("index_definitions"),
    log:
        log_file("index_definitions/{source}"),
    wildcard_constraints:
        source=one_of(DICTIONARIES),
    priority: 50
    threads: 1
    resources:
        **needs(megabytes=3000, minutes=30),
    conda:
        ENVIRONMENT
    shell:
        RUN


rule index_links:
    """WordNet's hypernyms, parts and other links."""
    input:
        **reads(wordnet=folder.wordnet),
    output:
        index=folder.index("wordnet-links"),
    params:
        **script("index_links"),
    log:
        log_file("index_links"),
    priority: 50
    threads: 1
    resources:
        **needs(megabytes=3000, minutes=30),
    conda:
        ENVIRONMENT
    shell:
        RUN


rule index_edges:
    """Commonsense facts, associations, or sightings in images."""
    input:
        **reads(
            table=folder.table("knowledge", "{source}"),
            sightings=lambda w: [folder.table("knowledge", name) for name in run.sightings(w.source)],
            language=LANGUAGE,
        ),
    output:
        index=folder.index("{source}"),
    params:
        **script(
            "index_edges",
            kind=lambda w: plan.source_kinds[w.source],
        ),
    log:
        log_file("index_edges/{source}"),
    wildcard_constraints:
        source=one_of(GRAPHS),
    priority: 50
    threads: 1
    resources:
        **needs(megabytes=3000, minutes=30),
    conda:
        ENVIRONMENT
    shell:
        RUN


rule train_tagger:
    """The recurrent tagger of definition roles."""
    input:
        **reads(
            wordnet=folder.wordnet,
            embedding=wiring.tagger().embedding,
            training=run.role_training,
        ),
    output:
        model=folder.tagger,
    params:
        **script("train_tagger"),
    log:
        log_file("train_tagger"),
    threads: 1
    resources:
        **needs(megabytes=2000, minutes=20),
    conda:
        ENVIRONMENT
    shell:
        RUN


rule score_roles:
    """The rules and the tagger against WordNet's hypernyms and the model-labelled glosses."""
    input:
        **reads(
            wordnet=folder.wordnet,
            tagger=wiring.tagger(),
            gold=LABELS / "definition-roles.iob",
        ),
    output:
        metrics=folder.analysis("roles", "metrics"),
    params:
        **script(
            "score_roles",
            embedding=run.role_embedding,
        ),
    log:
        log_file("score_roles"),
    threads: 1
    resources:
        **needs(megabytes=2000, minutes=10),
    conda:
        ENVIRONMENT
    shell:
        RUN
