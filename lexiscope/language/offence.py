"""Recognise vulgar and offensive words and senses, which queries leave out unless they are asked for.

An item is a `word` in lower case, resolved to its dictionary form (`lemma`) and, if WordNet has it, its `sense`. A
sense has a definition (`gloss`) and synonyms (`lemmas`), and `is_offensive` if it has one of the usage labels below.
"""

import re
from collections.abc import Sequence

from lexiscope.core.items import Item, Synset
from lexiscope.language.words import WORD_PATTERN, normalize

# WordNet's usage labels that mark a synset as offensive, each by the first lemma of the label's own synset.
OFFENSIVE_USAGE_LABELS = {"obscenity", "ethnic_slur", "disparagement"}
# A gloss that itself calls the word offensive.
OFFENSIVE_GLOSS = re.compile(
    r"\b(offensive|obscene|vulgar|derogatory|disparaging) (\w+ ){0,2}(terms?|names?|slang|words?)\b|ethnic slur"
)
# These are offensive in every sense, and so is a synset that has one as a lemma. WordNet labels few of them.
OBSCENE = set(
    """arse arsehole asshole bullshit cocksucker cunt faggot fuck fucked fucker fucking jism motherfucker nigga nigger
    shit shite shitty slut twat wank wanker whore""".split()  # noqa: SIM905
)
# These make any word that starts or ends with them obscene, such as bitchy and dipshit.
OBSCENE_ROOT = re.compile(
    r"fuck|asshole|bitch|whore|\b(cunt|slut|nigg[ae]r?s?\b|shit(?!ake|tah|tim))|(?<!\bmi)shits?\b"
)
# These are taken amiss when they stand alone, though some have a harmless sense.
COARSE = OBSCENE | set(
    """ass bastard bimbo blowjob boner boob boobs chink cock coon crap crappy cum dick dickhead dike dildo dumbass dyke
    fag gook homo hooker horny incest jap kike midget molest molester mongoloid negro paki pimp piss pissed porn porno
    prick pussy queer raghead rape raped rapist retard retarded spaz spic squaw tit tits titty tranny turd wetback
    wop""".split()  # noqa: SIM905
)
# These are proper words, but it embarrasses when a model guesses one as the associate of another word.
SEXUAL = set(
    """anal anus babe breast brothel condom erection erotic fetish foreplay genital genitalia genitals hunk intercourse
    kinky lust masturbate masturbation mistress naked nipple nude orgasm orgy penis pervert pornography prostitute
    prostitution seduce semen sex sexual sexuality sexy sperm stripper testicle vagina virgin""".split()  # noqa: SIM905
)
SEXUAL_GLOSS = re.compile(
    r"\b(erotic\w*|nud(e|ity)|promiscuous|semen|undress\w*|sexual(ly)? (activit|arous|desire|intercourse|pleasure))"
)
# Old norms have these names for people, which a model should not pass on.
DATED = {"colored", "cripple", "crippled", "eskimo", "gypsy", "lame", "oriental", "spastic"}


def is_offensive(item: Item) -> bool:
    """Tell whether an item is offensive, by its spelling or by its sense.

    A sense's usage labels and synonyms count only if that sense was asked for (`is_chosen`), as by a cue in brackets or
    a sentence, since plain words such as buttocks merely have coarse synonyms.
    """
    if _has_word_from(COARSE, item) or OBSCENE_ROOT.search(item.word):
        return True
    if item.sense is None:
        return False
    if OFFENSIVE_GLOSS.search(item.sense.gloss):
        return True
    has_obscene_synonym = not OBSCENE.isdisjoint(item.sense.lemmas)
    return item.is_chosen and (item.sense.is_offensive or has_obscene_synonym)


def _is_sexual(item: Item) -> bool:
    """Tell whether an item is about sex, by its spelling or by its definition."""
    return _has_word_from(SEXUAL, item) or (item.sense is not None and bool(SEXUAL_GLOSS.search(item.sense.gloss)))


def may_be_read_as_sexual(item: Item, senses: Sequence[Synset]) -> bool:
    """Tell whether a word that is shown by itself is about sex, in its own sense or in half of all its `senses`."""
    n_sexual = sum(bool(SEXUAL_GLOSS.search(sense.gloss)) for sense in senses)
    return _is_sexual(item) or 0 < len(senses) <= 2 * n_sexual


def is_slur(sense: Synset) -> bool:
    """Tell whether WordNet marks a sense as an offensive name for people."""
    is_marked = sense.is_offensive or bool(OFFENSIVE_GLOSS.search(sense.gloss))
    return is_marked and sense.category == "noun.person"


def is_unwelcome(answer: Item, asked: Item, *, was_said: bool) -> bool:
    """Tell whether to withhold an answer: it is offensive, or it is a guess that embarrasses.

    Args:
        answer: The word that would be given as an answer.
        asked: The word that the user asked about.
        was_said: Whether people gave this answer in a data set, so that it is no guess of a model's.
    """
    if is_offensive(answer):
        return True
    brings_up_sex = _is_sexual(answer) and not _is_sexual(asked)
    is_dated = answer.lemma in DATED and answer.lemma != asked.lemma
    return (brings_up_sex or is_dated) and not was_said


def polite_lemmas(sense: Synset) -> list[str]:
    """List a synset's lemmas without the coarse ones, unless it has no others."""
    polite = [lemma for lemma in sense.lemmas if COARSE.isdisjoint(WORD_PATTERN.findall(normalize(lemma)))]
    return polite or sense.lemmas


def _has_word_from(word_list: set[str], item: Item) -> bool:
    """Tell whether a list has the item's lemma or, for a phrase, any of its words."""
    return not word_list.isdisjoint([item.lemma, *WORD_PATTERN.findall(item.word)])
