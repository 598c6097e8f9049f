# These rules serve every task and model: lexiscope/registry.py says which there are.
TRIAL = Trial("{task}", "{dataset}", "{model}", "{embedding}", "{variant}")


rule predict_test_items:
    """Fit a model on each split's training items, and predict its test items."""
    input:
        inputs_of(plan.predict),
    output:
        predictions=str(folder.trial(TRIAL)),
    params:
        **job(plan.predict),
    log:
        log_file("predict_test_items/{task}/{dataset}/{model}/{embedding}/{variant}"),
    benchmark:
        benchmark_file("predict_test_items/{task}/{dataset}/{model}/{embedding}/{variant}")
    threads: 1
    resources:
        **needs(megabytes=plan.model_memory, minutes=60),
    conda:
        ENVIRONMENT
    shell:
        "printf %s {params.signature:q} | {params.command:q} {log:q}"


rule fit_final_model:
    """Fit a model on all the data, for the queries."""
    input:
        inputs_of(plan.fit_final),
    output:
        model=str(folder.final_model(TRIAL)),
    params:
        **job(plan.fit_final),
    log:
        log_file("fit_final_model/{task}/{dataset}/{model}/{embedding}"),
    benchmark:
        benchmark_file("fit_final_model/{task}/{dataset}/{model}/{embedding}")
    threads: 1
    resources:
        **needs(megabytes=plan.model_memory, minutes=20),
    conda:
        ENVIRONMENT
    shell:
        "printf %s {params.signature:q} | {params.command:q} {log:q}"


for scored in settings.datasets:

    rule:
        """Metrics, statistics and analyses: the only step that compares predictions with test labels."""
        name:
            f"score_{scored}"
        input:
            inputs_of(partial(plan.score, scored)),
        output:
            predictions=str(folder.predictions(scored)),
            **{name: str(folder.analysis(scored, name)) for name in TASKS[scored].analyses},
        params:
            **job(partial(plan.score, scored)),
        log:
            log_file(f"score_task/{scored}"),
        benchmark:
            benchmark_file(f"score_task/{scored}")
        threads: 1
        resources:
            **needs(megabytes=3000, minutes=20),
        conda:
            ENVIRONMENT
        shell:
            "printf %s {params.signature:q} | {params.command:q} {log:q}"
