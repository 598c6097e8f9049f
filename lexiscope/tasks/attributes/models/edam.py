"""EDAM, the explainable model of Stepanjans and Freitas (2019).

It has three components, which look an attribute up in definitions (dbm), in a commonsense knowledge graph (ckg) and
in descriptions of images (vfm). It says yes when any of them finds the attribute for the first word of a triple, the
pivot, and not for the second, the comparison. A term is a content word in its dictionary form.

A `Support` is a source's fact as it bears on one word, and `supports_for` lists those that have the attribute in them
and do not deny it. `Evidence` is a fact as the user sees it, with a "clause" that puts it into words. A `Verdict` holds
the answer, its score, the sentences that explain it, and the evidence.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, product
from typing import Literal, NamedTuple, get_args

import numpy as np

from lexiscope.core.items import Item, take
from lexiscope.core.trials import NO_EMBEDDING
from lexiscope.evidence.citations import Evidence, as_sentence, citation
from lexiscope.evidence.facts import INHERITED, MAX_DEPTH, Support, strongest
from lexiscope.evidence.source import Source
from lexiscope.language.words import lookup_terms
from lexiscope.modelling.model import learned
from lexiscope.modelling.resources import Resources
from lexiscope.tasks.attributes.data import Triple, Triples
from lexiscope.tasks.attributes.model import AttributeModel, Belief, Verdict, macro_f1_of, supports_for
from lexiscope.tasks.attributes.signals.group import MeasuredPairs, halves_of
from lexiscope.tasks.attributes.signals.knowledge import SourceLinks

Component = Literal["dbm", "ckg", "vfm"]
COMPONENTS = get_args(Component)
SOURCE_KINDS = {"dbm": ("definition",), "ckg": ("commonsense",), "vfm": ("visual", "scene")}
EVIDENCE_NAMES = {"dbm": "definition", "ckg": "commonsense edge", "vfm": "image"}

FactByComponent = list[Evidence | None]  # each component's best fact that gives an attribute to a word, if any


class FactFilter(NamedTuple):
    """Which of a source's facts count as evidence that a word has an attribute."""

    depth: int = 0  # through how many supertypes a fact may be inherited
    own_sense_only: bool = False  # facts about the word's other senses do not count
    min_weight: float = 0  # in the source's unit, such as a number of images
    backward: bool = True  # the word may be the object of the fact, and not its subject
    partial: bool = True  # the attribute may be one word of a phrase
    inherited: bool = True  # the attribute may be that of a related object in a scene

    def accepts(self, support: Support) -> bool:
        """Tell whether a fact, as it bears on a word, passes every condition.

        The fact is `backward` if the word is its object, as horse is in "mane PartOf horse". It is `whole` if the term
        is all that its end of the fact says, which stripe is not in "zebra HasA black stripes".
        """
        fact = support.fact
        return (
            support.depth <= self.depth
            and (support.is_meant_sense or not self.own_sense_only)
            and fact.weight >= self.min_weight
            and (self.backward or not fact.backward)
            and (self.partial or fact.whole)
            and (self.inherited or fact.relation != INHERITED)
        )


# The filters among which training chooses, by kind of source. It starts from the first of each.
DEFINITION_DEPTHS = (1, 0, *range(2, MAX_DEPTH + 1))
FEWEST_IMAGES = (0, 2, 3, 5, 10, 20, 50)
CANDIDATE_FILTERS = {
    "definition": [
        FactFilter(depth=depth, own_sense_only=is_strict)
        for depth, is_strict in product(DEFINITION_DEPTHS, (False, True))
    ],
    "commonsense": [
        FactFilter(min_weight=weight, backward=backward, partial=partial)
        for weight, backward, partial in product((0, 1, 2), (True, False), (True, False))
    ],
    "visual": [FactFilter(min_weight=images) for images in FEWEST_IMAGES],
    "scene": [
        FactFilter(min_weight=images, inherited=inherited)
        for images, inherited in product(FEWEST_IMAGES, (True, False))
    ],
}


@dataclass
class Edam(AttributeModel):
    """A model that learns only which of each source's facts to count. It may be given just some of the components."""

    embeddings = NO_EMBEDDING

    components: tuple[Component, ...] = COMPONENTS

    filters: dict[str, dict[str, FactFilter]] = learned()  # by component, and then by source

    @property
    def knowledge(self) -> tuple[str, ...]:
        return tuple(kind for component in self.components for kind in SOURCE_KINDS[component])

    def learn(self, data: Triples, resources: Resources) -> None:
        sources = resources.sources
        sources_of_component = {
            component: [name for name, source in sources.items() if source.kind in SOURCE_KINDS[component]]
            for component in self.components
        }
        # A pair is a word with an attribute, and its links are its `supports_for`. All folds share the look-ups.
        measured, rows = MeasuredPairs.holding(halves_of(data.triples), resources)
        has_attribute = {}
        for name in chain.from_iterable(sources_of_component.values()):
            links = take(measured.measurements(SourceLinks(name, sources[name], resources.language)), rows)
            has_attribute[name] = _has_attribute_by_filter(links, sources[name]).reshape(-1, 2, len(data.triples))
        chosen = _choose_filters(has_attribute, list(sources_of_component.values()), data.labels)
        self.filters = {
            component: {name: CANDIDATE_FILTERS[sources[name].kind][chosen[name]] for name in names}
            for component, names in sources_of_component.items()
        }

    def predict(self, triples: Sequence[Triple], resources: Resources) -> list[Verdict]:
        facts = self._look_up(triples, resources)
        evidence_names = [EVIDENCE_NAMES[component] for component in self.filters]
        no_facts: FactByComponent = [None] * len(self.filters)
        verdicts = []
        for triple in triples:
            pivot_facts = facts.get((triple.pivot, triple.attribute), no_facts)
            comparison_facts = facts.get((triple.comparison, triple.attribute), no_facts)
            verdict = _verdict(triple, evidence_names, pivot_facts, comparison_facts)
            verdicts.append(verdict._replace(of_pivot=_belief(pivot_facts), of_comparison=_belief(comparison_facts)))
        return verdicts

    def _look_up(self, triples: Sequence[Triple], resources: Resources) -> dict[tuple[Item, Item], FactByComponent]:
        """Find the facts for each word and attribute. Most attributes are in none of a word's facts, and get no key."""
        attributes_of_word = defaultdict(set)
        for pivot, comparison, attribute in triples:
            attributes_of_word[pivot].add(attribute)
            attributes_of_word[comparison].add(attribute)
        attributes = {triple.attribute for triple in triples}
        terms_of_attribute = {attribute: lookup_terms(attribute.word, resources.language) for attribute in attributes}
        sources = [resources.sources[name] for filters in self.filters.values() for name in filters]

        facts = {}
        # The index is in alphabetical order, so going through the words in that order reads each part of it once.
        for word in sorted(attributes_of_word, key=lambda item: item.text):
            terms_in_facts = frozenset().union(*(source.terms(word) for source in sources))
            for attribute in attributes_of_word[word]:
                if terms_in_facts.issuperset(terms_of_attribute[attribute]):
                    facts[word, attribute] = [
                        _best_fact(word, attribute, filters, resources) for filters in self.filters.values()
                    ]
        return facts


def _best_fact(word: Item, attribute: Item, filters: Mapping[str, FactFilter], resources: Resources) -> Evidence | None:
    """Cite the strongest accepted fact of the first source that has one. `filters` are by source."""
    for name, fact_filter in filters.items():
        source = resources.sources[name]
        accepted = list(filter(fact_filter.accepts, supports_for(word, attribute, source, resources.language)))
        if accepted:
            return citation(word.text, strongest(accepted), source)
    return None


def _has_attribute_by_filter(links: Sequence[list[Support]], source: Source) -> np.ndarray:
    """Say whether any of each pair's facts passes each candidate filter, in booleans of shape (filters, pairs)."""
    filters = CANDIDATE_FILTERS[source.kind]
    is_accepted = np.zeros((len(filters), len(links)), bool)
    for row, facts in enumerate(links):
        if facts:
            is_accepted[:, row] = [any(map(fact_filter.accepts, facts)) for fact_filter in filters]
    return is_accepted


def _choose_filters(
    has_attribute: Mapping[str, np.ndarray], components: Iterable[Sequence[str]], labels: np.ndarray
) -> dict[str, int]:
    """Choose each source's filter by coordinate ascent: one source at a time, until macro-F1 stops rising.

    Args:
        has_attribute: By source, whether a fact gives a word the attribute, of shape (filters, 2, triples). The pivot
            is first on the middle axis, and the comparison second.
        components: The names of each component's sources.
        labels: Whether each triple is discriminative.

    Returns:
        By source, the position of its filter among the candidates.
    """
    components_with_sources = [names for names in components if names]

    def f1_of(choice: dict[str, int]) -> float:
        predicted = np.zeros(len(labels), bool)
        for names in components_with_sources:
            pivot_has, comparison_has = np.any([has_attribute[name][choice[name]] for name in names], axis=0)
            predicted |= pivot_has & ~comparison_has
        return float(macro_f1_of(labels, predicted))

    choice = dict.fromkeys(has_attribute, 0)
    previous_f1 = -1.0
    while f1_of(choice) > previous_f1:
        previous_f1 = f1_of(choice)
        for name, by_filter in has_attribute.items():
            alternatives = [choice | {name: position} for position in range(len(by_filter))]
            choice = max([choice, *alternatives], key=f1_of)  # a tie keeps the present filter
    return choice


def _belief(facts: FactByComponent) -> Belief:
    """Take a word to have the attribute if any component has a fact that says so."""
    fact = next(filter(None, facts), None)
    return Belief(has_it=True, reason=as_sentence(fact["clause"])) if fact else Belief()


def _verdict(
    triple: Triple, evidence_names: list[str], pivot_facts: FactByComponent, comparison_facts: FactByComponent
) -> Verdict:
    """Decide a triple from each component's fact, if any, for each word. The score is the share that say yes."""
    pivot, comparison, attribute = triple.texts
    by_component = list(zip(evidence_names, pivot_facts, comparison_facts, strict=True))
    of_pivot_alone = {
        name: of_pivot for name, of_pivot, of_comparison in by_component if of_pivot and not of_comparison
    }
    if of_pivot_alone:
        name, fact = next(iter(of_pivot_alone.items()))
        sentence = f"Yes: {fact['clause']}, and no {name} links {comparison} to {attribute}."
        return Verdict(True, len(of_pivot_alone) / len(by_component), [sentence], list(of_pivot_alone.values()))

    for _, of_pivot, of_comparison in by_component:
        if of_pivot and of_comparison:
            sentence = f"No, both have it: {of_pivot['clause']}; {of_comparison['clause']}."
            return Verdict(False, 0.0, [sentence], [of_pivot, of_comparison])

    *first_names, last_name = evidence_names
    any_evidence = f"{', '.join(first_names)} or {last_name}" if first_names else last_name
    if of_comparison := next(filter(None, comparison_facts), None):
        sentence = f"No: {of_comparison['clause']}, but no {any_evidence} links {pivot} to {attribute}."
        return Verdict(False, 0.0, [sentence], [of_comparison])
    return Verdict(False, 0.0, [f"No: no {any_evidence} links {pivot} or {comparison} to {attribute}."], [])
