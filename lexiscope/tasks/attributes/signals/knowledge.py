"""Signals from the facts of a knowledge source. Each measurement is the list of the facts that were found.

A signal is one named input of the model that decides whether an attribute tells two words apart. A `Support` is a fact
as it bears on one word, perhaps through a supertype. A group's `origin` is its source, and its `name` is the source's.

`supports_for_each` lists, for a word and an attribute, the source's facts about the word that have all the attribute's
words in them and do not deny it. `citation` puts one fact into words for the user.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from lexiscope.evidence.citations import Evidence, citation
from lexiscope.evidence.facts import Support, combined_strength, strongest
from lexiscope.evidence.plainness import says_plainly
from lexiscope.evidence.source import Source
from lexiscope.language.words import lookup_terms
from lexiscope.modelling.signals import Signal
from lexiscope.tasks.attributes.model import supports_for_each
from lexiscope.tasks.attributes.signals.group import MeasuredPairs, SignalGroup, WordAndAttribute


class SourceLinks(SignalGroup[Source, list[Support]]):
    """All of a source's facts about the word that have the attribute in them."""

    kind = "link"
    is_factual = True

    def measure(self, measured: MeasuredPairs) -> list[list[Support]]:
        return supports_for_each(measured.pairs, self.origin, self.language)

    def signals(self, measurements: Sequence[list[Support]]) -> Iterator[Signal]:
        yield Signal(
            f"linked:{self.name}",
            np.array([bool(facts) for facts in measurements]),
            means="Whether a source links the word and the attribute in any way.",
        )
        yield Signal(
            f"link-strength:{self.name}",
            # The log of 1 plus the sum of the facts' strengths.
            np.array([combined_strength(facts) for facts in measurements]),
            means="How many and how strong such links are.",
        )

    def evidence(self, pair: WordAndAttribute, measurement: list[Support]) -> Evidence:
        return citation(pair.word.text, strongest(measurement), self.origin)


class PlainFacts(SourceLinks):
    """Those of a source's links that plainly say the attribute of the word, and so can be given as reasons.

    "Has big ears" is a link to big, but it plainly says only ears. A vague relation such as RelatedTo says nothing
    plainly, nor does a fact about another sense of the word.
    """

    kind = "fact"

    def measure(self, measured: MeasuredPairs) -> list[list[Support]]:
        links_of_pairs = measured.measurements(SourceLinks(self.name, self.origin, self.language))
        return [
            [link for link in links if self._is_plain(link, pair)]
            for pair, links in zip(measured.pairs, links_of_pairs, strict=True)
        ]

    def _is_plain(self, link: Support, pair: WordAndAttribute) -> bool:
        terms = lookup_terms(pair.attribute.word, self.language)  # its content words, in their dictionary forms
        return says_plainly(link, pair.word, terms, self.origin, self.language)

    def signals(self, measurements: Sequence[list[Support]]) -> Iterator[Signal]:
        yield Signal(
            f"stated:{self.name}",
            np.array([bool(facts) for facts in measurements]),
            means="Whether a source plainly says the attribute of this sense of the word.",
        )
        yield Signal(
            f"strength:{self.name}",
            np.array([combined_strength(facts) for facts in measurements]),
            means="How many and how strong such facts are.",
        )


class DefinitionMentions(SignalGroup[Source, list[Support]]):
    """The facts in which the attribute's own definition, and not an inherited one, names the word."""

    kind = "mention"
    is_factual = True

    def measure(self, measured: MeasuredPairs) -> list[list[Support]]:
        # The two swap their parts, since it is the attribute whose definition is read.
        swapped = [(attribute, word) for word, attribute in measured.pairs]
        return [
            # `depth` counts the supertypes through which a fact is inherited.
            [fact for fact in facts if fact.is_meant_sense and fact.depth == 0]
            for facts in supports_for_each(swapped, self.origin, self.language)
        ]

    def signals(self, measurements: Sequence[list[Support]]) -> Iterator[Signal]:
        yield Signal(
            f"mentioned:{self.name}",
            np.array([bool(facts) for facts in measurements]),
            means="Whether the attribute's own definition names the word, as that of mane names the horse.",
        )

    def evidence(self, pair: WordAndAttribute, measurement: list[Support]) -> Evidence:
        # The fact is worded as one about the attribute, but it is listed as evidence on the word.
        return citation(pair.attribute.text, strongest(measurement), self.origin) | {"word": pair.word.text}
