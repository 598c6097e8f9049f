"""Which step makes each file, so that a step's signature can cover all that it is built from.

Snakemake alone would miss a change upstream once a killed run has deleted the file in between.
"""

import hashlib
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path

from lexiscope.pipeline.config import BUILT_IN_SOURCES
from lexiscope.pipeline.plan import Plan
from lexiscope.pipeline.step import Step
from lexiscope.tasks.registry import TASKS


def _makers(plan: Plan) -> Iterator[tuple[Path, Callable[[], Step]]]:
    folder, settings = plan.folder, plan.settings
    yield from ((path, plan.wordnet) for path in folder.wordnet)
    yield from ((folder.common_words, plan.common_words), (folder.tagger, plan.train_tagger))
    yield from ((folder.analysis("roles", "metrics"), plan.score_roles), (folder.metrics, plan.metrics))
    yield folder.report, plan.report
    for (role, name), entry in plan.entries.items():
        yield from ((plan.verified / file.name, partial(plan.download, file.name)) for file in entry.files)
        is_encoder = entry.format == "encoder"
        yield (
            folder.table(role, name),
            partial(plan.encode_common, name) if is_encoder else partial(plan.table, role, name),
        )
    for name in settings.embeddings:
        yield plan.hub_receipt(name), partial(plan.download_model, name)
        yield folder.synset_words(name), partial(plan.synset_words, name)
        for pair in ((task, dataset) for task, datasets in settings.datasets.items() for dataset in datasets):
            yield folder.encodings(name, *pair), partial(plan.encode_dataset, name, *pair)
    yield from ((folder.index(name), partial(plan.index, name)) for name in (*BUILT_IN_SOURCES, *settings.knowledge))
    for task in settings.datasets:
        scores = [folder.predictions(task), *(folder.analysis(task, name) for name in TASKS[task].analyses)]
        yield from ((path, partial(plan.score, task)) for path in scores)
        yield from ((folder.trial(t), partial(plan.predict, **t._asdict())) for t in plan.trials(task))
        yield from ((folder.final_model(t), partial(plan.fit_final, **t._asdict())) for t in plan.final_models(task))


def signer(plan: Plan) -> Callable[[Step], str]:
    makers = dict(_makers(plan))

    @cache
    def of_file(path: Path) -> str:
        return hashlib.sha256(of_step(makers[path]()).encode()).hexdigest() if path in makers else ""

    def of_step(step: Step) -> str:
        return step.signature(hashlib.sha256("".join(sorted(set(map(of_file, step.inputs)))).encode()).hexdigest()[:16])

    return of_step
