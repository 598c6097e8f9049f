import pytest
import yaml
from in_process import OwnConfigStudy, name_of
from project import ROOT, config_with

from lexiscope.cli.workflow import snakemake_command
from lexiscope.errors import LexiscopeError
from lexiscope.tasks.association.config import READY_VARIANTS
from lexiscope.tasks.registry import TASKS

HERE = str(ROOT / "README.md")


def test_the_default_is_the_full_reproduction_without_variants():
    config = config_with()
    assert {task: list(plan.models) for task, plan in config.plan.tasks.items()} == {
        task: list(TASKS[task].models) for task in TASKS
    }
    names = {file.name for source in config.inputs for file in source.files}
    assert {"glove.6B.zip", "wordnet.zip", "McRae-BRM-2005.zip", "relationships.json.zip", "truth.txt"} <= names
    assert not {trial.variant for trial in config.plan.trials("association")} & set(READY_VARIANTS)


@pytest.mark.parametrize(
    ("norms", "on_buchanan"),
    [
        ({"models": ["mlp", "kernel"]}, {"kernel"}),
        ({"models": ["mlp"]}, {"mlp"}),
        ({"models": ["mlp", "kernel"], "datasets": ["mcrae", "buchanan"]}, {"mlp", "kernel"}),
    ],
)
def test_a_data_set_skips_models_while_it_has_others(norms, on_buchanan):
    trials = list(config_with({"norms": norms}).plan.trials("norms"))
    assert {trial.model for trial in trials if trial.dataset == "buchanan"} == on_buchanan
    assert {trial.model for trial in trials if trial.dataset == "mcrae"} == set(norms["models"])


@pytest.mark.parametrize("overlay", [None, "variants"])
def test_the_shipped_configs_make_a_dag(tmp_path, overlay):
    config_files = [f"configs/{overlay}.yaml"] if overlay else []
    with OwnConfigStudy(tmp_path, *config_files).planned() as run:
        assert run.graph.folder.root.name == "full"
        jobs = set(map(name_of, run.jobs()))
    assert {"write_manifest", "glove.6B.zip"} <= jobs
    assert ("train_tagger" in jobs) == (overlay == "variants")


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"embedings": []}, "Did you mean 'embeddings'"),
        ({"norms": {"split": 3}}, "Did you mean 'splits'"),
        ({"norms": {"datasets": [{"name": "mcrae", "skip": ["mpl"]}]}}, "Did you mean 'mlp'"),
        ({"norms": {"splits": 0}}, "norms.splits"),
        ({"norms": {"models": ["kernal"]}}, "Did you mean 'kernel'"),
        ({"norms": {"models": [{"name": "knn-5", "neighbours": 3}]}}, "Did you mean 'neighbors'"),
        ({"norms": {"models": [{"name": "knn-5", "neighbors": "many"}]}}, "cannot be 'many'"),
        ({"embeddings": ["glove-50"]}, "Did you mean 'glove-50d'"),
        ({"embeddings": [{"name": "x", "path": "nowhere.txt"}]}, "nowhere.txt does not exist"),
        ({"embeddings": ["all-MiniLM-L6-v2"]}, "written with its owner"),
        ({"embeddings": [{"name": "x", "path": HERE, "prompt": "query: "}]}, "takes no `prompt`"),
        ({"embeddings": [{"name": "all", "path": HERE}]}, "reserved"),
        ({"embeddings": ["glove-50d", {"name": "GloVe-50d", "path": HERE}]}, "used twice"),
        ({"knowledge": [{"name": "facts", "path": HERE}]}, "needs a `kind`"),
        ({"fused": {"embeddings": ["mpnett"]}}, "Did you mean 'mpnet'"),
        ({"ratings": {"datasets": [{"name": "glasgow", "repeated_rows": "add"}]}}, "ratings cannot be added up"),
        ({"verification": {"datasets": [{"name": "leuven", "repeated_rows": "add"}]}}, "judgements cannot be added"),
        ({"association": {"variants": [{"name": "v", "freeze": "in"}]}}, "Did you mean 'into'"),
        *(({"embeddings": [{"name": name, "path": HERE}]}, "not allowed") for name in ("a; b", "../x", "<b>", "-rf")),
    ],
)
def test_a_wrong_config_names_the_remedy(changes, message):
    with pytest.raises(LexiscopeError, match=message):
        config_with(changes)


def test_a_wrong_config_stops_the_workflow_without_a_traceback(small_study):
    small_study.configure(knowlege=[])
    output = small_study.output_of(small_study.command(), succeeds=False)
    assert "Did you mean 'knowledge'" in output
    assert "Traceback" not in output


def test_the_workflow_runs_just_the_data_that_a_config_or_the_command_line_names(tmp_path):
    (tmp_path / "mine.yaml").write_text("ratings: {datasets: [glasgow]}")
    study = OwnConfigStudy(tmp_path, "configs/quick.yaml", "mine.yaml")
    with study.planned("download", "--config", "norms={datasets: [mcrae]}") as run:
        assert {task: list(datasets) for task, datasets in run.adapter.config.datasets.items()} == {
            "norms": ["mcrae"],
            "ratings": ["glasgow"],
        }


def test_a_shipped_overlay_adds_to_the_users_run(tmp_path):
    OwnConfigStudy(tmp_path, "configs/starter.yaml").pretend_to_run()
    jobs = OwnConfigStudy(tmp_path, "configs/starter.yaml", "configs/variants.yaml").pending()
    beside_variants = {job for job in jobs if "/bilinear/" not in job or job.endswith("/default")}
    aggregates = {
        "score_task/association",
        "gather_metrics",
        "write_answers_manifest",
        "write_report",
        "write_manifest",
    }
    assert beside_variants == {"train_tagger", "score_roles", *aggregates}


def test_yaml_as_people_type_it(tmp_path):
    path = tmp_path / "my.yaml"
    path.write_text("norms:\n  models: [{name: mlp, rate: 1e-3}]\n")
    assert config_with(path).plan.tasks["norms"].models["mlp"].rate == 0.001
    path.write_text("norms: {datasets: [mcrae]}\nknowledge: []\nnorms: {splits: 2}\n")
    with pytest.raises(LexiscopeError, match=r"my\.yaml: line 3 repeats the key `norms` of line 1"):
        config_with(path)


def test_the_quick_run_has_every_task_from_a_small_download():
    config = config_with("configs/quick.yaml")
    files = {file.name: file.size for source in config.inputs for file in source.files}
    assert list(config.plan.tasks) == list(TASKS) and list(config.embeddings) == ["minilm"]
    assert sum(files.values()) + 92e6 <= 150e6  # with the encoder


def test_an_empty_list_switches_a_task_off():
    tasks = config_with({"association": {"datasets": []}}).plan.tasks
    assert list(tasks) == ["norms", "ratings", "verification", "attributes"]


@pytest.mark.parametrize(
    ("overlays", "expected"),
    [
        ([{"ratings": {"datasets": ["glasgow"]}}], {"ratings": ["glasgow"]}),
        (["configs/quick.yaml", {"ratings": {"datasets": ["warriner"]}}], {"ratings": ["warriner"]}),
        (["configs/starter.yaml", {"norms": {"datasets": ["mcrae"]}}], {"norms": ["mcrae"]}),
        (
            [{"norms": {"datasets": ["buchanan"]}}, {"association": {"datasets": ["usf"]}}],
            {"norms": ["buchanan"], "association": ["usf"]},
        ),
    ],
)
def test_a_config_that_names_any_data_set_runs_just_those(overlays, expected):
    tasks = config_with(*overlays).plan.tasks
    assert {task: plan.datasets for task, plan in tasks.items()} == expected


def test_a_config_that_names_no_data_set_runs_them_all():
    plan = config_with({"embeddings": ["glove-50d"]}).plan
    assert [len(plan.datasets(task)) for task in TASKS] == [2, 6, 2, 1, 1]  # the judgements are pooled


def test_run_merges_the_starter_with_overlays_and_keeps_targets_apart(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("my.yaml", "my vectors.txt.gz"):
        (tmp_path / name).touch()
    arguments = ["--configfile", "my.yaml", "norms", "--config", "mirror=m", "-c2"]
    command = snakemake_command(arguments, "starter", ["my vectors.txt.gz", "mini=org/model-v2", "glove-100d"], [])
    assert command[5:-1] == [
        *("norms", "-c2", "--configfile", str(ROOT / "configs" / "starter.yaml"), "my.yaml", "--config", "mirror=m")
    ]
    assert yaml.safe_load(command[-1].removeprefix("added_embeddings=")) == [
        {"name": "my-vectors", "path": "my vectors.txt.gz"},
        {"name": "mini", "model": "org/model-v2"},
        {"name": "glove-100d"},
    ]
