from snakemake.utils import min_version

min_version("9.27")


# common.smk lays the config files of the command line over the defaults in config.yaml.
include: "rules/common.smk"
include: "rules/download.smk"
include: "rules/tables.smk"
include: "rules/corpora.smk"
include: "rules/encoding.smk"
include: "rules/evidence.smk"
include: "rules/models.smk"
include: "rules/exports.smk"
include: "rules/answers.smk"
include: "rules/report.smk"
include: "rules/targets.smk"


rule all:
    """The whole run: every task, the report and the manifest."""
    input:
        FINISHED_RUN,
        folder.manifest,
        lambda wildcards: graph.asked_for(OPTIONAL_FILES),
    default_target: True


rule changed:
    """Make the trigger, which is an input of every job that has to run again."""
    output:
        touch(folder.trigger),
    localrule: True
    priority: 100  # or the jobs that wait for it would come after all the others


adapter.watch_rules()
hooks = RunHooks(adapter, ownership, OPTIONAL_FILES)


onstart:
    hooks.on_start()


onsuccess:
    hooks.on_success()


onerror:
    hooks.on_error()
