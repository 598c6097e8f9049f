rule report:
    """The same as `all`."""
    input:
        FINISHED,
        folder.manifest,
        lambda wildcards: graph.asked_for(OPTIONAL),


rule download:
    """Fetch every source, and nothing more."""
    input:
        [file for source in run.inputs if not source.path for file in wiring.files_of(source)],


for name in TASKS:

    rule:
        """One task's predictions, metrics, analyses and final models."""
        name:
            name
        input:
            [folder.predictions(name), *wiring.final_models([name])] if name in plan.tasks else [],


rule roles:
    """The definition-role tagger and its scores."""
    input:
        ROLE_SCORES,


rule common_nouns:
    """Predicted norms for about 10,000 common nouns."""
    input:
        NOUN_EXPORTS,


rule association_vectors:
    """The out and in vectors of each bilinear model."""
    input:
        VECTOR_EXPORTS,
