"""EDAM: yes when some component finds the attribute for the pivot and not for the comparison."""

import json
from collections import defaultdict
from collections.abc import Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from lexiscope.evidence.citations import citation
from lexiscope.evidence.source import INHERITED, MAX_DEPTH, Support, strongest
from lexiscope.modelling.resources import Arrays, Context
from lexiscope.tasks.attributes.answer import Answer, attribute_terms, macro_f1, supports_for
from lexiscope.tasks.attributes.data import Triple, Triples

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


def _components(components: Sequence[str], context: Context) -> dict[str, list[str]]:
    return {c: [name for name, source in context.sources.items() if source.kind in KINDS[c]] for c in components}


def fit(data: Triples, context: Context, components: Sequence[str]) -> Arrays:
    """Choose each source's rule in turn for the best macro-F1, until none improves."""
    groups = _components(components, context)

    def accepted(name: str, word: str, attribute: str) -> list[bool]:
        if (key := (name, word, attribute)) not in context.memo:
            source = context.sources[name]
            found = supports_for(word, attribute, source, context.lexicon)
            context.memo[key] = [any(map(rule.accepts, found)) for rule in RULES[source.kind]]
        return context.memo[key]

    # By source: rule, word (pivot or comparison), triple.
    has = {
        name: np.array([[accepted(name, word, t.attribute) for word in t[:2]] for t in data.triples]).T
        for names in groups.values()
        for name in names
    }

    def quality(choice: dict[str, int]) -> float:
        predicted = np.zeros(len(data.labels), bool)
        for names in filter(None, groups.values()):
            pivot, comparison = np.any([has[name][choice[name]] for name in names], axis=0)
            predicted |= pivot & ~comparison
        return float(macro_f1(data.labels, predicted))

    choice, before = dict.fromkeys(has, 0), -1.0
    while quality(choice) > before:
        before = quality(choice)
        for name in has:
            choice = max([choice, *(choice | {name: rule} for rule in range(len(has[name])))], key=quality)
    rules = {
        component: {name: RULES[context.sources[name].kind][choice[name]]._asdict() for name in names}
        for component, names in groups.items()
    }
    return {**context.origins(), "rules": np.array(json.dumps(rules))}


def predict(model: Arrays, triples: Sequence[Triple], context: Context) -> list[Answer]:
    components = {
        component: [(context.sources[name], Rule(**rule)) for name, rule in rules.items()]
        for component, rules in json.loads(str(model["rules"])).items()
    }

    def evidence(word: str, attribute: str) -> list[dict[str, Any] | None]:
        """For each component, the best fact of its first source that has one."""
        items: list[dict[str, Any] | None] = []
        for rules in components.values():
            items.append(None)
            for source, rule in rules:
                if found := list(filter(rule.accepts, supports_for(word, attribute, source, context.lexicon))):
                    items[-1] = citation(word, strongest(found), source)
                    break
        return items

    kinds = [EVIDENCE_NAMES[component] for component in components]
    terms = {attribute: attribute_terms(attribute, context.lexicon) for attribute in {t.attribute for t in triples}}
    asked = defaultdict(set)
    for pivot, comparison, attribute in triples:
        asked[pivot].add(attribute)
        asked[comparison].add(attribute)
    # Word by word, so that its facts are read once. Most attributes are in none of them.
    found = {}
    for word in sorted(asked):
        concept = context.lexicon.concept(word)
        known = {term for rules in components.values() for source, _ in rules for term in source.terms(concept)}
        found[word] = {name: evidence(word, name) for name in asked[word] if known.issuperset(terms[name])}
    nothing = [None] * len(kinds)
    return [_answer(t, kinds, *(found[word].get(t.attribute, nothing) for word in t[:2])) for t in triples]


def _answer(triple: Triple, kinds: list[str], of_pivot: list[Any], of_comparison: list[Any]) -> Answer:
    pivot, comparison, attribute = triple
    sides = list(zip(kinds, of_pivot, of_comparison, strict=True))
    if telling := [(kind, item) for kind, item, other in sides if item and not other]:
        kind, item = telling[0]
        text = f"Yes: {item['clause']}, and no {kind} links {comparison} to {attribute}."
        return Answer(True, len(telling) / len(kinds), text, [item for _, item in telling])
    for _, item, other in sides:
        if item:
            return Answer(False, 0.0, f"No, both have it: {item['clause']}; {other['clause']}.", [item, other])
    any_kind = " or ".join(filter(None, [", ".join(kinds[:-1]), kinds[-1]]))
    if other := next(filter(None, of_comparison), None):
        return Answer(False, 0.0, f"No: {other['clause']}, but no {any_kind} links {pivot} to {attribute}.", [other])
    return Answer(False, 0.0, f"No: no {any_kind} links {pivot} or {comparison} to {attribute}.", [])
