"""Label glosses with the roles of Silva et al. (2016), using a rule-based shallow parser.

A typical gloss opens with its supertype (the genus) and goes on with the phrases that set the defined thing apart (the
differentiae): "a bird | having a long tail | used for hunting".
"""

from collections.abc import Sequence

from lexiscope.evidence.roles.clause import Clause
from lexiscope.evidence.roles.complements import tag_complements
from lexiscope.evidence.roles.lexicon import Lexicon
from lexiscope.evidence.roles.punctuation import CLAUSE_BREAKS, split_gloss, tag_parenthetical
from lexiscope.evidence.roles.segments import OUTSIDE, POS_WITH_SUPERTYPES, SUPERTYPE, Segment, to_segments, tokenize
from lexiscope.evidence.roles.supertypes import tag_noun_supertypes, tag_verb_supertypes
from lexiscope.language.inflection import ARTICLES
from lexiscope.language.wordnet import WordNet

MAX_SYNONYM_WORDS = 2


class RuleLabeller:
    """A labeller that needs no training. It sees only a gloss, never the synset that the gloss defines."""

    def __init__(self, wordnet: WordNet) -> None:
        self._lexicon = Lexicon(wordnet)

    def label(self, glosses: Sequence[tuple[str, str]]) -> list[list[Segment]]:
        """Cut each gloss, given with the part of speech of the word that it defines, into segments."""
        labelled = []
        for gloss, defined_pos in glosses:
            tokens = tokenize(gloss)
            labelled.append(to_segments(gloss, tokens, self.tag(tokens, defined_pos)))
        return labelled

    def tag(self, tokens: Sequence[str], defined_pos: str) -> list[str]:
        """Give each token of one gloss an IOB tag. `defined_pos` (n, v, a or r) is that of the defined word."""
        words = self._lexicon.describe(tokens)
        if words and CLAUSE_BREAKS.isdisjoint(tokens):  # as in most glosses
            clause = Clause(words, defined_pos)
            self._tag_clause(clause, is_first=True, follows_supertype=False)
            return clause.tags

        parts = split_gloss(words)
        tags = [OUTSIDE] * len(words)
        for clause_number, positions in enumerate(parts.clauses):
            clause = Clause([words[position] for position in positions], defined_pos)
            self._tag_clause(clause, is_first=clause_number == 0, follows_supertype=f"B-{SUPERTYPE}" in tags)
            for position, tag in zip(positions, clause.tags, strict=True):
                tags[position] = tag
        for parenthetical in parts.parentheticals:
            tag_parenthetical(words, tags, parenthetical)
        return tags

    def _tag_clause(self, clause: Clause, *, is_first: bool, follows_supertype: bool) -> None:
        """Tag a clause's supertypes, if it has any, and then the rest of it.

        Args:
            clause: The clause, whose tags this changes.
            is_first: Whether it opens the gloss.
            follows_supertype: Whether an earlier clause has a supertype.
        """
        supertypes_end = None
        if clause.defined_pos == "v":
            supertypes_end = tag_verb_supertypes(clause, self._lexicon)
        elif clause.defined_pos == "n" and (not follows_supertype or _is_second_definition(clause)):
            supertypes_end = tag_noun_supertypes(clause, self._lexicon)

        if supertypes_end is None:
            is_remark = not is_first and clause.defined_pos in POS_WITH_SUPERTYPES
            tag_complements(clause, 0, is_remark=is_remark)
        else:
            tag_complements(clause, supertypes_end, is_remark=False)


def _is_second_definition(clause: Clause) -> bool:
    """Tell whether a later clause defines the noun again, and is not a remark on it.

    After "a shrub;", both "a woody plant" and the synonym "bush" define it. "The fruit is edible" and "Australia" are
    remarks.
    """
    phrase_end = clause.skip(0, "determiner", "adjective", "noun")
    if clause.texts[0] in ARTICLES:
        is_subject = clause.classes[phrase_end] in ("auxiliary", "verb")
        return not is_subject
    if phrase_end < clause.length or clause.length > MAX_SYNONYM_WORDS:
        return False
    last_word = clause.words[-1]
    return clause.classes[phrase_end - 1] == "noun" and not (last_word.is_proper or last_word.is_place)
