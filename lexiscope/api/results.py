"""The queries on a run, as methods that give DataFrames."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from more_itertools import always_iterable, constrained_batches

from lexiscope.api.extension import Extension
from lexiscope.api.tuning import tuned_for_query
from lexiscope.core.matrices import CELLS_PER_BLOCK
from lexiscope.errors import LexiscopeError
from lexiscope.queries.association.evoke import ask_evoke
from lexiscope.queries.attributes.contrast import ask_contrast
from lexiscope.queries.attributes.explain import ask_explain
from lexiscope.queries.cite import ask_cite
from lexiscope.queries.extend.extend import Extender
from lexiscope.queries.extend.methods import extension_methods, suggestion_methods
from lexiscope.queries.extend.rated_words import ratings_file
from lexiscope.queries.extend.suggest import ask_suggestions
from lexiscope.queries.find.find import COLUMNS_IF_NONE_FOUND, ask_find
from lexiscope.queries.find.search import SearchTerms
from lexiscope.queries.find.word_list import EverydayWords
from lexiscope.queries.model_choice import ModelChoice
from lexiscope.queries.norms.matrix import ask_matrix
from lexiscope.queries.norms.neighbors import ask_neighbors
from lexiscope.queries.pairs import ask_pairs
from lexiscope.queries.questions import QueryInput
from lexiscope.queries.ranking import DEFAULT_TOP
from lexiscope.queries.ratings.ratings import ask_ratings
from lexiscope.queries.ratings.wide import ask_wide_ratings
from lexiscope.queries.rows import Row
from lexiscope.queries.run import Run
from lexiscope.queries.senses import ask_senses
from lexiscope.queries.similarity import ask_similarity
from lexiscope.queries.traits.properties import ask_properties
from lexiscope.queries.traits.statements import ask_statements
from lexiscope.queries.uses import ask_uses
from lexiscope.queries.verification.verify import ask_verify

if TYPE_CHECKING:
    from pandas import DataFrame

    from lexiscope.api.design import Design

Words = str | Iterable[str]


class Results:
    """A run, which `lexiscope.load` opens. Each query of the command line is a method.

    A word may have a cue, as in `bat (baseball)`, or be a synset name such as `bat.n.05`. A query takes its words as
    arguments or from a `file`, which may be CSV, TSV, xlsx or a plain list.

    Beside its query's columns, every answer has `status`, `note` and `run`, and that of one model has `dataset`,
    `model` and `embedding`. A file's other columns are carried through. A word without an answer keeps its row, with
    empty results, the status `unknown` or `outside`, and a note that says why. Bad input raises
    `lexiscope.LexiscopeError`.
    """

    def __init__(self, path: Path) -> None:
        """Open the results folder at `path`, or else the newest one under it that can answer."""
        self._open(path)

    def _open(self, path: Path) -> None:
        self._run = Run(path)
        self._everyday_words = EverydayWords(self._run)

    def __repr__(self) -> str:
        """Name the results folder."""
        return f"<lexiscope results in {self._run.folder.root}>"

    @property
    def run(self) -> Run:
        """The opened run. It is opened again if the workflow has changed its folder."""
        if not self._run.is_current:
            self._open(self._run.folder.root)
        return self._run

    def properties(
        self,
        word: Words | None = None,
        *more_words: Words,
        sentence: str | None = None,
        pos: str | None = None,
        definition: str | None = None,
        top: int = DEFAULT_TOP,
        offensive: bool = False,
        predicted: bool = False,
        file: str | Path | None = None,
        columns: Mapping[str, str] | None = None,
        encoding: str | None = None,
        dataset: str | None = None,
        model: str | None = None,
        embedding: str | None = None,
    ) -> "DataFrame":
        """List what each word is like: the properties that people listed, and then others that are found true.

        Args:
            word: A word, or a list or Series of words.
            *more_words: Further words.
            sentence: The sentence that the word stands in, which chooses its sense.
            pos: The word's part of speech: n, v, a or r.
            definition: Your own definition, for a word or a sense that WordNet lacks.
            top: How many properties to list for each word.
            offensive: Whether to list vulgar and offensive words too.
            predicted: Whether to go by the model alone, and not by what people said.
            file: A table to read in place of the words, with the column `word`, and perhaps `sentence`, `pos` and
                `definition`.
            columns: The file's header for each of those columns that it names otherwise.
            encoding: The file's text encoding, such as `cp1250`.
            dataset: The norms that answer for every word. By default, the first that have it, or else cover it.
            model: The model that answers. By default `fused`, or else the run's best.
            embedding: The embedding that it reads. By default, the best for the model.

        Returns:
            A row for each word and property, with `word`, `sense`, `rank`, `property`, `score` (for the fused model,
            the probability that people list it), `human` (how many did), `source` ("human", "predicted" or "evidence"),
            `property_text` (in plain words), `opposite` (whether it stands for its own negation), `supported_by`
            (similar concepts that have it), `evidence` (facts that state it), `truth` (the probability that it is
            true), `property_distinctiveness` (1 divided by the number of concepts that have it) and `because`.
            These describe the word: `gloss`, `concept`, `in_training`,
            `nearest`, `distance`, `far`, `features`, `distinctiveness`, `human_features` and `human_distinctiveness`.
            If any word has a sentence, that is a column too.

        Example:
            >>> results.properties("jar", "flamingo", top=5)
        """
        given = QueryInput(_all_words(word, more_words), file, columns, encoding, definition)
        choice = ModelChoice(dataset, model, embedding)
        rows = ask_properties(
            self.run, given, choice, sentence=sentence, pos=pos, top=top, offensive=offensive, predicted=predicted
        )
        return self._data_frame(rows)

    def neighbors(
        self,
        word: Words | None = None,
        *more_words: Words,
        sentence: str | None = None,
        pos: str | None = None,
        definition: str | None = None,
        top: int = DEFAULT_TOP,
        predicted: bool = False,
        file: str | Path | None = None,
        columns: Mapping[str, str] | None = None,
        encoding: str | None = None,
        dataset: str | None = None,
        model: str | None = None,
        embedding: str | None = None,
    ) -> "DataFrame":
        """List the concepts whose human norms are nearest to each word's: its human ones, or else its predicted ones.

        Args:
            word: A word, or a list or Series of words.
            *more_words: Further words.
            sentence: The sentence that the word stands in, which chooses its sense.
            pos: The word's part of speech: n, v, a or r.
            definition: Your own definition, for a word or a sense that WordNet lacks.
            top: How many concepts to list for each word.
            predicted: Whether to go by the model alone, and not by what people said.
            file: A table to read in place of the words, with the column `word`, and perhaps `sentence`, `pos` and
                `definition`.
            columns: The file's header for each of those columns that it names otherwise.
            encoding: The file's text encoding, such as `cp1250`.
            dataset: The norms that answer for every word. By default, the first that have it, or else cover it.
            model: The model that answers. By default `fused`, or else the run's best.
            embedding: The embedding that it reads. By default, the best for the model.

        Returns:
            A row for each word and concept, with `word`, `sense`, `rank`, `neighbor`, `similarity` (a cosine) and
            `source` (of the word's norms), and the columns by which `Results.properties` describes the word.

        Example:
            >>> results.neighbors("flamingo", top=3)
        """
        given = QueryInput(_all_words(word, more_words), file, columns, encoding, definition)
        choice = ModelChoice(dataset, model, embedding)
        return self._data_frame(
            ask_neighbors(self.run, given, choice, sentence=sentence, pos=pos, top=top, predicted=predicted)
        )

    def matrix(
        self,
        word: Words | None = None,
        *more_words: Words,
        sentence: str | None = None,
        pos: str | None = None,
        definition: str | None = None,
        predicted: bool = False,
        file: str | Path | None = None,
        columns: Mapping[str, str] | None = None,
        encoding: str | None = None,
        dataset: str | None = None,
        model: str | None = None,
        embedding: str | None = None,
    ) -> "DataFrame":
        """Give every property's score for each word. It is 1 where people listed the property, and 0 if they denied it.

        Args:
            word: A word, or a list or Series of words.
            *more_words: Further words.
            sentence: The sentence that the word stands in, which chooses its sense.
            pos: The word's part of speech: n, v, a or r.
            definition: Your own definition, for a word or a sense that WordNet lacks.
            predicted: Whether to go by the model alone, and not by what people said.
            file: A table to read in place of the words, with the column `word`, and perhaps `sentence`, `pos` and
                `definition`.
            columns: The file's header for each of those columns that it names otherwise.
            encoding: The file's text encoding, such as `cp1250`.
            dataset: The norms that answer for every word. By default the run's first, for the words that they cover.
            model: The model that answers. By default `fused`, or else the run's best.
            embedding: The embedding that it reads. By default, the best for the model.

        Returns:
            A row for each word, with `word`, `sense`, `source` ("human" if people described the word), the columns by
            which `Results.properties` describes the word, and last a column for each property.

        Example:
            >>> results.matrix(["flamingo", "saxophone"])
        """
        given = QueryInput(_all_words(word, more_words), file, columns, encoding, definition)
        choice = ModelChoice(dataset, model, embedding)
        return self._data_frame(ask_matrix(self.run, given, choice, sentence=sentence, pos=pos, predicted=predicted))

    def ratings(
        self,
        word: Words | None = None,
        *more_words: Words,
        sentence: str | None = None,
        pos: str | None = None,
        definition: str | None = None,
        scale: str | Sequence[str] = (),
        wide: bool = False,
        predicted: bool = False,
        file: str | Path | None = None,
        columns: Mapping[str, str] | None = None,
        encoding: str | None = None,
        dataset: str | None = None,
        model: str | None = None,
        embedding: str | None = None,
    ) -> "DataFrame":
        """Say how concrete, pleasant or large each word is: by people's ratings, or else by a prediction.

        Args:
            word: A word, or a list or Series of words.
            *more_words: Further words.
            sentence: The sentence that the word stands in, which chooses its sense.
            pos: The word's part of speech: n, v, a or r.
            definition: Your own definition, for a word or a sense that WordNet lacks.
            scale: One or more scales, such as `valence` or `aoa`, or `glasgow.valence` for one data set's. By default,
                all.
            wide: Whether to give one row for each word, with its measures too.
            predicted: Whether to go by the models alone, and leave out the data sets that have none.
            file: A table to read in place of the words, with the column `word`, and perhaps `sentence`, `pos` and
                `definition`.
            columns: The file's header for each of those columns that it names otherwise.
            encoding: The file's text encoding, such as `cp1250`.
            dataset: The ratings that answer. By default, all.
            model: The model that answers. By default `fused`, or else the run's best.
            embedding: The embedding that it reads. By default, the best for the model.

        Returns:
            A row for each word, data set and scale, people's first, with `word`, `sense`, `scale`, `rating` (`human`,
            or else `score`) and `source` (human or predicted). `score` is the prediction, made without the word's
            own ratings, and `low` and `high` bound its 90% interval. `human` is people's mean rating of the word in
            this sense, with `human_sd`, `human_n` and `rated_as` (the word as they saw it). Then come `in_training`,
            `gloss` and `sentence`. A data set that is only looked up has rows for its own words alone, and no `score`.

            A wide row has `word`, `sense`, `length`, `frequency`, `syllables`, `phonemes` and `old20`. For each scale
            it has `NAME` (people's rating from any data set, or else the prediction), `NAME_source` and `NAME_dataset`.

        Example:
            >>> results.ratings("mouse", sentence="She clicked the mouse.", scale="size")
            >>> results.ratings("jar", "truth", wide=True)
        """
        given = QueryInput(_all_words(word, more_words), file, columns, encoding, definition)
        choice = ModelChoice(dataset, model, embedding)
        scales = _as_list(scale)
        ask = ask_wide_ratings if wide else ask_ratings
        return self._data_frame(
            ask(self.run, given, choice, sentence=sentence, pos=pos, scales=scales, predicted=predicted)
        )

    def extend(
        self,
        ratings: str | Path | None = None,
        *words: Words,
        suggest: int | None = None,
        scale: str | Sequence[str] = (),
        predictor: str | Sequence[str] = (),
        layout: Mapping[str, object] | None = None,
        file: str | Path | None = None,
        columns: Mapping[str, str] | None = None,
        encoding: str | None = None,
    ) -> Extension:
        """Predict your own scales for other words, from your ratings of a few, or suggest which words to have rated.

        Args:
            ratings: A table of your ratings, in any layout that a config's own ratings may have.
            *words: The words to predict, or lists or Series of them. By default, the rated words.
            suggest: How many of the words to suggest for rating, in place of predicting. `ratings` is then optional.
            scale: The headers of one or more scales in `ratings`. By default, all of its columns of ratings.
            predictor: The headers of one or more further columns to predict from, in `ratings` or `file`.
            layout: How to read `ratings`, with the keys of its entry in a config, such as `{"missing": [99]}`.
            file: A table to read in place of the words, with the column `word`, and perhaps `sentence`, `pos` and
                `definition`.
            columns: The file's header for each of those columns that it names otherwise.
            encoding: The file's text encoding, such as `cp1250`.

        Returns:
            The rows, each scale's accuracy and a Methods paragraph. There is a row for each word and scale, with
            `word`, `sense`, `scale`, `score` (the prediction, made without the word's own ratings), `low` and `high`
            (its 90% interval), `human` (your rating), `rating` (`human`, or else `score`), `source` (human or
            predicted), `cv_r` (the scale's cross-validated r), `cv_n` (the number of rated words behind that) and
            `predictors` (those that the prediction read). Suggestions have `word`, `sense` and `rank`.

        Example:
            >>> results.extend("resources/starter/ratings.csv", "flamingo", "trust", scale="valence").rows
            >>> results.extend(suggest=20, file="resources/starter/ratings.csv").rows
        """
        given = QueryInput(_all_words([], words), file, columns, encoding)
        if words and not (given.arguments or file):
            raise LexiscopeError("The list of words is empty. Put some in it, or leave it out.")
        rated = ratings_file(ratings, _as_list(scale), layout or {}, _as_list(predictor))
        run = self.run
        with tuned_for_query():
            if suggest is not None:
                suggestions, notes = ask_suggestions(run, given, suggest, rated)
                rows = self._data_frame(suggestions)
                accuracies = {}
                methods = suggestion_methods(run, len(rows))
            else:
                extender = Extender(run, given, rated)
                notes = extender.notes
                rows = self._data_frame(extender.rows())
                accuracies = {accuracy.scale: accuracy for accuracy in extender.accuracies}
                methods = extension_methods(run, extender.accuracies)
        return Extension(rows, accuracies, methods.paragraph or "", self._data_frame(methods.references), notes)

    def evoke(
        self,
        cue: str | None = None,
        target: str | None = None,
        *,
        sentence: str | None = None,
        pos: str | None = None,
        definition: str | None = None,
        top: int = DEFAULT_TOP,
        offensive: bool = False,
        predicted: bool = False,
        file: str | Path | None = None,
        columns: Mapping[str, str] | None = None,
        encoding: str | None = None,
        dataset: str | None = None,
        model: str | None = None,
        embedding: str | None = None,
    ) -> "DataFrame":
        """List what a word brings to mind, and what brings it to mind: people's responses, and then guesses.

        Args:
            cue: A word, or a synset name such as `dog.n.01`.
            target: Another word, to get only the link between the two.
            sentence: The sentence that the cue stands in, which chooses its sense.
            pos: The cue's part of speech: n, v, a or r.
            definition: Your own definition, for a word or a sense that WordNet lacks.
            top: The most targets to list in each direction.
            offensive: Whether to list vulgar words too, and links that insult a group of people.
            predicted: Whether to go by the model alone, and to list its guesses however weak they are.
            file: A table to read in place of the words, with the column `cue`, and perhaps `target`, `sentence`,
                `pos` and `definition`.
            columns: The file's header for each of those columns that it names otherwise.
            encoding: The file's text encoding, such as `cp1250`.
            dataset: The data set that answers. By default the first of words for a word, and of synsets for a synset.
            model: The model that answers. By default `fused`, or else the run's best.
            embedding: The embedding that it reads. By default, the best for the model.

        Returns:
            A row for each direction and target, with `cue`, `target`, `direction` ("forward" if the cue evokes the
            target, else "backward"), `rank`, `lemmas`, `score` (the model's strength), `human` (people's),
            `in_training`, `source`, `sense`, `target_sense`, `gloss`, `target_gloss`, `unit` (of the strengths) and
            `sentence`.

        Example:
            >>> results.evoke("dog", top=5)
            >>> results.evoke("dog", "cat")
        """
        given = QueryInput([cue, target], file, columns, encoding, definition)
        choice = ModelChoice(dataset, model, embedding)
        rows = ask_evoke(
            self.run, given, choice, sentence=sentence, pos=pos, top=top, offensive=offensive, predicted=predicted
        )
        return self._data_frame(rows)

    def verify(
        self,
        word: str | None = None,
        property: str | None = None,
        *,
        sentence: str | None = None,
        pos: str | None = None,
        definition: str | None = None,
        predicted: bool = False,
        file: str | Path | None = None,
        columns: Mapping[str, str] | None = None,
        encoding: str | None = None,
        dataset: str | None = None,
        model: str | None = None,
        embedding: str | None = None,
    ) -> "DataFrame":
        """Say whether a property is true of a word, and why.

        Args:
            word: The word.
            property: The property in any wording, such as `can fly`, `Does it have a shell?` or `not edible`.
            sentence: The sentence that the word stands in, which chooses its sense.
            pos: Its part of speech: `n`, `v`, `a` or `r`.
            definition: Your definition, for a word or a sense that WordNet lacks.
            predicted: Whether to go by the model alone, as if people had said nothing of the word.
            file: A table to read in place of the pair, with the columns `word` and `property`.
            columns: The file's header for each of those columns that it names otherwise.
            encoding: The file's text encoding, such as `cp1250`.
            dataset: The only data set whose judgements are quoted. The model is fitted on all of them.
            model: The model that answers. By default `fused`, or else the run's best.
            embedding: The embedding that it reads. By default, the best for the model.

        Returns:
            A row for each pair, with `word`, `sense`, `property`, `score` (the model's probability that it is true),
            `answer` (yes, no or unsure), `source`, `human` (people's judgement, from 0 to 1) and `explanation`. Where
            people's data decide, the answer may differ from what `score` suggests.

        Example:
            >>> results.verify("penguin", "can fly")
        """
        given = QueryInput([word, property], file, columns, encoding, definition)
        choice = ModelChoice(dataset, model, embedding)
        return self._data_frame(ask_verify(self.run, given, choice, sentence=sentence, pos=pos, predicted=predicted))

    def statements(
        self,
        word: Words | None = None,
        *more_words: Words,
        sentence: str | None = None,
        pos: str | None = None,
        definition: str | None = None,
        top: int = DEFAULT_TOP,
        offensive: bool = False,
        file: str | Path | None = None,
        columns: Mapping[str, str] | None = None,
        encoding: str | None = None,
    ) -> "DataFrame":
        """Write true sentences about each thing, and plausible false ones, for a feature verification task.

        Args:
            word: A word, or a list or Series of words.
            *more_words: Further words.
            sentence: The sentence that the word stands in, which chooses its sense.
            pos: The word's part of speech: n, v, a or r.
            definition: Your own definition, for a word or a sense that WordNet lacks.
            top: The most statements for each word. Half of them are false.
            offensive: Whether to use vulgar and offensive words too.
            file: A table to read in place of the words, with the column `word`, and perhaps `sentence`, `pos` and
                `definition`.
            columns: The file's header for each of those columns that it names otherwise.
            encoding: The file's text encoding, such as `cp1250`.

        Returns:
            A row for each statement, with `word`, `sense`, `property`, `statement` (the sentence), `answer` ("yes" or
            "no"), `distinctiveness` (1 divided by the number of concepts that have the property), `source`, `score`
            (the model's probability that it is true) and `because`.

        Example:
            >>> results.statements("camel", "hammer", top=4)
        """
        given = QueryInput(_all_words(word, more_words), file, columns, encoding, definition)
        rows = ask_statements(self.run, given, sentence=sentence, pos=pos, top=top, offensive=offensive)
        return self._data_frame(rows)

    def explain(
        self,
        pivot: str | None = None,
        comparison: str | None = None,
        attribute: str | None = None,
        *,
        predicted: bool = False,
        file: str | Path | None = None,
        columns: Mapping[str, str] | None = None,
        encoding: str | None = None,
        dataset: str | None = None,
        model: str | None = None,
        embedding: str | None = None,
    ) -> "DataFrame":
        """Say whether an attribute tells one word from another, and why.

        Args:
            pivot: The word that may have the attribute.
            comparison: The word that may lack it.
            attribute: A word such as `red` or `stripes`.
            predicted: Whether to go by the model alone, and not by what people said.
            file: A table to read in place of the words, with the columns `pivot`, `comparison` and `attribute`.
            columns: The file's header for each of those columns that it names otherwise.
            encoding: The file's text encoding, such as `cp1250`.
            dataset: The data set of attributes whose model answers. By default, the run's first.
            model: The model that answers. By default `fused`, or else the run's best.
            embedding: The embedding that it reads. By default, the best for the model.

        Returns:
            A row for each triple, with `pivot`, `comparison`, `attribute`, `discriminative` (the answer), `score` (the
            model's: a log-odds, for the fused one), `explanation`, `evidence`, `human`, `source`, `pivot_sense` and
            `comparison_sense`. Where people's data decide, the answer may differ from the sign of `score`.

        Example:
            >>> results.explain("zebra", "horse", "stripes")
        """
        given = QueryInput([pivot, comparison, attribute], file, columns, encoding)
        return self._data_frame(
            ask_explain(self.run, given, ModelChoice(dataset, model, embedding), predicted=predicted)
        )

    def contrast(
        self,
        first: str | None = None,
        second: str | None = None,
        *,
        top: int = DEFAULT_TOP,
        offensive: bool = False,
        predicted: bool = False,
        file: str | Path | None = None,
        columns: Mapping[str, str] | None = None,
        encoding: str | None = None,
        dataset: str | None = None,
        model: str | None = None,
        embedding: str | None = None,
    ) -> "DataFrame":
        """List what each of two words has that the other lacks, and what they share.

        Args:
            first: The first word.
            second: The second word.
            top: How many attributes to list for each word, and for both.
            offensive: Whether to list vulgar and offensive words too.
            predicted: Whether to go by the model alone, and not by what people said.
            file: A table to read in place of the words, with the columns `first` and `second`, or `prime` and `target`.
            columns: The file's header for each of those columns that it names otherwise.
            encoding: The file's text encoding, such as `cp1250`.
            dataset: The data set of attributes whose model judges. By default, the run's first.
            model: The model that answers. By default `fused`, or else the run's best.
            embedding: The embedding that it reads. By default, the best for the model.

        Returns:
            A row for each property, with `first`, `second`, `property` (a phrase), `attribute` (the word in it that
            matters), `side` (the word that has it, or "both"),
            `score`, `because` (what attests it), `explanation`, `source`, `first_sense` and `second_sense`.

        Example:
            >>> results.contrast("apple", "banana", top=3)
        """
        given = QueryInput([first, second], file, columns, encoding)
        choice = ModelChoice(dataset, model, embedding)
        return self._data_frame(
            ask_contrast(self.run, given, choice, top=top, offensive=offensive, predicted=predicted)
        )

    def pairs(
        self,
        first: str | None = None,
        second: str | None = None,
        *,
        predicted: bool = False,
        file: str | Path | None = None,
        columns: Mapping[str, str] | None = None,
        encoding: str | None = None,
        dataset: str | None = None,
        model: str | None = None,
        embedding: str | None = None,
    ) -> "DataFrame":
        """Measure how related a prime and a target are.

        Args:
            first: The prime.
            second: The target.
            predicted: Whether to go by the model alone, and not by what people said.
            file: A table to read in place of the words, with the columns `first` and `second`, or `prime` and `target`.
            columns: The file's header for each of those columns that it names otherwise.
            encoding: The file's text encoding, such as `cp1250`.
            dataset: The data set that answers for its task, whether norms or association.
            model: The model that answers for each task that has it. By default `fused`, or else the run's best.
            embedding: The embedding that it reads. By default, the best for the model.

        Returns:
            A row for each pair, with `first`, `second`, `overlap` (the cosine of their property norms), and `forward`
            and `backward` (how strongly each evokes the other). Those three are people's where there are any, and
            otherwise predicted, as `overlap_source`, `forward_source` and `backward_source` say. The other columns are
            `human_overlap`, `human_forward`, `human_backward`, `cosine_NAME` for each embedding, `first_sense`,
            `second_sense`, `first_length`, `second_length`, `first_frequency` and `second_frequency` (wordfreq's, on
            the Zipf scale), and `norms` and `association` (the data sets that answered).

        Example:
            >>> results.pairs("dog", "cat")
        """
        given = QueryInput([first, second], file, columns, encoding)
        return self._data_frame(ask_pairs(self.run, given, ModelChoice(dataset, model, embedding), predicted=predicted))

    def find(
        self,
        property: str | None = None,
        *,
        where: str | Sequence[str] = (),
        pos: str | None = None,
        like: str | None = None,
        unassociated: bool = False,
        top: int | None = None,
        offensive: bool = False,
        predicted: bool = False,
        file: str | Path | None = None,
        columns: Mapping[str, str] | None = None,
        encoding: str | None = None,
        dataset: str | None = None,
        model: str | None = None,
        embedding: str | None = None,
    ) -> "DataFrame":
        """Find words that have a property, lie in some ranges, or are like another word.

        A word must meet all that is given.

        Args:
            property: A property in any wording, such as `has wings`. Without a model of truth, one of the norms'.
            where: Ranges of a scale of ratings, or of `length`, `frequency` (wordfreq's, on the Zipf scale),
                `syllables`, `phonemes` or `old20`, such as `3 <= length < 7 and concreteness > 4`.
            pos: The part of speech of their senses: n, v, a or r.
            like: A word to which they are near in meaning.
            unassociated: Whether to leave out the words that evoke `like`, or are evoked by it.
            top: How many words to list. By default 20, or all of a file's.
            offensive: Whether to list vulgar and offensive words too.
            predicted: Whether to go by the model alone, and not by what people said.
            file: A table of the words to search, with the column `word`, and perhaps `sentence` and `pos`. By default,
                everyday words are searched.
            columns: The file's header for each of those columns that it names otherwise.
            encoding: The file's text encoding, such as `cp1250`.
            dataset: The data set that answers for its task, whether norms, ratings or association.
            model: The model that answers for each task that has it. By default `fused`, or else the run's best.
            embedding: The embedding that it reads. By default, the best for the model.

        Returns:
            A row for each word, the best first, with `word`, `sense`, `rank` and `score`, and the values that it was
            judged by. A property adds `property` (as the norms have it), `probability`, `human`, `source` and
            `dataset`, and the words for which people listed it come first. A range adds `NAME` and, for a rating,
            `NAME_source` and `NAME_dataset`. Likeness adds `similarity`, and being unassociated adds `forward`,
            `backward`, `forward_source` and `backward_source`. The other words of a file come last, with the status
            "excluded", or that of a word without an answer.

        Example:
            >>> results.find("is dangerous", where="length < 7")
            >>> results.find(like="dog", unassociated=True)
        """
        given = QueryInput(file=file, columns=columns, encoding=encoding)
        choice = ModelChoice(dataset, model, embedding)
        terms = SearchTerms(property, _as_list(where), like, unassociated, offensive, predicted, pos)
        run = self.run  # first, since a changed folder has new everyday words
        rows = ask_find(run, given, choice, terms, top=top, everyday_words=self._everyday_words)
        return self._data_frame(rows, COLUMNS_IF_NONE_FOUND)

    def design(self, spec: str | Path | Mapping[str, object]) -> "Design":
        """Choose matched stimuli for a factorial, priming or false-memory experiment.

        Args:
            spec: The path of a YAML file, or a mapping with the same keys. [Designs](design.md) lists them.

        Returns:
            The stimuli, with their balance table, figure and Methods paragraph. The stimuli have `word`, `sense`,
            `condition`, `set`, `length` and `frequency`, and the values that they were chosen by.

        Raises:
            LexiscopeError: If it cannot be filled. The message says which cell is short, and what would fill it.

        Example:
            >>> results.design(
            ...     {"per_cell": 10, "factors": {"size": {"small": "< 3", "large": "> 4.5"}}, "match": ["length"]}
            ... ).stimuli
        """
        # Imported late, since the solver takes longer to load than many a query does to answer.
        from lexiscope.api.design import Design
        from lexiscope.queries.design.design import ask_design

        run = self.run
        with tuned_for_query():
            return Design(ask_design(run, spec))

    def senses(
        self,
        word: Words | None = None,
        *more_words: Words,
        sentence: str | None = None,
        pos: str | None = None,
        definition: str | None = None,
        top: int | None = None,
        file: str | Path | None = None,
        columns: Mapping[str, str] | None = None,
        encoding: str | None = None,
    ) -> "DataFrame":
        """List each word's senses in WordNet, with the likeliest first.

        Args:
            word: A word, or a list or Series of words.
            *more_words: Further words.
            sentence: The sentence that the word stands in, which chooses its sense.
            pos: The word's part of speech: n, v, a or r.
            definition: Your own definition, for a word or a sense that WordNet lacks.
            top: How many senses to list for each word. By default, all.
            file: A table to read in place of the words, with the column `word`, and perhaps `sentence`, `pos` and
                `definition`.
            columns: The file's header for each of those columns that it names otherwise.
            encoding: The file's text encoding, such as `cp1250`.

        Returns:
            A row for each word and sense, with `word`, `sentence`, `rank`, `sense`, `gloss` (its definition) and
            `probability`.

        Example:
            >>> results.senses("bat", sentence="He swung the wooden bat.", top=2)
        """
        given = QueryInput(_all_words(word, more_words), file, columns, encoding, definition)
        return self._data_frame(ask_senses(self.run, given, sentence=sentence, pos=pos, top=top))

    def uses(
        self,
        word: str | None = None,
        first: str | None = None,
        second: str | None = None,
        *,
        file: str | Path | None = None,
        columns: Mapping[str, str] | None = None,
        encoding: str | None = None,
    ) -> "DataFrame":
        """Measure how alike a word's meaning is in two sentences.

        Args:
            word: The word.
            first: A sentence that it stands in.
            second: Another such sentence.
            file: A table to read in place of the arguments, with the columns `word`, `first` and `second`.
            columns: The file's header for each of those columns that it names otherwise.
            encoding: The file's text encoding, such as `cp1250`.

        Returns:
            A row for each word and pair of sentences, with `word`, `first`, `second`, `similarity` (up to 1),
            `first_sense` and `second_sense`.

        Example:
            >>> results.uses("bat", "The bat flew out of the cave.", "He swung the wooden bat.")
        """
        return self._data_frame(ask_uses(self.run, QueryInput([word, first, second], file, columns, encoding)))

    def similarity(
        self,
        first: str | None = None,
        second: str | None = None,
        *,
        file: str | Path | None = None,
        columns: Mapping[str, str] | None = None,
        encoding: str | None = None,
    ) -> "DataFrame":
        """Measure how far each knowledge source says the same of two words. Rare terms count most.

        Args:
            first: The first word.
            second: The second word.
            file: A table to read in place of the words, with the columns `first` and `second`, or `prime` and `target`.
            columns: The file's header for each of those columns that it names otherwise.
            encoding: The file's text encoding, such as `cp1250`.

        Returns:
            A row for each pair and source, with `first`, `second`, `source`, `similarity` (the cosine of the weights
            that `Results.vector` gives) and `shared` (the terms that add most to it).

        Example:
            >>> results.similarity("apple", "pear")
        """
        return self._data_frame(ask_similarity(self.run, QueryInput([first, second], file, columns, encoding)))

    def cite(self, *, file: str | Path | None = None) -> "DataFrame":
        """List the works to cite for the run, or for one answer.

        Args:
            file: An answer that was saved as CSV, xlsx, JSON or Parquet, or the YAML file of a design.

        Returns:
            A row for each work, with `citation` (as it stands in a text), `reference` (in APA style), `used_for` (the
            data sets, embeddings or measures that it is cited for), `doi` and `bibtex`. A source without a known
            reference has the status "unknown". For a design or an extension, the first row also has a draft of the
            Methods paragraph, in the column "methods".

        Example:
            >>> results.cite()
        """
        from pandas import DataFrame

        run = self.run
        with tuned_for_query():
            return DataFrame(ask_cite(run, file).records)

    def vector(self, word: str) -> "DataFrame":
        """List the terms that each knowledge source has for a word.

        Args:
            word: The word.

        Returns:
            A row for each `source` and `term`, with its `weight`, which is higher for rare terms (their inverse
            document frequency). Each source's weights have unit length.

        Example:
            >>> results.vector("zebra")
        """
        from pandas import DataFrame

        run = self.run
        with tuned_for_query():
            item = run.language.item(word)
            weights = [
                (name, term, weight)
                for name, source in run.resources.sources.items()
                for term, weight in source.vector(item).items()
            ]
        return DataFrame(weights, columns=["source", "term", "weight"])

    def _data_frame(self, rows: Iterable[Row], columns_if_empty: Sequence[str] = ()) -> "DataFrame":
        """Gather rows in parts, since a wide row takes many times more memory as a record than in a frame."""
        from pandas import DataFrame, concat

        records = (row.record() for row in rows)
        with tuned_for_query():  # a query does its work as its rows are drawn
            parts = [DataFrame(list(part)) for part in constrained_batches(records, CELLS_PER_BLOCK, strict=False)]
        if not parts:
            return DataFrame(columns=columns_if_empty)
        return concat(parts, ignore_index=True).infer_objects()


def _all_words(first: Words | None, more: Sequence[Words]) -> list[str]:
    """Flatten a method's words, each of which may be a list or a Series."""
    if first is None and not more:
        return []
    # None among several words is an empty cell, which keeps its row.
    return [word for words in (first, *more) for word in always_iterable("" if words is None else words)]


def _as_list(texts: str | Sequence[str]) -> list[str]:
    return list(always_iterable(texts))
