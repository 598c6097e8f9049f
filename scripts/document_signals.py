"""Write the tables of docs/signals.md from the `means=` texts with which the code declares its signals.

Each task's fused model is fitted on the starter data, and every signal that it computes is recorded. The prose around
the tables is written by hand, and left as it is.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

from lexiscope.api.materials import Materials
from lexiscope.core.protocols import Dataset
from lexiscope.modelling.resources import Fitted, Resources, task_of
from lexiscope.modelling.signals import Signal
from lexiscope.pipeline.config import Config
from lexiscope.pipeline.overlays import merge_with_defaults
from lexiscope.pipeline.schema import validate
from lexiscope.tasks.association.data import AssociationPairs
from lexiscope.tasks.registry import TASKS

ROOT = Path(__file__).resolve().parent.parent
PAGE = ROOT / "docs" / "signals.md"
GENERATED_TABLE = re.compile(r"(?P<marker><!-- signals of (?P<task>\w+): .* -->\n\n)(?:\|.*\n)+")


def current_page(starter: Materials) -> str:
    """Return the page, with the table under each task's marker made anew."""
    tables = signal_tables(starter)
    return GENERATED_TABLE.sub(lambda match: match["marker"] + tables[match["task"]], PAGE.read_text("utf-8"))


def signal_tables(starter: Materials) -> dict[str, str]:
    """Fit each task's fused model, and return a Markdown table of its signals."""
    embeddings = {name: starter.embedder(source) for name, source in starter.config.embeddings.items()}
    indexes = {name: starter.index_path(name) for name in starter.config.plan.source_kinds}
    resources = Resources.of(starter.language, embeddings, indexes)

    tables = {}
    fitted_models: dict[str, Fitted] = {}
    earlier_meanings: set[str] = set()
    for task in TASKS.values():
        advisers = {name: fitted for name, fitted in fitted_models.items() if task_of(name) in task.advisers}
        offered = replace(resources, advisers=advisers)
        data = _example_data(starter, task.name, resources)
        with patch.object(Signal, "__init__", autospec=True, side_effect=Signal.__init__) as constructor:
            model = replace(task.models["fused"]).fit(data, offered)
        fitted_models[f"{task.name}.starter"] = Fitted(model, offered)

        # An adviser computes its signals again when it is asked, and those belong to its task's table. One without
        # a meaning was made only to check its name.
        constructed = [call.args[0] for call in constructor.call_args_list]
        signals = [signal for signal in constructed if signal.means and signal.means not in earlier_meanings]
        earlier_meanings.update(signal.means for signal in signals)
        tables[task.name] = _table(signals, _placeholders(offered, signals))
    return tables


def _example_data(starter: Materials, task: str, resources: Resources) -> Dataset:
    """Load a task's starter data. Some association signals are only for synsets, so one item becomes a synset."""
    (dataset,) = starter.config.plan.datasets(task)
    data = starter.load_dataset(task, dataset, resources.language)
    if isinstance(data, AssociationPairs):
        return replace(data, items=[resources.language.item("dog.n.01"), *data.items[1:]])
    return data


def _placeholders(resources: Resources, signals: Sequence[Signal]) -> dict[str, str]:
    """Map each name that may end a signal's name to the word that the page shows in its place."""
    return {
        **{signal.name: "SIGNAL" for signal in signals},
        **dict.fromkeys(resources.embeddings, "EMBEDDING"),
        **dict.fromkeys(resources.sources, "SOURCE"),
        **dict.fromkeys(resources.advisers, "ADVISER"),
    }


def _generic_name(name: str, placeholders: Mapping[str, str]) -> str:
    """Replace the end of a signal's name by its placeholder: `cosine:word:glove` becomes `cosine:word:EMBEDDING`."""
    head, colon, rest = name.partition(":")
    if not colon:
        return name
    return f"{head}:{placeholders.get(rest) or _generic_name(rest, placeholders)}"


def _table(signals: Sequence[Signal], placeholders: Mapping[str, str]) -> str:
    """Give each meaning one row, with the names of all the signals that have it."""
    names_by_meaning: dict[str, list[str]] = {}
    for signal in signals:
        names = names_by_meaning.setdefault(signal.means, [])
        name = f"`{_generic_name(signal.name, placeholders)}`"
        if name not in names:
            names.append(name)
    rows = [f"| {', '.join(names)} | {meaning} |\n" for meaning, names in names_by_meaning.items()]
    return "".join(["| Signal | Meaning |\n", "|---|---|\n", *rows])


def main() -> None:
    """Bring the page up to date."""
    starter = Materials(Config(validate(merge_with_defaults(ROOT / "configs" / "starter.yaml"))))
    PAGE.write_text(current_page(starter), "utf-8")


if __name__ == "__main__":
    main()
