from snakemake.utils import min_version

min_version("9.27")


configfile: str(Path(workflow.basedir, "config.yaml"))


include: "rules/common.smk"


rule all:
    """The whole run: every task, the report and the manifest."""
    input:
        paths(plan.whole_run()),
    default_target: True


include: "rules/targets.smk"
include: "rules/download.smk"
include: "rules/tables.smk"
include: "rules/evidence.smk"
include: "rules/models.smk"
include: "rules/exports.smk"
include: "rules/report.smk"


onstart:
    hold_lock(folder.root)


onsuccess:
    if folder.manifest.exists():
        print(f"Report: {folder.report}", file=sys.stderr)


onerror:
    print(causes_of_failure([folder.root / "logs", settings.downloads / "logs"], STARTED), file=sys.stderr)
