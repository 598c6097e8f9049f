"""The tasks and their models. A model is a module in its task's `models` package, and one line here."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple


class Model(NamedTuple):
    module: str
    embeddings: Literal["none", "each", "all"]
    knowledge: tuple[str, ...] = ()  # the kinds of source that it consults
    settings: Mapping[str, Any] = {}


class Task(NamedTuple):
    models: Mapping[str, Model]
    control: str  # the model that also runs on shuffled vectors
    headline: tuple[str, str]  # the split and metric that choose a run's best model
    analyses: tuple[str, ...]  # the tables that its scoring writes, beside the predictions
    advisers: tuple[str, ...] = ()  # the tasks whose fused models feed its own


ALL_KINDS = ("definition", "taxonomy", "commonsense", "visual", "scene", "association")
FUSED = Model("fused", "all", ALL_KINDS)
COMMON_ANALYSES = ("metrics", "comparisons", "coverage")
BILINEAR = {
    "out": "embedding",
    "into": "embedding",
    "freeze": "neither",
    "affine": True,
    "epochs": 3,
    "keep_best": False,
    "l2": 0.0,
    "retrofit": 0.0,
    "target": "strength",
}

TASKS = {
    "norms": Task(
        {
            "frequency": Model("frequency", "none"),
            "knn-5": Model("knn", "each", settings={"neighbors": 5}),
            "knn-10": Model("knn", "each", settings={"neighbors": 10}),
            "plsr-50": Model("plsr", "each", settings={"components": 50}),
            "plsr-100": Model("plsr", "each", settings={"components": 100}),
            "mlp": Model("mlp", "each", settings={"dropout": 0.5, "epochs": 70, "rate": 0.003}),
            "mlp-no-dropout": Model("mlp", "each", settings={"dropout": 0.0, "epochs": 35, "rate": 0.002}),
            "kernel": Model("kernel", "each"),
            "fused": FUSED,
        },
        control="kernel",
        headline=("mean", "precision@10"),
        analyses=(*COMMON_ANALYSES, "examples", "calibration"),
    ),
    "association": Task(
        {
            "mean": Model("mean", "none"),
            "cosine": Model("cosine", "each"),
            "bilinear": Model("bilinear", "each", settings=BILINEAR),
            "fused": FUSED,
        },
        control="cosine",
        headline=("unseen", "pearson"),
        analyses=(*COMMON_ANALYSES, "two-way"),
    ),
    "attributes": Task(
        {
            "dbm": Model("edam", "none", ("definition",), {"components": ["dbm"]}),
            "vfm": Model("edam", "none", ("visual", "scene"), {"components": ["vfm"]}),
            "ckg": Model("edam", "none", ("commonsense",), {"components": ["ckg"]}),
            "edam": Model(
                "edam",
                "none",
                ("definition", "commonsense", "visual", "scene"),
                {"components": ["dbm", "ckg", "vfm"]},
            ),
            "cosine": Model("cosine", "each"),
            "fused": FUSED,
        },
        control="cosine",
        headline=("validation", "macro-f1"),
        analyses=(*COMMON_ANALYSES, "categories", "overlaps", "errors"),
        advisers=("norms",),
    ),
}

# Changes to the settings of `bilinear`.
BILINEAR_VARIANTS: dict[str, dict[str, Any]] = {
    "random-out": {"out": "random"},
    "random-in": {"into": "random"},
    "random-both": {"out": "random", "into": "random"},
    "frozen-out": {"freeze": "out"},
    "frozen-in": {"freeze": "into"},
    "no-affine": {"affine": False},
    "10-epochs": {"epochs": 10},
    "best-of-50": {"epochs": 50, "keep_best": True},
    "l2": {"l2": 0.01},
    "retrofit": {"retrofit": 0.1, "epochs": 10},
    "raw-target": {"target": "raw"},
    "median-target": {"target": "median"},
}
