from snakemake.utils import min_version

min_version("9.27")


configfile: str(Path(workflow.basedir, "config.yaml"))


include: "rules/common.smk"
include: "rules/download.smk"
include: "rules/tables.smk"
include: "rules/evidence.smk"
include: "rules/models.smk"
include: "rules/exports.smk"
include: "rules/report.smk"
include: "rules/targets.smk"


rule all:
    """The whole run: every task, the report and the manifest."""
    input:
        FINISHED,
        folder.manifest,
        lambda wildcards: graph.asked_for(OPTIONAL),
    default_target: True


rule changed:
    """Feeds every job that has to run again."""
    output:
        touch(folder.trigger),
    localrule: True


graph.watch_rules()


onstart:
    hold_lock(folder.lock)
    ownership.claim(run)
    graph.prepare(OPTIONAL)
    announce(graph.due_jobs(), run, folder)
    if IS_LOCAL:
        # Snakemake's limit on jobs a second leaves a timer ticking for each finished job, at a tenth of a core in all.
        workflow.scheduler.job_rate_limiter = None


onsuccess:
    if folder.manifest.exists() and folder.scorecard.exists():
        say(summary(run, folder))


onerror:
    say(causes_of_failure([folder.root / "logs", run.downloads / "logs"], STARTED))
