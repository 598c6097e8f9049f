"""The order in which `find` applies its criteria: the costly ones last, and only to the most promising words."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from heapq import nlargest
from itertools import islice
from typing import NamedTuple

from more_itertools import chunked, flatten, map_reduce, unique_everseen

from lexiscope.core.items import Item, WordUse
from lexiscope.errors import LexiscopeError
from lexiscope.language.words import bare_word
from lexiscope.queries.find.conditions import Condition, parse_conditions
from lexiscope.queries.find.has_property import HasProperty, property_criterion
from lexiscope.queries.find.is_true import IsTrue
from lexiscope.queries.find.judgement import Judgement, unknown_word
from lexiscope.queries.find.likeness import LikeExample, UnassociatedWithExample
from lexiscope.queries.find.pool import Pool, Screen
from lexiscope.queries.find.ranges import COUNTED_MEASURES, CountedRange, MeasuredRange, PartOfSpeech, RatingRange
from lexiscope.queries.find.rated_words import rated_candidates
from lexiscope.queries.find.sieve import Criterion, SearchedWord, Sieve
from lexiscope.queries.find.word_list import WordList
from lexiscope.queries.model_choice import ModelChoice
from lexiscope.queries.ranking import ALL_ROWS
from lexiscope.queries.run import Run
from lexiscope.queries.tact import Tact
from lexiscope.queries.word_measures import WORD_MEASURES, word_measure

LEAST_BATCH_OF_GUESSES = 40  # words, whose probability for a property is worked out together
LEAST_BATCHES_OF_SHORT_LIST = 4  # the first may all be words that only resemble the property
RATED_WORDS_AT_ONCE = 500


@dataclass(frozen=True)
class SearchTerms:
    """What a user looks for. `Results.find` describes each field."""

    property: str | None
    where: Sequence[str]
    like: str | None
    unassociated: bool
    offensive: bool = False
    predicted: bool = False
    pos: str | None = None


class Findings(NamedTuple):
    """What a search made of a list of words."""

    best: list[SearchedWord]  # the highest score first
    rejected: dict[int, Judgement]  # on words that failed a costly criterion or could not be judged, by position


class Search:
    """One search of a list of words."""

    def __init__(self, run: Run, choice: ModelChoice, terms: SearchTerms) -> None:
        """Check the terms, and make their criteria."""
        conditions = parse_conditions(terms.where)
        wanted_property = (terms.property or "").strip()
        if terms.unassociated and not terms.like:
            raise LexiscopeError("--unassociated needs a word to compare with. Give it with --like.")
        if not (wanted_property or conditions or terms.like or terms.pos):
            raise LexiscopeError("Say what to find: a PROPERTY, --where 'length < 6', --pos n, or --like WORD.")
        self._run = run
        self._terms = terms
        self._has_property = None
        if wanted_property:
            self._has_property = property_criterion(run, choice, wanted_property, predicted=terms.predicted)
        self._screens: list[Screen] = []  # applied to every word
        self._criteria: list[Criterion] = []  # applied until enough words have passed
        self._rating_ranges: list[RatingRange] = []
        if terms.pos:
            self._screens.append(PartOfSpeech(run, terms.pos))
        for name, measure_conditions in map_reduce(conditions, lambda condition: condition.name).items():
            self._add_range(choice, name, measure_conditions)
        self._criteria += self._rating_ranges
        if terms.like:
            self._screens.append(LikeExample(run, terms.like))
        elif not wanted_property:
            self._screens.append(_ScoredByFrequency())
        if terms.like and terms.unassociated:
            self._criteria.append(UnassociatedWithExample(run, choice, terms.like))
        self._criteria += self._tactful_criteria(terms)

    def _add_range(self, choice: ModelChoice, name: str, conditions: Sequence[Condition]) -> None:
        run = self._run
        if name in COUNTED_MEASURES:
            self._screens.append(CountedRange(name, conditions))
        elif name in WORD_MEASURES:
            self._criteria.append(MeasuredRange(run, word_measure(run, name), conditions))
        else:
            self._rating_ranges.append(RatingRange(run, choice, name, conditions, predicted=self._terms.predicted))

    def _tactful_criteria(self, terms: SearchTerms) -> Iterator[Criterion]:
        """Yield a criterion for each thing that the words would be tied to: the property, and the example."""
        tact = Tact(self._run, offensive=terms.offensive)
        language = self._run.language
        if self._has_property:
            yield _Tactful(tact, language.item(self._has_property.text), was_said=self._has_property.was_listed)
        if terms.like:
            yield _Tactful(tact, language.item(terms.like), was_said=lambda _item: False)

    def among_listed(self, limit: int) -> list[SearchedWord]:
        """Find the words for which people listed the property, and that meet the other criteria too."""
        frequencies = self._has_property.listed_concepts() if self._has_property else {}
        if not (self._has_property and frequencies):
            return []
        pool = self._screened(WordList.of_items(self._run, list(frequencies)))
        merits = pool.scores * [frequencies[word.item] for word in pool.words()]
        criteria = [*self._criteria, self._has_property]
        passing = Sieve(pool.word_list).passing(pool.highest_first(merits), criteria, limit)
        vouched_for = (word for word in passing if word.human_score)
        return list(islice(unique_everseen(vouched_for, key=lambda word: word.item.key), limit))  # bird, or birds

    def among_rated(self, searched: WordList, limit: int) -> list[SearchedWord]:
        """Find the words that people rated within the ranges, and that a list which was searched before lacks."""
        if self._has_property or self._terms.predicted:
            return []
        searched_words = {use.text for use in searched.uses}
        candidates = rated_candidates(self._rating_ranges, needs_vectors=bool(self._terms.like))
        words = [word for word in candidates if word.lower() not in searched_words]
        if self._terms.like:
            return self.through(self._welcome_list(words), limit).best
        # The commonest will rank highest, so the others need not be resolved once enough have passed.
        words.sort(key=lambda word: -self._run.frequency(bare_word(word)))
        batches = chunked(words, RATED_WORDS_AT_ONCE)
        return list(islice(flatten(self.through(self._welcome_list(batch), limit).best for batch in batches), limit))

    def _welcome_list(self, words: Sequence[str]) -> WordList:
        """Make a list of those of some words that give no offence."""
        tact = Tact(self._run, offensive=self._terms.offensive)
        items = map(self._run.language.item, words)
        return WordList(self._run, [WordUse(item.text) for item in items if tact.allows(item, item, was_said=False)])

    def unit_notes(self) -> list[str]:
        """Say which unit each range is read in, where that could be in doubt."""
        return [note for rating_range in self._rating_ranges if (note := rating_range.unit_note())]

    def through(self, word_list: WordList, limit: int, *, is_users: bool = False) -> Findings:
        """Find the highest scoring words that meet all the criteria, up to a limit.

        All the words of a user's list are judged for a property. Of any other list only the promising ones are, and
        those for which people listed it are left to `among_listed`.
        """
        pool = self._screened(word_list)
        sieve = Sieve(word_list)
        if self._has_property is None:
            best = sieve.first_passing(pool.highest_first(pool.scores), self._criteria, limit)
        elif is_users:
            passing = sieve.passing(pool.highest_first(pool.scores), [*self._criteria, self._has_property], ALL_ROWS)
            best = nlargest(limit, passing, key=lambda word: word.merit)
        else:
            best = self._best_guesses(self._has_property, pool, sieve, limit)
        unknown = {position: unknown_word(note) for position, note in pool.notes.items()}
        return Findings(best, unknown | sieve.rejected)

    def _screened(self, word_list: WordList) -> Pool:
        pool = Pool(word_list)
        for screen in self._screens:
            screen.narrow(pool)
        return pool

    def _best_guesses(
        self, has_property: HasProperty | IsTrue, pool: Pool, sieve: Sieve, limit: int
    ) -> list[SearchedWord]:
        """Judge the words in the order of a quick guess at their scores, until a whole batch adds none to the best."""
        vectors = pool.embed()
        if len(vectors) == 0:
            return []
        guesses = has_property.quick_guesses(vectors)
        by_promise = pool.highest_first((guesses - guesses.min()) * pool.scores)
        unlisted = (word for word in by_promise if not has_property.was_listed(word.item))
        batch_size = max(limit, LEAST_BATCH_OF_GUESSES)
        best: list[SearchedWord] = []
        for count, batch in enumerate(chunked(sieve.passing(unlisted, self._criteria, batch_size), batch_size), 1):
            passing = sieve.passing(batch, [has_property], batch_size)
            new_best = nlargest(limit, [*best, *passing], key=lambda word: word.merit)
            if new_best == best and (len(best) == limit or count >= LEAST_BATCHES_OF_SHORT_LIST):
                break
            best = new_best
        return best


class _Tactful:
    """A criterion that passes the words which give no offence as answers to what was asked."""

    def __init__(self, tact: Tact, asked: Item, was_said: Callable[[Item], bool]) -> None:
        self._tact = tact
        self._asked = asked
        self._was_said = was_said

    def judge(self, words: Sequence[SearchedWord], word_list: WordList) -> Iterator[Judgement]:
        for word in words:
            passes = self._tact.allows(word.item, self._asked, was_said=self._was_said(word.item))
            yield Judgement(passes, note=None if passes else "Listed only with --offensive.")


class _ScoredByFrequency:
    """A screen that passes every word, and ranks them when nothing else does."""

    def narrow(self, pool: Pool) -> None:
        pool.scores *= pool.word_list.item_frequencies[pool.rows]
