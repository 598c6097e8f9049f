"""The few sentences that open each study. One thing is called better than another only on a paired test."""

from math import isnan

from lexiscope.core.metrics import System
from lexiscope.core.scores import Comparison, Score
from lexiscope.report.blocks import Section
from lexiscope.report.cells import difference_cell, p_value_cell, score_cell
from lexiscope.report.published import published_work
from lexiscope.report.study import SIGNIFICANCE_LEVEL, Study, is_reliable
from lexiscope.report.wording import join_with_and, system_name


def in_short(study: Study) -> Section:
    """Say how well the featured system does: alone, against its best rival, without its inputs, and against a paper."""
    system = study.featured_system
    if system is None:
        return Section("In short", [])
    scores = [score for split in study.splits for score in study.ranking(split, **system._asdict())]
    sentences = [
        _scores_sentence(study, system, scores),
        _rival_sentence(study, system, scores[0].split),
        *(_ablation_sentence(study, split) for split in study.splits),
        _published_sentence(study),
    ]
    paragraph = " ".join(sentence for sentence in sentences if sentence)
    return Section("In short", [paragraph], is_open=True)


def _scores_sentence(study: Study, system: System, scores: list[Score]) -> str:
    phrases = [f"{score_cell(score)} on {study.task.reported_splits[score.split]}" for score in scores]
    return f"The model {system_name(system)} reaches a {study.headline_title} of {join_with_and(phrases)}."


def _rival_sentence(study: Study, system: System, split: str) -> str | None:
    """Compare a system with the best other model that it was tested against."""
    subject = f"On {study.task.reported_splits[split]} it" if len(study.splits) > 1 else "It"
    for rival in study.ranking(split):
        comparison = study.comparison(system, rival.system, split)
        if comparison and rival.model != system.model:
            rival_phrase = f"its strongest tested rival, {system_name(rival.system)},"
            return f"{subject} {_verdict(study, comparison, rival_phrase)}."
    return None


def _verdict(study: Study, comparison: Comparison, rival_phrase: str) -> str:
    """Word the outcome of a paired test as the predicate of a sentence."""
    difference = difference_cell(comparison)
    if is_reliable(comparison):
        judgement = "better" if study.merit(comparison.difference) > 0 else "worse"
        return f"is {judgement} than {rival_phrase} with a paired difference of {difference}"
    return f"differs from {rival_phrase} by {difference}, {_why_unreliable(comparison)}"


def _why_unreliable(comparison: Comparison) -> str:
    """Write a clause on why a difference does not count, which its interval alone may seem to contradict."""
    if isnan(comparison.p_holm):
        return "with too little data for a test"
    clause = f"but its corrected p is {p_value_cell(comparison.p_holm)}, so no difference was detected"
    interval_excludes_zero = comparison.ci_low > 0 or comparison.ci_high < 0
    if interval_excludes_zero:
        clause += f": that takes a p below {SIGNIFICANCE_LEVEL} after correction for the number of tests"
        clause += ", and the interval is not corrected"
    return clause


def _ablation_sentence(study: Study, split: str) -> str | None:
    """Name the inputs without which the fused model does reliably worse."""
    ablations = study.ablations(split)
    if not ablations:
        return None
    worst = ablations[0]
    opening = f"On {study.task.reported_splits[split]},"
    losses = [
        f"{ablation.variant.removeprefix('without-')} ({difference_cell(ablation).value_text})"
        for ablation in ablations
        if is_reliable(ablation) and study.merit(ablation.difference) < 0
    ]
    if not losses and is_reliable(worst):
        return f"{opening} {worst.model} does better without any one of its inputs."
    if not losses:
        change = difference_cell(worst)
        return f"{opening} the worst change from removing one input is {change}, {_why_unreliable(worst)}."
    each_of = "each of " if len(losses) > 1 else ""
    return f"{opening} {worst.model} does worse without {each_of}{join_with_and(losses)}."


def _published_sentence(study: Study) -> str | None:
    """Set a published work's best score beside that of the same method in this run."""
    work = published_work(study)
    if work is None:
        return None
    ranking = study.ranking(work.best.split, model=work.best.model)
    if not ranking:
        return None
    best_here = ranking[0]
    return (
        f"The {work.best.name} of {work.source} scored {work.best.value}; "
        f"the same method here, at its best ({system_name(best_here.system)}), scores {score_cell(best_here)}."
    )
