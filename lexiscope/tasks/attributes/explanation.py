"""Explain the fused model's verdict on a triple in two or three sentences, by the reasons that a person would give.

A triple asks whether one word, the pivot, has an attribute that another, the comparison, lacks. The fused model adds up
signals, which are its named inputs. They come in groups, one for each knowledge source, embedding or other model.

A group's measurement is what it found for one word and the attribute: a list of facts (those of `PlainFacts` say the
attribute outright), some cosines, a `PredictedProperty` that people would list, a `PredictedTruth`, or a `Degree` on
scales of ratings. A `Verdict` holds the answer, its log-odds, the sentences, and the evidence.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from lexiscope.core.items import Item
from lexiscope.evidence.citations import Evidence, as_sentence
from lexiscope.tasks.attributes.data import Triple
from lexiscope.tasks.attributes.model import Belief, Verdict
from lexiscope.tasks.attributes.signals.group import SignalGroup, WordAndAttribute
from lexiscope.tasks.attributes.signals.knowledge import PlainFacts
from lexiscope.tasks.attributes.signals.properties import PredictedProperty
from lexiscope.tasks.attributes.signals.ratings import Degree
from lexiscope.tasks.attributes.signals.truth import PredictedTruth

LEAST_PROBABILITY = 0.4  # of a predicted property that is given as a reason
LEAST_TRUTH = 0.75  # of an attribute, for that to be given as a reason
# Two words' ratings are given as the reason if they differ by this many standard deviations.
LEAST_GAP_ON_EXACT_SCALE = 0.1
LEAST_GAP_ON_RELATED_SCALE = 1.0
NARROW_LOG_ODDS = 0.25  # a verdict that is nearer to 0 is called narrow
CLOSE_TIE_LOG_ODDS = 0.8  # a word whose evidence adds so much has the attribute, though no source says it outright
REFUSAL_LOG_ODDS = -1.0  # the score of a triple that the model cannot weigh


class Contribution(NamedTuple):
    """What one group of signals, measured on one word and the attribute, adds to the log-odds of yes."""

    group: SignalGroup
    pair: WordAndAttribute
    measurement: object
    log_odds: float

    def evidence(self) -> Evidence:
        """Describe the measurement for the user, with what it adds."""
        described = self.group.evidence(self.pair, self.measurement)
        return described | {"kind": self.group.kind, "contribution": self.log_odds}


def refusal(reason: str) -> Verdict:
    """Say no to a triple that the model cannot weigh."""
    return Verdict(False, REFUSAL_LOG_ODDS, [f"No: {reason}."], [_baseline_evidence(reason, REFUSAL_LOG_ODDS)])


def explain(triple: Triple, baseline: float, contributions: Iterable[Contribution]) -> Verdict:
    """Decide the verdict by adding the contributions to the `baseline` log-odds, and put it into words.

    The words' ratings are given as the reason where they support the verdict, and otherwise facts or properties are.
    """
    largest_first = sorted(contributions, key=lambda contribution: -abs(contribution.log_odds))
    log_odds = sum(contribution.log_odds for contribution in largest_first) + baseline
    evidence = [contribution.evidence() for contribution in largest_first]
    evidence.append(_baseline_evidence("the log-odds before any evidence", baseline))

    of_pivot = _belief_about(triple.pivot, largest_first, sign=1)
    of_comparison = _belief_about(triple.comparison, largest_first, sign=-1)
    is_yes = log_odds > 0
    opening = "Yes" if is_yes else "No"
    if abs(log_odds) < NARROW_LOG_ODDS:
        opening += ", narrowly"
    if sentence_on_ratings := _sentence_on_ratings(triple, is_yes, largest_first):
        sentences = [f"{opening}.", sentence_on_ratings]
    elif is_yes:
        sentences = _sentences_for_yes(triple, opening, of_pivot, of_comparison)
    else:
        sentences = _sentences_for_no(triple, opening, of_pivot, of_comparison)
    return Verdict(is_yes, log_odds, sentences, evidence, of_pivot, of_comparison)


def _baseline_evidence(text: str, log_odds: float) -> Evidence:
    return {"word": "", "source": "baseline", "text": text, "kind": "baseline", "contribution": log_odds}


def _sentences_for_yes(triple: Triple, opening: str, of_pivot: Belief, of_comparison: Belief) -> list[str]:
    """Follow the opening word with the reason that the pivot has the attribute, and a word on the comparison."""
    pivot, comparison, attribute = triple.texts
    if of_pivot.reason is None:
        closer = f'"{attribute}" is more closely tied to {pivot} than to {comparison}'
        return [f"{opening}.", f"No source says it outright, but {closer}."]
    if of_comparison.reason:
        return [f"{opening}.", of_pivot.reason, f"The evidence is weaker for {comparison}."]
    return [f"{opening}.", of_pivot.reason, f"Nothing says that of {comparison}."]


def _sentences_for_no(triple: Triple, opening: str, of_pivot: Belief, of_comparison: Belief) -> list[str]:
    """Follow the opening word with the reasons that either word has the attribute, or say that there are none."""
    pivot, comparison, attribute = triple.texts
    clearly_more = f"clearly more to {pivot} than to {comparison}"
    if of_pivot.reason and of_comparison.reason:
        return [f"{opening}: it holds for both.", of_pivot.reason, of_comparison.reason]
    if of_comparison.reason:
        return [f"{opening}: it does not set {pivot} apart.", of_comparison.reason]
    if of_pivot.reason:
        doubt = f'But the rest of the evidence does not tie "{attribute}" {clearly_more}.'
        return [f"{opening}.", of_pivot.reason, doubt]
    return [f"{opening}.", f'No source says it of {pivot}, and "{attribute}" is not tied {clearly_more}.']


def _belief_about(word: Item, contributions: Sequence[Contribution], sign: int) -> Belief:
    """Judge whether a word has the attribute. The reason is the first plain fact, or else a likely property or truth.

    `sign` is 1 if the word's having it counts for yes, and -1 if that counts for no.
    """
    of_word = [contribution for contribution in contributions if contribution.pair.word == word]
    measurements = (contribution.measurement for contribution in of_word)
    truth = next(
        (each.probability for each in measurements if isinstance(each, PredictedTruth) and each.is_judged), None
    )
    reasons = [contribution for contribution in of_word if isinstance(contribution.group, PlainFacts)]
    reasons += [contribution for contribution in of_word if _is_likely_property(contribution.measurement)]
    if truth is not None and truth >= LEAST_TRUTH:
        reasons += [contribution for contribution in of_word if isinstance(contribution.measurement, PredictedTruth)]
    if reasons:
        return Belief(True, as_sentence(reasons[0].evidence()["clause"]), truth)
    return Belief(sign * sum(contribution.log_odds for contribution in of_word) >= CLOSE_TIE_LOG_ODDS, truth=truth)


def _is_likely_property(measurement: object) -> bool:
    """Tell whether a measurement is a predicted property that is sure enough to give as a reason."""
    if not isinstance(measurement, PredictedProperty):
        return False
    # A word is in the domain if the norms were collected on words of its kind.
    return measurement.is_in_domain and measurement.probability >= LEAST_PROBABILITY


def _sentence_on_ratings(triple: Triple, is_yes: bool, contributions: Sequence[Contribution]) -> str | None:
    """Give a sentence on the two words' ratings, if those differ clearly and in the way that the verdict says.

    A degree's `z_score` is a mean over all the scales that measure the attribute, and higher is more of it. Its other
    fields are of the main scale, which is quoted: `rating` is in that scale's unit, `direction` is -1 if a low rating
    is much of the attribute, and `is_exact` says that the scale is named for the attribute, as size is for big.
    """
    degree_of_word = {
        contribution.pair.word: contribution.measurement
        for contribution in contributions
        if isinstance(contribution.measurement, Degree)
    }
    if len(degree_of_word) < 2:
        return None
    of_pivot = degree_of_word[triple.pivot]
    of_comparison = degree_of_word[triple.comparison]
    gap = of_pivot.z_score - of_comparison.z_score
    gap_on_quoted_scale = (of_pivot.rating - of_comparison.rating) * of_pivot.direction
    least_gap = LEAST_GAP_ON_EXACT_SCALE if of_pivot.is_exact else LEAST_GAP_ON_RELATED_SCALE
    agrees_with_verdict = (gap > 0) == is_yes
    quoted_scale_disagrees = gap * gap_on_quoted_scale <= 0
    if not agrees_with_verdict or quoted_scale_disagrees or abs(gap) < least_gap:
        return None

    pivot, comparison, attribute = triple.texts
    sentence = (
        f'On the scale "{of_pivot.scale}" ({of_pivot.dataset}), {pivot} is predicted to be rated '
        f"{of_pivot.rating:.1f}, and {comparison} {of_comparison.rating:.1f}."
    )
    if of_pivot.direction < 0:
        sentence += f' There, lower means more "{attribute}".'
    return sentence
