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


onsuccess:
    if folder.manifest.exists() and folder.scorecard.exists():
        print(folder.scorecard.read_text(encoding="utf-8"), file=sys.stderr)
        print(f"Report: {folder.report}", file=sys.stderr)


onerror:
    print(causes_of_failure([folder.root / "logs", run.downloads / "logs"], STARTED), file=sys.stderr)
