# These rules serve every task and model: lexiscope/tasks/registry.py says which there are.
# A trial is one model with one embedding on one data set. Its advisers are other tasks' models that it consults.
TRIAL = Trial("{task}", "{dataset}", "{model}", "{embedding}", "{variant}")
# Other final models wait for those of these tasks, which therefore go first.
ADVISING_TASKS = {adviser for task in plan.tasks for adviser in TASKS[task].advisers}


rule predict_test_items:
    """Fit a model on each split's training items, and predict its test items."""
    input:
        **reads(
            table=folder.table("{task}", "{dataset}"),
            language=LANGUAGE,
            embeddings=for_trial(wiring.embeddings_of),
            indexes=for_trial(wiring.indexes_of),
            advisers=for_trial(wiring.advisers_of),
            given_vectors=for_trial(wiring.given_vectors_of),
        ),
    output:
        predictions=folder.trial(TRIAL),
    params:
        **script(
            "predict_test_items",
            spec=for_trial(wiring.spec_of),
            options=data_options,
            repeats=lambda wildcards: plan.tasks[wildcards.task].repeats,
            code=for_trial(wiring.code_of),
            unsigned=dict(memory_limit=memory_limit),
        ),
    log:
        log_file("predict_test_items/{task}/{dataset}/{model}/{embedding}/{variant}"),
    threads: 1
    resources:
        **needs(megabytes=for_trial(wiring.model_megabytes), minutes=60, gpu=model_uses_gpu),
    conda:
        ENVIRONMENT
    shell:
        RUN_SCRIPT


rule fit_final_model:
    """Fit a model on all the data, for the queries."""
    input:
        **reads(
            table=folder.table("{task}", "{dataset}"),
            language=LANGUAGE,
            embeddings=for_trial(wiring.embeddings_of),
            indexes=for_trial(wiring.indexes_of),
            advisers=for_trial(wiring.advisers_of),
        ),
    output:
        fitted=folder.final_model(TRIAL),
    params:
        **script(
            "fit_final_model",
            spec=for_trial(wiring.spec_of),
            options=data_options,
            code=for_trial(wiring.code_of),
            unsigned=dict(memory_limit=memory_limit),
        ),
    log:
        log_file("fit_final_model/{task}/{dataset}/{model}/{embedding}"),
    priority: lambda wildcards: 45 if wildcards.task in ADVISING_TASKS else 40
    threads: 1
    resources:
        **needs(megabytes=for_trial(wiring.model_megabytes), minutes=20, gpu=model_uses_gpu),
    conda:
        ENVIRONMENT
    shell:
        RUN_SCRIPT


# Tasks differ in their outputs, so each has a rule of its own.
for task in plan.tasks:
    task_and_advisers = [task, *TASKS[task].advisers]

    rule:
        """Make the metrics, statistics and analyses. No other job compares predictions with test labels."""
        name:
            f"score_{task}"
        input:
            **reads(
                trials=[(trial, folder.trial(trial)) for trial in sorted(plan.trials(task))],
                tables={name: wiring.dataset_tables(name) for name in task_and_advisers},
                language=LANGUAGE,
                embeddings=wiring.embeddings_for_scoring(task),
                labels=TASKS[task].label_files,
            ),
        output:
            predictions=folder.predictions(task),
            **wiring.analyses(task),
        params:
            **script(
                "score_task",
                task=task,
                options=wiring.all_data_options(task_and_advisers),
                repeats=plan.tasks[task].repeats,
                series=plan.series,
                code=scoring_code(task),
            ),
        log:
            log_file(f"score_task/{task}"),
        threads: 1
        resources:
            **needs(megabytes=lambda wildcards, task=task: wiring.scoring_megabytes(task), minutes=20),
        conda:
            ENVIRONMENT
        shell:
            RUN_SCRIPT
