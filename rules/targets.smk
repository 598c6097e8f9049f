rule download:
    """Fetch every source, and nothing more."""
    input:
        paths(plan.downloads()),


rule norms:
    """The norms task: predictions, metrics, analyses and final models."""
    input:
        paths(plan.task_targets("norms")),


rule association:
    """The association task: predictions, metrics, analyses and final models."""
    input:
        paths(plan.task_targets("association")),


rule attributes:
    """The attributes task: predictions, metrics, analyses and final models."""
    input:
        paths(plan.task_targets("attributes")),


rule report:
    """The report, and all that it needs."""
    input:
        paths(plan.whole_run()),


rule roles:
    """The definition-role tagger and its scores."""
    input:
        paths([folder.analysis("roles", "metrics")]),


rule common_nouns:
    """Predicted norms for about 10,000 common nouns."""
    input:
        paths(plan.common_noun_targets()),


rule association_vectors:
    """The out and in vectors of each bilinear model."""
    input:
        paths(plan.vector_targets()),
