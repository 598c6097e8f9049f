"""Take traits from a word's definitions, and from the edges of knowledge sources.

An *item* is a word resolved to its sense. A *phrase* is a property worded so that it can follow a subject, and a *term*
is a content word in its dictionary form.
"""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from more_itertools import unique_everseen

from lexiscope.core.items import Item, Synset
from lexiscope.core.protocols import Language
from lexiscope.evidence.citations import Evidence, citation
from lexiscope.evidence.facts import Fact, Support
from lexiscope.evidence.index_reader import IndexReader
from lexiscope.evidence.plainness import WELL_ATTESTED, says_plainly
from lexiscope.evidence.source import Source
from lexiscope.language.english import English
from lexiscope.language.words import normalize
from lexiscope.modelling.resources import Resources
from lexiscope.queries.norms.concepts import picks_an_alternative
from lexiscope.queries.traits.definitions import DefinitionParser
from lexiscope.queries.traits.edges import RELATIONS, EdgeWriter
from lexiscope.queries.traits.grammar import as_meaning, with_article
from lexiscope.queries.traits.trait import Ground, Trait
from lexiscope.tasks.verification.domain import PHYSICAL_ENTITY

WORDNET = "wordnet"
PARTLY_PHYSICAL = ("noun.group", "noun.communication", "noun.possession")
GLOSSES_CACHED = 4096
MOST_EDGES = 6
MOST_PARTS = 3
LEAST_ZIPF_OF_PART = 3.0

# The salience of each sort of trait. In a definition, or among edges, each counts for less than the one before it.
SALIENCE_OF_KIND = 0.8
SALIENCE_OF_MODIFIER = 0.75
SALIENCE_OF_ADJECTIVE = 0.12
SALIENCE_OF_EDGE = 0.55
SALIENCE_OF_LINK = 0.22
DECAY = 0.88
REPEATED_RELATION = 0.6
SECOND_DICTIONARY = 0.7  # a factor, since its sense may not be the same

VERB_OF_LINK = {"HasPart": "has", "PartOf": "is part of"}


class FactFinder:
    """Reads what a run's English dictionaries and commonsense sources say of things."""

    def __init__(self, language: English, resources: Resources) -> None:
        self._language = language
        self._parse = lru_cache(maxsize=GLOSSES_CACHED)(DefinitionParser(language).phrases)
        self._edge_writer = EdgeWriter(language)
        others = [source for source in resources.sources.values() if not source.name.startswith(WORDNET)]
        self._dictionaries = {source: IndexReader(source.path) for source in others if source.kind == "definition"}
        self._graphs = {source: IndexReader(source.path) for source in others if source.kind == "commonsense"}

    def traits(self, item: Item) -> list[Trait]:
        """List what the sources say of an item. All but WordNet are taken to speak of its word's ordinary sense."""
        sense = item.sense
        if sense is None:
            return []
        if not (sense.is_user_defined or may_be_thing(sense, self._language)):
            # The parts of an abstract word's definition say little by themselves.
            return self.meanings(item)[:1]
        traits = [*self._defined(item, sense.gloss, _dictionary_of(sense)), *self._linked(item, sense)]
        if _is_as_others_mean(item):
            # Another dictionary's kind is seldom more than a synonym of the first one's.
            has_kind = any(trait.is_kind for trait in traits)
            for dictionary, gloss in self._definitions_elsewhere(item, sense):
                defined = self._defined(item, gloss, dictionary, SECOND_DICTIONARY)
                traits += (trait for trait in defined if not (has_kind and trait.is_kind))
            traits += self._stated(item, sense)
        return traits

    def meanings(self, item: Item) -> list[Trait]:
        """Quote each of an item's definitions as a whole."""
        if item.sense is None:
            return []
        definitions = [(_dictionary_of(item.sense), item.sense.gloss)]
        if _is_as_others_mean(item):
            definitions += self._definitions_elsewhere(item, item.sense)
        return [
            self._trait(as_meaning(gloss), Ground.DEFINITION, _definition(item, gloss, dictionary), 1.0)
            for dictionary, gloss in definitions
        ]

    def _defined(self, item: Item, gloss: str, dictionary: str, weight: float = 1.0) -> Iterator[Trait]:
        for position, phrase in enumerate(self._parse(gloss)):
            if phrase.is_kind:
                salience = SALIENCE_OF_KIND
            elif phrase.text.count(" ") == 1 and phrase.text.startswith("is "):
                salience = SALIENCE_OF_ADJECTIVE
            else:
                salience = SALIENCE_OF_MODIFIER * DECAY ** max(position - 1, 0)
            yield self._trait(phrase.text, Ground.DEFINITION, _definition(item, gloss, dictionary), weight * salience)

    def _definitions_elsewhere(self, item: Item, sense: Synset) -> Iterator[tuple[str, str]]:
        """Yield each other dictionary's name and first definition of the noun, if it shares a term with WordNet's."""
        known_terms = set(self._language.terms(sense.gloss)) - {item.lemma}
        for source, index in self._dictionaries.items():
            nouns = (rows for rows in index.senses(item.lemma).values() if rows.pos == "n")
            if (rows := next(nouns, None)) and not known_terms.isdisjoint(rows.terms):
                (fact,) = index.facts(rows, range(1))
                yield source.name, fact.value

    def _linked(self, item: Item, sense: Synset) -> Iterator[Trait]:
        """Yield the parts and the wholes that WordNet gives a sense, if their names are common and not its own."""
        language = self._language
        for relation, verb in VERB_OF_LINK.items():
            targets = {normalize(target.lemmas[0]): target for target in map(language.synset, sense.linked(relation))}
            names = (name for name in targets if item.lemma not in name and self._is_usual_name(name, targets[name]))
            for name in islice(names, MOST_PARTS):
                phrase = f"{verb} {with_article(name, targets[name], language)}"
                clause = f"{item.text} {phrase} ({WORDNET})"
                edge = f"{item.lemma} {relation} {name}"
                evidence: Evidence = {"word": item.word, "source": WORDNET, "text": edge, "clause": clause}
                yield self._trait(phrase, Ground.FACT, evidence, SALIENCE_OF_LINK)

    def _is_usual_name(self, word: str, sense: Synset) -> bool:
        """Tell whether a word is common, and is understood in the sense: the hip of a rose is not."""
        if sense.is_instance or self._language.stored_zipf(word) < LEAST_ZIPF_OF_PART:
            return False
        return sense in self._language.senses(word)[:1]

    def _stated(self, item: Item, sense: Synset) -> Iterator[Trait]:
        """Yield the best attested of the edges that describe the word and that several people gave."""
        for source, index in self._graphs.items():
            facts = [
                fact
                for rows in index.senses(item.lemma).values()
                for fact in index.facts(rows, range(rows.end - rows.start))
                if fact.weight >= WELL_ATTESTED and fact.relation in RELATIONS and not fact.backward
            ]
            facts.sort(key=lambda fact: -fact.weight)
            distinct = unique_everseen(facts, self._topic)
            worded = ((fact, self._edge_writer.phrase(sense, fact.relation, fact.value)) for fact in distinct)
            plain = ((fact, phrase) for fact, phrase in worded if phrase and self._is_plain(fact, item, source))
            counts: Counter[str] = Counter()
            for position, (fact, phrase) in enumerate(islice(plain, MOST_EDGES)):
                # Of many uses or parts, only the first few are typical.
                salience = SALIENCE_OF_EDGE * DECAY**position * REPEATED_RELATION ** counts[fact.relation]
                counts[fact.relation] += 1
                yield self._trait(phrase, Ground.FACT, citation(item.word, _as_support(fact), source), salience)

    def _topic(self, fact: Fact) -> tuple[str, ...]:
        """Give what only one edge may speak of. A thing is found in many places, and the first is the typical one."""
        return (fact.relation,) if fact.relation == "AtLocation" else tuple(self._language.terms(fact.value)[-1:])

    def _is_plain(self, fact: Fact, item: Item, source: Source) -> bool:
        terms = self._language.terms(fact.value)
        return bool(terms) and says_plainly(_as_support(fact), item, terms, source, self._language)

    def _trait(self, phrase: str, ground: Ground, evidence: Evidence, salience: float) -> Trait:
        terms = tuple(self._language.terms(phrase))
        return Trait(phrase, phrase, terms, ground, "evidence", evidence["clause"], salience, evidence=[evidence])


def may_be_thing(sense: Synset, language: Language) -> bool:
    """Tell whether a sense is physical, or of a category in which WordNet also files a forest or a passport."""
    return sense.category in PARTLY_PHYSICAL or PHYSICAL_ENTITY in language.ancestors(sense)


def _is_as_others_mean(item: Item) -> bool:
    """Tell whether an item is what a source without WordNet's senses means by its word."""
    return item.is_ordinary and not (item.is_user_defined or picks_an_alternative(item))


def _dictionary_of(sense: Synset) -> str:
    return "your definition" if sense.is_user_defined else WORDNET


def _definition(item: Item, gloss: str, dictionary: str) -> Evidence:
    clause = f'{item.text} is defined as "{gloss}" ({dictionary})'
    return {"word": item.word, "source": dictionary, "text": gloss, "clause": clause}


def _as_support(fact: Fact) -> Support:
    return Support(fact, fact.weight, depth=0, is_meant_sense=True)
