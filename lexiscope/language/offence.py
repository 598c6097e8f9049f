"""Vulgar and offensive words and senses, which predictions leave out unless they are asked for."""

import re

from lexiscope.core.items import Item, Synset
from lexiscope.language.words import WORD, normalize

# WordNet's usage labels, by the first word of their synsets.
USAGES = {"obscenity", "ethnic_slur", "disparagement"}
SAYS_SO = re.compile(
    r"\b(offensive|obscene|vulgar|derogatory|disparaging) (\w+ ){0,2}(terms?|names?|slang|words?)\b|ethnic slur"
)
# WordNet labels few of these. The first are offensive in every sense, and taint a synset that has one as a synonym.
OBSCENE = set(
    """arse arsehole asshole bullshit cocksucker cunt faggot fuck fucked fucker fucking jism motherfucker nigga nigger
    shit shite shitty slut twat wank wanker whore""".split()  # noqa: SIM905
)
# These are taken amiss when they stand alone, though some have a harmless sense.
COARSE = OBSCENE | set(
    """ass bastard bimbo bitch blowjob boner boob boobs chink cock coon crap cum dick dike dildo dyke fag gook homo
    hooker horny incest jap kike molest molester negro pimp piss pissed porn porno prick pussy queer rape raped rapist
    retard retarded slutty spic tit tits tranny turd wetback wop""".split()  # noqa: SIM905
)
# These are proper words, but a guess that ties one to another word embarrasses.
SEXUAL = set(
    """anal anus babe breast brothel condom erection erotic fetish foreplay genital genitalia genitals hunk intercourse
    kinky lust masturbate masturbation mistress naked nipple nude orgasm orgy penis pervert pornography prostitute
    prostitution seduce semen sex sexual sexuality sexy sperm stripper testicle vagina virgin""".split()  # noqa: SIM905
)
# Embeddings learn prejudice, so no insult is guessed for a word that names a group of people, or the reverse.
GROUPS = set(
    """african arab asian autistic black blind blonde chinese christian deaf disabled female foreigner gay girl gypsy
    hispanic homosexual immigrant indian jew jewish lesbian mexican muslim refugee transgender
    woman""".split()  # noqa: SIM905
)
INSULTS = set(
    """criminal disgusting dumb fairy freak greedy idiot inferior lame lazy moron savage scum sissy stupid terrorist
    thug ugly""".split()  # noqa: SIM905
)


def is_offensive_sense(sense: Synset) -> bool:
    return sense.is_offensive or bool(SAYS_SO.search(sense.gloss)) or not OBSCENE.isdisjoint(sense.lemmas)


def is_offensive(item: Item) -> bool:
    """A plain word goes by its spelling, since buttocks and intercourse merely have coarse synonyms."""
    if not COARSE.isdisjoint([item.lemma, *WORD.findall(item.word)]):
        return True
    if item.sense is None:
        return False
    return is_offensive_sense(item.sense) if item.is_chosen else bool(SAYS_SO.search(item.sense.gloss))


def is_unwelcome(answer: Item, asked: Item, was_said: bool) -> bool:
    """`was_said` is whether people gave this answer."""
    is_sexual = [not SEXUAL.isdisjoint([own.lemma, *WORD.findall(own.word)]) for own in (answer, asked)]
    both = {answer.lemma, asked.lemma}
    is_prejudice = bool(both & GROUPS and both & INSULTS)
    return is_offensive(answer) or ((is_sexual == [True, False] or is_prejudice) and not was_said)


def polite_lemmas(sense: Synset) -> list[str]:
    return [lemma for lemma in sense.lemmas if COARSE.isdisjoint(WORD.findall(normalize(lemma)))] or sense.lemmas
