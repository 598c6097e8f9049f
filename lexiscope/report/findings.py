"""A few sentences on each study. One thing is called better than another only on a paired test."""

from collections.abc import Iterator
from math import isnan
from typing import Any, NamedTuple

from lexiscope.core.scores import System
from lexiscope.report.blocks import Number, difference, listing, score
from lexiscope.report.published import published
from lexiscope.report.study import Study, is_confirmed, system_name, system_of

METRIC_NAMES = {"precision@10": "precision@10", "pearson": "Pearson r", "macro-f1": "macro-F1"}
SPLIT_NAMES = {
    "mean": "held-out concepts",
    "pairs": "held-out pairs",
    "unseen": "pairs of unseen items",
    "test": "test triples",
    "validation": "validation triples",
}


class Finding(NamedTuple):
    study: Study
    figure: Number
    caption: str
    sentences: list[str]


def measure_name(study: Study, split: str) -> str:
    return f"{METRIC_NAMES[study.metric]} on {SPLIT_NAMES[split]}"


def finding(study: Study) -> Finding | None:
    if (system := study.featured) is None:
        return None
    own = [row for split in study.splits for row in study.ranking(split, **system._asdict())]
    split = own[0].split
    scores = listing(f"{score(row)} on {SPLIT_NAMES[row.split]}" for row in own)
    sentences = [
        f"The model {system_name(system)} reaches a {METRIC_NAMES[study.metric]} of {scores}.",
        *_against_other_models(study, system, split),
        *_embeddings(study, split),
        *_ablations(study),
        *_published(study),
    ]
    return Finding(study, score(own[0]), f"{measure_name(study, split)}, {system_name(system)}", sentences)


def _verdict(test: Any, rival: str) -> str:
    gap = difference(test)
    if is_confirmed(test):
        return f"is {'better' if test.difference > 0 else 'worse'} than {rival} with a paired difference of {gap}"
    if isnan(test.p_holm):
        return f"differs from {rival} by {gap}, with too little data for a test"
    return f"differs from {rival} by {gap}, which the corrected paired test does not confirm"


def _against_other_models(study: Study, system: System, split: str) -> Iterator[str]:
    for row in study.ranking(split):
        if row.model != system.model and (test := study.paired_test(system, system_of(row), split)):
            opening = f"On {SPLIT_NAMES[split]} it" if len(study.splits) > 1 else "It"
            yield f"{opening} {_verdict(test, f'its strongest tested rival, {system_name(system_of(row))},')}."
            return


def _embeddings(study: Study, split: str) -> Iterator[str]:
    rows = study.ranking(split, embedding=list(study.run["embeddings"]))
    alike = [system_of(row) for row in rows if row.model == rows[0].model]
    if len(alike) > 1 and (test := study.paired_test(alike[0], alike[1], split)):
        verdict = _verdict(test, f"the next, {alike[1].embedding},")
        yield f"Under {alike[0].model}, the leading embedding, {alike[0].embedding}, {verdict}."


def _ablations(study: Study) -> Iterator[str]:
    rows = next(filter(None, map(study.ablations, study.splits)), [])
    losses = [
        f"{row.variant.removeprefix('without-')} ({difference(row).text})"
        for row in rows
        if is_confirmed(row) and row.difference < 0
    ]
    if losses:
        each = "each of " if len(losses) > 1 else ""
        yield f"On {SPLIT_NAMES[rows[0].split]}, {rows[0].model} does worse without {each}{listing(losses)}."
    elif rows:
        yield f"The tests confirm no loss from removing any one input of {rows[0].model}."


def _published(study: Study) -> Iterator[str]:
    if work := published(study):
        best = work["best"]
        for row in study.ranking(best["split"], model=best["model"])[:1]:
            yield (
                f"The {best['name']} of {work['source']} scored {best['value']}; "
                f"the same method here, at its best ({system_name(system_of(row))}), scores {score(row)}."
            )
