"""A few sentences on each study. One thing is called better than another only on a paired test."""

from collections.abc import Iterator
from math import isnan

from lexiscope.core.metrics import System
from lexiscope.core.scores import Comparison
from lexiscope.report.blocks import Section, difference, listing, score
from lexiscope.report.published import published
from lexiscope.report.study import (
    Study,
    is_confirmed,
    system_name,
)


def in_short(study: Study) -> Section:
    if (system := study.featured) is None:
        return Section("In short", "", [])
    own = [row for split in study.splits for row in study.ranking(split, **system._asdict())]
    split = own[0].split
    scores = listing(f"{score(row)} on {study.task.reported_splits[row.split]}" for row in own)
    sentences = [
        f"The model {system_name(system)} reaches a {study.task.metrics[study.metric].title} of {scores}.",
        *_against_other_models(study, system, split),
        *_ablations(study),
        *_published(study),
    ]
    return Section("In short", "", [" ".join(sentences)], is_open=True)


def _verdict(study: Study, test: Comparison, rival: str) -> str:
    gap = difference(test)
    if is_confirmed(test):
        judged = "better" if study.merit(test.difference) > 0 else "worse"
        return f"is {judged} than {rival} with a paired difference of {gap}"
    if isnan(test.p_holm):
        return f"differs from {rival} by {gap}, with too little data for a test"
    return f"differs from {rival} by {gap}, so no difference was detected"


def _against_other_models(study: Study, system: System, split: str) -> Iterator[str]:
    for row in study.ranking(split):
        if row.model != system.model and (test := study.paired_test(system, row.system, split)):
            opening = f"On {study.task.reported_splits[split]} it" if len(study.splits) > 1 else "It"
            yield f"{opening} {_verdict(study, test, f'its strongest tested rival, {system_name(row.system)},')}."
            return


def _ablations(study: Study) -> Iterator[str]:
    for split in study.splits:
        rows, items = study.ablations(split), study.task.reported_splits[split]
        losses = [
            f"{row.variant.removeprefix('without-')} ({difference(row).text})"
            for row in rows
            if is_confirmed(row) and study.merit(row.difference) < 0
        ]
        if losses:
            each = "each of " if len(losses) > 1 else ""
            yield f"On {items}, {rows[0].model} does worse without {each}{listing(losses)}."
        elif rows:
            yield f"On {items}, no loss from removing one input was detected. The worst case is {difference(rows[0])}."


def _published(study: Study) -> Iterator[str]:
    if work := published(study):
        best = work.best
        for row in study.ranking(best.split, model=best.model)[:1]:
            yield (
                f"The {best.name} of {work.source} scored {best.value}; "
                f"the same method here, at its best ({system_name(row.system)}), scores {score(row)}."
            )
