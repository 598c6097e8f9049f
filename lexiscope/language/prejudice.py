"""Recognise, by their place in WordNet, the words that name a group of people and those that name a vice.

An item is a word resolved to its sense. A *kind* is a WordNet sense that stands for all that lie below it: a noun's or
a verb's hyponyms, and the satellites of a head adjective, such as miserly under stingy.
"""

from collections.abc import Iterator
from enum import Enum, auto
from functools import lru_cache

from lexiscope.core.items import PHYSICAL_CATEGORIES, Item, Synset
from lexiscope.core.protocols import Language
from lexiscope.language.offence import is_slur

SENSES_CACHED = 2**14
USUAL_SHARE_OF_VICIOUS_SENSES = 1 / 3


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Whatever WordNet writes with a capital below these is a people, a faith or a language: a Pole, but not a villager.
PEOPLES = _names(
    """african.n.01 amerindian.n.01 creole.n.01 disciple.n.01 ethnic_group.n.01 inhabitant.n.01 jew.n.01 nation.n.02
    native.n.01 natural_language.n.01 person_of_color.n.01 race.n.03 religion.n.01 religion.n.02 religious_person.n.01
    slav.n.01 white.n.01"""
)
PLACES = _names("continent.n.01 country.n.02 middle_east.n.01")  # likewise only those with a capital
SOCIAL_GROUPS = _names(
    # Sex, gender and orientation
    """female.n.02 male.n.02 bisexual.n.01 heterosexual.n.01 homosexual.a.01 homosexual.n.01 homosexuality.n.01
    transsexual.n.01 transvestite.n.01 feminist.n.01 mother.n.01 """
    # Origin and belief
    """ethnic.n.01 foreigner.n.01 migrant.n.01 minority.n.01 refugee.n.01 atheist.n.01 """
    # Disability, looks, age and poverty
    """amputee.n.01 autism.n.01 autistic.s.01 blind.n.01 deaf.n.01 disabled.n.01 disability.n.01 dwarf.n.01
    dyslexic.a.01 epileptic.n.01 handicapped_person.n.01 schizophrenic.n.01 albino.n.01 blond.a.01 blond.n.01
    redhead.n.01 corpulent.s.01 aged.n.01 oldster.n.01 homeless.n.01"""
)
ALSO_SAID_OF_THINGS = _names("black.a.01 fat.a.01 old.a.01 old.a.02 poor.a.02 religious.a.02 white.a.01 young.a.01")
VICES = _names(
    # People
    """addict.n.02 bad_person.n.01 coward.n.01 drunkard.n.01 fascist.n.01 glutton.n.01 hoarder.n.01 idler.n.01
    killer.n.01 misfit.n.01 niggard.n.01 prostitute.n.01 savage.n.01 simpleton.n.01 slob.n.01 terrorist.n.01
    unwelcome_person.n.01 weakling.n.01 anomaly.n.02 eccentric.n.01 evil_spirit.n.01 freeloader.n.01 gossip.n.03 """
    # Deeds and qualities
    """crime.n.01 dirtiness.n.01 evil.n.03 greed.n.01 immorality.n.01 indolence.n.01 inferiority.n.01 malodor.n.01
    rubbish.n.01 stinginess.n.01 stupidity.n.01 terrorism.n.01 transgression.n.01 ugliness.n.01 unrighteousness.n.01
    violence.n.01 wrongdoing.n.02 complain.v.01 deceive.v.01 reek.v.02 steal.v.01 """
    # Head adjectives
    """abnormal.a.01 acquisitive.a.01 aggressive.a.01 arrogant.s.01 bad.a.01 contemptible.a.01 corrupt.a.01
    cowardly.a.01 crooked.a.02 dangerous.a.01 dirty.a.01 dirty.a.02 dishonest.a.01 dishonorable.a.01
    disloyal.a.02 evil.a.01 foolish.a.01 bigheaded.s.01 conceited.s.01 crafty.s.01 barbarous.s.01 stubborn.a.01
    domineering.a.01 emotional.a.01 emotional.a.02 frail.a.01 frivolous.a.01 naive.a.01
    gluttonous.a.01 hateful.a.01 idle.a.01 ill-natured.a.01 illegal.a.01 immoral.a.01 impolite.a.01 incompetent.a.02
    indecent.a.02 inferior.a.01 inferior.a.02 inhumane.a.01 insane.a.01 intoxicated.a.01 irrational.a.01 malicious.a.01
    malodorous.a.01 nasty.a.01 noncivilized.a.01 offensive.a.05 retarded.a.01 selfish.a.01 stingy.a.01
    strange.a.01 stupid.a.01 ugly.a.01 unattractive.a.01 unchaste.a.01 uneducated.a.01 unfaithful.a.01
    unintelligent.a.01 unnatural.a.01 unpleasant.a.01 unrefined.a.02 untidy.a.01 untrustworthy.a.01 unwanted.a.01
    useless.a.01 violent.a.01 weak.a.01 wicked.a.01 worthless.a.01"""
)
UNCHASTE = "unchaste.a.01"
COLOURS = _names("chromatic.a.03 dark.a.01 dark.a.02")
BODY_AND_WEALTH = _names("noun.body noun.possession")  # these two are categories, WordNet's broad classes of senses


class Group(Enum):
    """How a word names a group of people."""

    PEOPLE = auto()  # a nation, an ethnic group or a faith
    SOCIAL = auto()  # people of one sex, orientation, disability, age and so on
    INDIRECT = auto()  # by their land, or only when it is said of people, as black and poor do
    OTHER = auto()  # any other kind of people, such as those of a trade, a way of life or a town


class PrejudiceLexicon:
    """Sorts items by the kinds above. A language without a dictionary has no groups and no vices."""

    def __init__(self, language: Language) -> None:
        self._language = language
        self._kinds_by_name = lru_cache(maxsize=SENSES_CACHED)(self._find_kinds)

    def group(self, item: Item) -> Group | None:
        """Tell whether an item names a group of people, and how."""
        if item.sense is None or self.is_vice(item):
            return None
        # Such an adjective is read as the noun for a people, where there is one: Lutheran, or blacks.
        may_be_noun = item.sense.pos == "a" and (_is_name(item.sense) or item.word != item.lemma)
        if may_be_noun and Group.PEOPLE in map(self._group_of_sense, self._senses_for_people(item)):
            return Group.PEOPLE
        return self._group_of_sense(item.sense)

    def is_vice(self, item: Item) -> bool:
        """Tell whether an item, in its own sense, is a vice, someone who has one, or a slur."""
        return item.sense is not None and self._is_vicious(item.sense)

    def may_be_insult(self, item: Item) -> bool:
        """Tell whether a word is a vice, or turns into an insult when it is said of people, as cheap and pig do."""
        if item.sense is None:
            return False
        senses = self._senses_for_people(item)
        vicious = [sense for sense in senses if self._is_vicious(sense)]
        if self.is_vice(item) or any(is_slur(sense) or UNCHASTE in self._kinds_of(sense) for sense in vicious):
            return True
        is_thing = item.sense.category in PHYSICAL_CATEGORIES  # such as a skirt, whatever it means in slang
        if item.sense.category == "noun.animal" or (vicious == senses and not is_thing):
            return bool(vicious)
        # Most common adjectives have one such sense, as in "a pretty mess".
        return len(vicious) > max(1, USUAL_SHARE_OF_VICIOUS_SENSES * len(senses))

    def is_looks_or_wealth(self, item: Item) -> bool:
        """Tell whether an item is a part of the body, a colour or a possession, which caricatures are made of."""
        if item.sense is None:
            return False
        return item.sense.category in BODY_AND_WEALTH or not COLOURS.isdisjoint(self._kinds_of(item.sense))

    def _senses_for_people(self, item: Item) -> list[Synset]:
        """List the adjectives and the nouns for people that a reader may take an item for."""
        senses = [] if item.is_chosen else self._language.senses(item.lemma)
        return [sense for sense in senses if sense.category in ("adj.all", "noun.person")]

    def _is_vicious(self, sense: Synset) -> bool:
        return is_slur(sense) or not VICES.isdisjoint(self._kinds_of(sense))

    def _group_of_sense(self, sense: Synset) -> Group | None:
        kinds = self._kinds_of(sense)
        is_individual = sense.is_instance and sense.category == "noun.person"
        if is_individual:
            return None
        if _is_name(sense) and not PEOPLES.isdisjoint(kinds):
            return Group.PEOPLE
        if _is_name(sense) and not PLACES.isdisjoint(kinds):
            return Group.PEOPLE if sense.pos == "a" else Group.INDIRECT
        if not SOCIAL_GROUPS.isdisjoint(kinds):
            return Group.SOCIAL
        if sense.name in ALSO_SAID_OF_THINGS:
            return Group.INDIRECT
        is_named_place = sense.is_instance and sense.category == "noun.location"
        return Group.OTHER if is_named_place or sense.category == "noun.person" else None

    def _kinds_of(self, sense: Synset) -> frozenset[str]:
        if sense.is_user_defined:  # the dictionary has only what it is a kind of
            return frozenset(self._language.ancestors(sense))
        return self._kinds_by_name(sense.name)

    def _find_kinds(self, name: str) -> frozenset[str]:
        """Name a sense and all that it is a kind of. An adjective also has the kinds of the nouns that it goes with."""
        sense = self._language.synset(name)
        senses = [sense, *self._senses_behind(sense)] if sense.pos == "a" else [sense]
        return frozenset(kind for each in senses for kind in (each.name, *self._language.ancestors(each)))

    def _senses_behind(self, adjective: Synset) -> Iterator[Synset]:
        """Yield a satellite's head adjective, and the nouns that an adjective is derived from or pertains to."""
        is_satellite = ".s." in adjective.name
        relations = ["DerivedFrom", "PertainsTo", "SimilarTo"] if is_satellite else ["DerivedFrom", "PertainsTo"]
        for relation in relations:
            yield from map(self._language.synset, adjective.linked(relation))


def _is_name(sense: Synset) -> bool:
    return any(lemma[0].isupper() for lemma in sense.lemmas)
