"""EDAM: yes when some component finds the attribute for the pivot and not for the comparison."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Literal, NamedTuple, get_args

import numpy as np

from lexiscope.core.items import Item
from lexiscope.evidence.citations import Evidence, citation
from lexiscope.evidence.source import INHERITED, MAX_DEPTH, Source, Support, strongest
from lexiscope.language.words import terms_of_word
from lexiscope.modelling.model import learned
from lexiscope.modelling.resources import Resources
from lexiscope.tasks.attributes.data import Triple, Triples
from lexiscope.tasks.attributes.model import Answer, AttributeModel, macro_f1_of, supports_for
from lexiscope.tasks.attributes.signals import Links, Pair

Component = Literal["dbm", "ckg", "vfm"]
COMPONENTS = get_args(Component)
KINDS = {"dbm": ("definition",), "ckg": ("commonsense",), "vfm": ("visual", "scene")}
EVIDENCE_NAMES = {"dbm": "definition", "ckg": "commonsense edge", "vfm": "image"}


class Rule(NamedTuple):
    """Which of a source's facts count."""

    depth: int = 0
    own_sense_only: bool = False
    min_weight: float = 0
    backward: bool = True
    partial: bool = True  # the attribute may be one word of a phrase
    inherited: bool = True  # from related objects in a scene

    def accepts(self, support: Support) -> bool:
        fact = support.fact
        return (
            support.depth <= self.depth
            and (support.own_sense or not self.own_sense_only)
            and fact.weight >= self.min_weight
            and (self.backward or not fact.backward)
            and (self.partial or fact.whole)
            and (self.inherited or fact.relation != INHERITED)
        )


BOTH = (True, False)
RULES = {
    "definition": [Rule(depth, own) for depth, own in product((1, 0, *range(2, MAX_DEPTH + 1)), (False, True))],
    "commonsense": [Rule(0, False, *options) for options in product((0, 1, 2), BOTH, BOTH)],
    "visual": [Rule(min_weight=weight) for weight in (0, 2, 3, 5, 10, 20, 50)],
    "scene": [Rule(min_weight=weight, inherited=keep) for weight, keep in product((0, 2, 3, 5, 10, 20, 50), BOTH)],
}


@dataclass
class Edam(AttributeModel):
    embeddings = "none"

    components: tuple[Component, ...] = COMPONENTS

    rules: dict[str, dict[str, Rule]] = learned()  # by component and source

    @property
    def knowledge(self) -> tuple[str, ...]:
        return tuple(kind for component in self.components for kind in KINDS[component])

    def learn(self, data: Triples, resources: Resources) -> None:
        """Choose each source's rule in turn for the best macro-F1, until none improves."""
        sources = resources.sources
        groups = {own: [name for name in sources if sources[name].kind in KINDS[own]] for own in self.components}
        has = {name: _accepted(data.triples, sources[name], resources) for names in groups.values() for name in names}

        def quality(choice: dict[str, int]) -> float:
            predicted = np.zeros(len(data.labels), bool)
            for names in filter(None, groups.values()):
                pivot, comparison = np.any([has[name][choice[name]] for name in names], axis=0)
                predicted |= pivot & ~comparison
            return float(macro_f1_of(data.labels, predicted))

        choice, before = dict.fromkeys(has, 0), -1.0
        while quality(choice) > before:
            before = quality(choice)
            for name in has:
                choice = max([choice, *(choice | {name: rule} for rule in range(len(has[name])))], key=quality)
        self.rules = {
            component: {name: RULES[sources[name].kind][choice[name]] for name in names}
            for component, names in groups.items()
        }

    def predict(self, triples: Sequence[Triple], resources: Resources) -> list[Answer]:
        asked = defaultdict(set)
        for pivot, comparison, attribute in triples:
            asked[pivot].add(attribute)
            asked[comparison].add(attribute)
        terms = {own: terms_of_word(own.word, resources.language) for own in {triple.attribute for triple in triples}}
        sources = [resources.sources[name] for rules in self.rules.values() for name in rules]
        # Word by word, so that its facts are read once. Most attributes are in none of them.
        found = {}
        for word in sorted(asked, key=lambda item: item.text):
            known = {term for source in sources for term in source.terms(word)}
            found[word] = {
                own: self._facts(word, own, resources) for own in asked[word] if known.issuperset(terms[own])
            }
        kinds = [EVIDENCE_NAMES[component] for component in self.rules]
        nothing: list[Evidence | None] = [None] * len(kinds)
        return [
            _answer(
                own,
                kinds,
                found[own.pivot].get(own.attribute, nothing),
                found[own.comparison].get(own.attribute, nothing),
            )
            for own in triples
        ]

    def _facts(self, word: Item, attribute: Item, resources: Resources) -> list[Evidence | None]:
        """For each component, the best fact of its first source that has one."""

        def best(rules: dict[str, Rule]) -> Evidence | None:
            for name, rule in rules.items():
                source = resources.sources[name]
                if found := list(filter(rule.accepts, supports_for(word, attribute, source, resources.language))):
                    return citation(word.text, strongest(found), source)
            return None

        return [best(rules) for rules in self.rules.values()]


def _accepted(triples: Sequence[Triple], source: Source, resources: Resources) -> np.ndarray:
    """By rule, word (pivot or comparison) and triple: whether the source has a fact that the rule accepts."""
    facts = Links(source.name, source, resources.language)
    ties = facts.ties([Pair(word, triple.attribute) for triple in triples for word in triple[:2]])
    accepted = [[any(map(rule.accepts, found)) for found in ties] for rule in RULES[source.kind]]
    return np.array(accepted).reshape(-1, len(triples), 2).transpose(0, 2, 1)


def _answer(
    triple: Triple, kinds: list[str], of_pivot: list[Evidence | None], of_comparison: list[Evidence | None]
) -> Answer:
    pivot, comparison, attribute = triple.texts
    sides = list(zip(kinds, of_pivot, of_comparison, strict=True))
    if telling := [(kind, fact) for kind, fact, other in sides if fact and not other]:
        kind, first = telling[0]
        text = f"Yes: {first['clause']}, and no {kind} links {comparison} to {attribute}."
        return Answer(True, len(telling) / len(kinds), [text], [fact for _, fact in telling])
    for _, fact, other in sides:
        if fact and other:
            return Answer(False, 0.0, [f"No, both have it: {fact['clause']}; {other['clause']}."], [fact, other])
    any_kind = " or ".join(filter(None, [", ".join(kinds[:-1]), kinds[-1]]))
    if other := next(filter(None, of_comparison), None):
        return Answer(False, 0.0, [f"No: {other['clause']}, but no {any_kind} links {pivot} to {attribute}."], [other])
    return Answer(False, 0.0, [f"No: no {any_kind} links {pivot} or {comparison} to {attribute}."], [])
