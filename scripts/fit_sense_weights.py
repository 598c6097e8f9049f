"""Fit the weights with which lexiscope chooses a word's sense, and print them as the code holds them.

    python scripts/fit_sense_weights.py resources/labels/plain-sentences.tsv --config sense-weights.yaml

The table is tab-separated, without quoting, and may be compressed. Its columns decide what is fitted:

    word, sentence, senses          Sentence weights of lexiscope/language/context_weights.py: those for short
                                    sentences if most are short, and else those for running text. `senses` has the names
                                    of the right synsets, with spaces between. `start` and `pos` are optional.
    word, senses                    The cue weights of lexiscope/language/cues.py. Each word has a cue: bat (baseball).
    doc, word, sentence, start,     The weights for running text, from SemCor. It gives synsets by their offsets, so it
    pos, sense_key, synset,         needs --wordnet.
    status, proper

If there is a column `split`, only its `train` and `validation` rows are used. A word with a `pos` counts twice:
with it, and without it, as most users give it.

The model is a conditional logit (McFadden, 1974): a softmax over each word's candidate senses of a weighted sum of
their features. It is fitted by maximum likelihood, with a ridge penalty.
"""

import argparse
import csv
import sys
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from more_itertools import chunked, flatten
from scipy.optimize import minimize

from lexiscope.api.materials import Materials
from lexiscope.core.items import POS_CODES, WordUse
from lexiscope.errors import LexiscopeError, unknown_name
from lexiscope.language import cues
from lexiscope.language.ambiguity import Ambiguity
from lexiscope.language.context_weights import ENCODER_WEIGHTS, STATIC_WEIGHTS, ContextFeatures
from lexiscope.language.contexts import ContextScorer, TargetWord
from lexiscope.language.english import English
from lexiscope.language.inventory import CandidateSense
from lexiscope.language.sentences import occurrence_of
from lexiscope.language.wordnet import WordNet
from lexiscope.modelling.resources import Resources
from lexiscope.pipeline.config import Config
from lexiscope.pipeline.overlays import merge_with_defaults
from lexiscope.pipeline.schema import validate

FIRST_DATA_LINE = 2
FITTING_SPLITS = ("train", "validation")
WORDNET_INDEXES = {"index.noun", "index.verb", "index.adj", "index.adv"}
RIDGE_PENALTY = 1.0  # on the weights of standardised features: a standard normal prior
FOLDS = 5
WORDS_AT_ONCE = 500
SEED = 0
IS_COMPOUND = ContextFeatures._fields.index("is_compound")

Weights = ContextFeatures | cues.CueFeatures


class TaggedUse(NamedTuple):
    """A word with its sentence or cue, and the names of the synsets that are right for it."""

    use: WordUse
    right_senses: list[str]
    count_in_document: int = 0  # in SemCor, how often its document has the word in that sense


class SenseChoice(NamedTuple):
    """One word's choice among its candidate senses, of which at least one is right."""

    features: np.ndarray  # (candidates, features)
    is_right: np.ndarray  # (candidates,)


class StackedChoices(NamedTuple):
    """Many words' choices, with all their candidates in one array."""

    features: np.ndarray  # (candidates, features)
    is_right: np.ndarray  # (candidates,)
    word: np.ndarray  # (candidates,): the number of each one's word, in rising order

    @classmethod
    def of(cls, choices: Sequence[SenseChoice]) -> "StackedChoices":
        features, right_masks = zip(*choices, strict=True)
        word = np.repeat(np.arange(len(choices)), list(map(len, right_masks)))
        return cls(np.vstack(features), np.concatenate(right_masks), word)


class WeightSet(NamedTuple):
    """One of the code's sets of weights, with the choices to fit it on."""

    name: str
    shipped: Weights
    choices: list[SenseChoice]


def fit_weights(choices: Sequence[SenseChoice], defaults: np.ndarray) -> np.ndarray:
    """Fit a conditional logit, in which a word's likelihood is the total probability of its right senses.

    Args:
        choices: The words to fit on.
        defaults: The weights, of shape (features,), to keep for features that never tell a word's senses apart.

    Returns:
        The weights, of shape (features,).
    """
    is_informative = informative_features(choices)
    if not is_informative.any():
        return defaults
    # Only the differences between one word's senses matter, so those give a feature's scale.
    deviations = np.vstack([choice.features - choice.features.mean(axis=0) for choice in choices])
    scales = deviations.std(axis=0)[is_informative]
    stacked = StackedChoices.of(choices)
    standardized = stacked._replace(features=stacked.features[:, is_informative] / scales)
    solution = minimize(loss_and_gradient, np.zeros(len(scales)), args=(standardized,), jac=True, method="L-BFGS-B")
    weights = defaults.astype(float)
    weights[is_informative] = solution.x / scales
    return weights


def informative_features(choices: Sequence[SenseChoice]) -> np.ndarray:
    """Mark, in an array of shape (features,), the features that differ between the senses of at least one word."""
    return np.any([np.ptp(choice.features, axis=0) > 0 for choice in choices], axis=0)


def loss_and_gradient(weights: np.ndarray, choices: StackedChoices) -> tuple[float, np.ndarray]:
    """Give the penalised negative log-likelihood of the right senses, and its gradient by the weights."""
    features, is_right, word = choices
    first_rows = np.flatnonzero(np.diff(word, prepend=-1))
    log_odds = features @ weights
    right_log_odds = np.where(is_right, log_odds, -np.inf)
    log_total = np.logaddexp.reduceat(log_odds, first_rows)
    log_right_total = np.logaddexp.reduceat(right_log_odds, first_rows)
    probabilities = np.exp(log_odds - log_total[word])
    probabilities_if_right = np.exp(right_log_odds - log_right_total[word])
    loss = (log_total - log_right_total).sum() + RIDGE_PENALTY * (weights @ weights) / 2
    return float(loss), (probabilities - probabilities_if_right) @ features + RIDGE_PENALTY * weights


def count_right(choices: Sequence[SenseChoice], weights: np.ndarray) -> int:
    """Count the words whose best-scoring sense is right."""
    return sum(bool(is_right[np.argmax(features @ weights)]) for features, is_right in choices)


def cross_validated_accuracy(choices: Sequence[SenseChoice], defaults: np.ndarray) -> float:
    """Give the share of words that are right under weights fitted on the other folds' words."""
    right_count = 0
    for fold in np.array_split(np.arange(len(choices)), FOLDS):  # in blocks, which keep a word's repeats together
        start, stop = fold[0], fold[-1] + 1
        weights = fit_weights([*choices[:start], *choices[stop:]], defaults)
        right_count += count_right(choices[start:stop], weights)
    return right_count / len(choices)


def read_table(path: Path, sample_size: int | None) -> pd.DataFrame:
    """Read the rows of a sense-tagged table that may be fitted on, or those of a random sample of its sentences."""
    try:
        table = pd.read_csv(path, sep="\t", dtype=str, keep_default_na=False, quoting=csv.QUOTE_NONE)
    except (OSError, ValueError) as error:
        raise LexiscopeError(f"Cannot read {path} as a tab-separated table: {error}") from None
    if is_semcor(table):
        table = table[(table["status"] == "ok") & (table["proper"] == "0")]
        table = table.assign(count_in_document=table.groupby(["doc", "sense_key"])["word"].transform("size"))
    elif not {"word", "senses"} <= set(table):
        raise LexiscopeError(f"{path} needs the tab-separated columns word and senses. See --help for the layouts.")
    for row_index, start in table.get("start", pd.Series()).items():
        if start and not start.isdecimal():
            line = row_index + FIRST_DATA_LINE
            raise LexiscopeError(f"{path}, line {line}: start is '{start}'. Give a character's position, or nothing.")
    if "split" in table:
        table = table[table["split"].isin(FITTING_SPLITS)]
    texts = table.get("sentence", table["word"])
    if sample_size is not None and sample_size < texts.nunique():
        table = table[texts.isin(texts.drop_duplicates().sample(sample_size, random_state=SEED))]
    return table


def is_semcor(table: pd.DataFrame) -> bool:
    return {"doc", "word", "sense_key", "synset", "status", "proper"} <= set(table)


def semcor_sense_names(table: pd.DataFrame, wordnet_archive: Path, wordnet: WordNet) -> list[str]:
    """Name each SemCor row's synsets, as in a column `senses`. SemCor puts semicolons between several."""
    offsets_by_entry = read_offsets(wordnet_archive)

    def synset_name(sense_key: str, address: str) -> str:
        """Turn say%2:32:00:: and 01009240-v into state.v.01, or into nothing if this WordNet lacks the sense."""
        lemma = sense_key.partition("%")[0]
        offset, _, pos = address.partition("-")
        offsets = offsets_by_entry.get((lemma, pos), [])
        entry = wordnet.entries(lemma).get(pos)
        if entry is None or offset not in offsets:
            return ""
        return entry.synsets[offsets.index(offset)]

    return [
        " ".join(map(synset_name, sense_keys.split(";"), addresses.split(";")))
        for sense_keys, addresses in zip(table["sense_key"], table["synset"], strict=True)
    ]


def read_offsets(wordnet_archive: Path) -> dict[tuple[str, str], list[str]]:
    """Map each lemma and part of speech to its synsets' offsets, in the order of its senses, from WordNet's indexes."""
    with zipfile.ZipFile(wordnet_archive) as archive:
        indexes = [archive.read(name).decode() for name in archive.namelist() if Path(name).name in WORDNET_INDEXES]
    offsets_by_entry = {}
    for line in "".join(indexes).splitlines():
        if not line.startswith(" "):  # the licence is indented
            lemma, pos, sense_count, *other_fields = line.split()
            offsets_by_entry[lemma, pos] = other_fields[-int(sense_count) :]
    return offsets_by_entry


def tagged_uses(table: pd.DataFrame) -> Iterator[TaggedUse]:
    """Turn a table's rows into words as a user would give them, each with its right senses."""
    for row in table.to_dict("records"):
        start = int(row["start"]) if row.get("start") else None
        for pos in dict.fromkeys([None, POS_CODES.get(row.get("pos", "").lower())]):
            use = WordUse(row["word"], row.get("sentence"), pos, start)
            yield TaggedUse(use, row["senses"].split(), row.get("count_in_document", 0))


def decidable_words(tagged: Sequence[TaggedUse], english: English) -> list[tuple[Ambiguity, np.ndarray]]:
    """Parse the words, keeping those with both right and wrong candidate senses, each with a mask of the right ones."""
    decidable = []
    for word in tagged:
        ambiguity = english.disambiguator.parser.parse(word.use)
        candidates = [without_own_counts(candidate, word) for candidate in ambiguity.candidates]
        is_right = np.array([candidate.synset.name in word.right_senses for candidate in candidates], bool)
        if is_right.any() and not is_right.all():
            decidable.append((ambiguity._replace(candidates=candidates), is_right))
    return decidable


def without_own_counts(sense: CandidateSense, word: TaggedUse) -> CandidateSense:
    """Give a right sense the count that it would have, had its document not been tagged.

    WordNet's counts come from SemCor, where they would otherwise give the answer away.
    """
    if sense.synset.name not in word.right_senses:
        return sense
    return sense._replace(tag_count=max(sense.tag_count - word.count_in_document, 0))


def sentence_weight_sets(tagged: Sequence[TaggedUse], languages: Sequence[English]) -> list[WeightSet]:
    """Compute the sentences' features in each language. Encoders share one set of weights, and static vectors one."""
    targets = []
    right_masks = []
    for ambiguity, is_right in decidable_words(tagged, languages[0]):
        if occurrence := occurrence_of(ambiguity.item):
            targets.append(TargetWord(occurrence, ambiguity.candidates))
            right_masks.append(is_right)
    are_short = sum(target.shortness for target in targets) > len(targets) / 2
    scorers = [language.disambiguator.context_scorer for language in languages]
    weight_sets = []
    for kind, weights in {"ENCODER": ENCODER_WEIGHTS, "STATIC": STATIC_WEIGHTS}.items():
        if scorers_of_kind := [scorer for scorer in scorers if scorer.weights is weights]:
            choices = sentence_choices(targets, right_masks, scorers_of_kind)
            if are_short:
                weight_sets.append(WeightSet(f"{kind}_SHORT_SENTENCES", weights.short_sentences, choices))
            else:
                # Corpora tag a compound as one word, so the only ones left beside a tagged word are false.
                choices = [choice for choice in choices if not choice.features[:, IS_COMPOUND].any()]
                weight_sets.append(WeightSet(f"{kind}_RUNNING_TEXT", weights.running_text, choices))
    return weight_sets


def sentence_choices(
    targets: Sequence[TargetWord], right_masks: Sequence[np.ndarray], scorers: Sequence[ContextScorer]
) -> list[SenseChoice]:
    """List each word's choice as each scorer sees it. A word's choices are adjacent, and so share a fold."""
    features_by_scorer = [flatten(map(scorer.features, chunked(targets, WORDS_AT_ONCE))) for scorer in scorers]
    return [
        SenseChoice(features, is_right)
        for is_right, *feature_arrays in zip(right_masks, *features_by_scorer, strict=True)
        for features in feature_arrays
    ]


def cue_weight_sets(tagged: Sequence[TaggedUse], english: English) -> list[WeightSet]:
    """Compute the cues' features, both with the embeddings and as if no embedding had the cue."""
    with_embeddings = []
    dictionary_only = []
    for ambiguity, is_right in decidable_words(tagged, english):
        item = ambiguity.item
        if not item.hint:
            continue
        (features,) = english.disambiguator.cue_scorer.features(
            [cues.CuedTarget(item.lemma, item.hint, ambiguity.candidates)]
        )
        if not np.isnan(features).any():
            with_embeddings.append(SenseChoice(features, is_right))
        dictionary_features = features.copy()
        dictionary_features[:, cues.RELATEDNESS] = 0
        dictionary_only.append(SenseChoice(dictionary_features, is_right))
    return [
        WeightSet("EMBEDDING_WEIGHTS", cues.EMBEDDING_WEIGHTS, with_embeddings),
        WeightSet("DICTIONARY_WEIGHTS", cues.DICTIONARY_WEIGHTS, dictionary_only),
    ]


def fit_and_format(weight_set: WeightSet) -> str:
    """Fit a set of weights, and write it as Python, with the shipped values and both accuracies in comments."""
    name, shipped, choices = weight_set
    if len(choices) < FOLDS:
        raise LexiscopeError(
            f"Only {len(choices)} words can be used to fit {name}, and {FOLDS} are needed. Each must be in a `train` "
            "or `validation` split, if there are splits, and have a sentence or a cue, a right sense and a wrong one."
        )
    shipped_weights = np.array(shipped)
    fitted_weights = fit_weights(choices, shipped_weights)
    shipped_accuracy = count_right(choices, shipped_weights) / len(choices)
    fitted_accuracy = cross_validated_accuracy(choices, shipped_weights)
    lines = [
        f"# Fitted on {len(choices):,} choices. Accuracy: {fitted_accuracy:.3f} cross-validated, "
        f"and {shipped_accuracy:.3f} with the shipped weights.",
        f"{name} = {type(shipped).__name__}(",
    ]
    is_informative = informative_features(choices)
    for index, field in enumerate(shipped._fields):
        remark = f"shipped: {shipped[index]}" if is_informative[index] else "as shipped: these words do not vary in it"
        if fitted_weights[index] or field not in shipped._field_defaults:
            lines.append(f"    {field}={fitted_weights[index]:.2f},  # {remark}")
    return "\n".join([*lines, ")"])


def english_with(embedding_names: Sequence[str], materials: Materials) -> English:
    """Open WordNet with a config's knowledge sources and some of its embeddings."""
    config = materials.config
    for name in embedding_names:
        if name not in config.embeddings:
            raise LexiscopeError(unknown_name("embedding", name, config.embeddings))
    embedders = {name: materials.embedder(config.embeddings[name]) for name in embedding_names}
    indexes = {name: materials.index_path(name) for name in config.knowledge}
    language = Resources.of(materials.language, embedders, indexes).for_queries().language
    if not isinstance(language, English):
        raise LexiscopeError(f"Only English has senses, and this config is for '{language.code}'.")
    return language


def parse_options(arguments: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("table", type=Path, help="words with their right senses")
    parser.add_argument("--config", type=Path, required=True, help="names the embeddings and knowledge sources")
    parser.add_argument("--embeddings", nargs="+", metavar="NAME", help="use only these of the config's embeddings")
    parser.add_argument("--sample", type=int, metavar="N", help="fit on this many sentences, drawn at random")
    parser.add_argument("--wordnet", type=Path, help="for SemCor: the zip archive of WordNet 3.0")
    return parser.parse_args(arguments)


def main(arguments: Sequence[str] | None = None) -> None:
    options = parse_options(arguments)
    table = read_table(options.table, options.sample)
    if is_semcor(table) and options.wordnet is None:
        raise LexiscopeError(f"{options.table} gives synsets by their offsets. Name WordNet's archive with --wordnet.")
    materials = Materials(Config(validate(merge_with_defaults(options.config))))
    embedding_names = options.embeddings or list(materials.config.embeddings)
    english = english_with(embedding_names, materials)
    if is_semcor(table):
        table = table.assign(senses=semcor_sense_names(table, options.wordnet, english.wordnet))
    tagged = list(tagged_uses(table))
    if "sentence" in table:
        weight_sets = sentence_weight_sets(tagged, [english_with([name], materials) for name in embedding_names])
    else:
        weight_sets = cue_weight_sets(tagged, english)
    for weight_set in weight_sets:
        print(fit_and_format(weight_set))


if __name__ == "__main__":
    try:
        main()
    except (LexiscopeError, OSError, zipfile.BadZipFile) as error:
        sys.exit(str(error))
