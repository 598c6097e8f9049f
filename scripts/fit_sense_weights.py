"""Fit the weights with which lexiscope chooses a word's sense, and print them as the code holds them.

    python scripts/fit_sense_weights.py senses.tsv --results results/full

The table is tab-separated, without quoting, and may be compressed. Its columns decide what is fitted:

    word, sentence, senses          The sentence weights of lexiscope/language/contexts.py. `senses` has the names of
                                    the right synsets, with spaces between. `start` and `pos` are optional.
    word, senses                    The cue weights of lexiscope/language/cues.py. Each word has a cue: bat (baseball).
    word, sentence, start, pos,     The sentence weights, from SemCor. It gives synsets by their offsets, so it needs
    sense_key, synset, status,      --wordnet.
    proper

If there is a column `split`, only its `train` and `validation` rows are used.

The model is a conditional logit (McFadden, 1974): a softmax over each word's candidate senses of a weighted sum of
their features. It is fitted by maximum likelihood, with a ridge penalty.
"""

import argparse
import csv
import sys
import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from more_itertools import chunked
from scipy.optimize import minimize
from scipy.special import logsumexp, softmax

import lexiscope
from lexiscope.api.materials import Materials
from lexiscope.core.items import POS_CODES, WordUse
from lexiscope.errors import LexiscopeError
from lexiscope.language import contexts, cues
from lexiscope.language.ambiguity import Ambiguity
from lexiscope.language.english import English
from lexiscope.language.sentences import occurrence_of
from lexiscope.language.wordnet import WordNet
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

Weights = contexts.ContextFeatures | cues.CueFeatures


class TaggedUse(NamedTuple):
    """A word with its sentence or cue, and the names of the synsets that are right for it."""

    use: WordUse
    right_senses: list[str]


class SenseChoice(NamedTuple):
    """One word's choice among its candidate senses, of which at least one is right."""

    features: np.ndarray  # (candidates, features)
    is_right: np.ndarray  # (candidates,)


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
    standardized = [SenseChoice(choice.features[:, is_informative] / scales, choice.is_right) for choice in choices]
    solution = minimize(loss_and_gradient, np.zeros(len(scales)), args=(standardized,), jac=True, method="L-BFGS-B")
    weights = defaults.astype(float)
    weights[is_informative] = solution.x / scales
    return weights


def informative_features(choices: Sequence[SenseChoice]) -> np.ndarray:
    """Mark, in an array of shape (features,), the features that differ between the senses of at least one word."""
    return np.any([np.ptp(choice.features, axis=0) > 0 for choice in choices], axis=0)


def loss_and_gradient(weights: np.ndarray, choices: Sequence[SenseChoice]) -> tuple[float, np.ndarray]:
    """Give the penalised negative log-likelihood of the right senses, and its gradient by the weights."""
    loss = RIDGE_PENALTY * float(weights @ weights) / 2
    gradient = RIDGE_PENALTY * weights
    for features, is_right in choices:
        log_odds = features @ weights
        loss += logsumexp(log_odds) - logsumexp(log_odds[is_right])
        gradient += softmax(log_odds) @ features - softmax(log_odds[is_right]) @ features[is_right]
    return loss, gradient


def count_right(choices: Sequence[SenseChoice], weights: np.ndarray) -> int:
    """Count the words whose best-scoring sense is right."""
    return sum(bool(is_right[np.argmax(features @ weights)]) for features, is_right in choices)


def cross_validated_accuracy(choices: Sequence[SenseChoice], defaults: np.ndarray) -> float:
    """Give the share of words that are right under weights fitted on the other folds' words."""
    right_count = 0
    for fold in range(FOLDS):
        training = [choice for index, choice in enumerate(choices) if index % FOLDS != fold]
        right_count += count_right(choices[fold::FOLDS], fit_weights(training, defaults))
    return right_count / len(choices)


def read_table(path: Path, sample_size: int | None) -> pd.DataFrame:
    """Read the rows of a sense-tagged table that may be fitted on, or a seeded random sample of them."""
    try:
        table = pd.read_csv(path, sep="\t", dtype=str, keep_default_na=False, quoting=csv.QUOTE_NONE)
    except (OSError, ValueError) as error:
        raise LexiscopeError(f"Cannot read {path} as a tab-separated table: {error}") from None
    if is_semcor(table):
        table = table[(table["status"] == "ok") & (table["proper"] == "0")]
    elif not {"word", "senses"} <= set(table):
        raise LexiscopeError(f"{path} needs the tab-separated columns word and senses. See --help for the layouts.")
    for row_index, start in table.get("start", pd.Series()).items():
        if start and not start.isdecimal():
            line = row_index + FIRST_DATA_LINE
            raise LexiscopeError(f"{path}, line {line}: start is '{start}'. Give a character's position, or nothing.")
    if "split" in table:
        table = table[table["split"].isin(FITTING_SPLITS)]
    if sample_size is not None and sample_size < len(table):
        table = table.sample(sample_size, random_state=SEED)
    return table


def is_semcor(table: pd.DataFrame) -> bool:
    return {"word", "sense_key", "synset", "status", "proper"} <= set(table)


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


def tagged_uses(table: pd.DataFrame, *, with_pos: bool) -> list[TaggedUse]:
    """Turn a table's rows into words as a user would give them, each with its right senses."""
    tagged = []
    for row in table.to_dict("records"):
        pos = POS_CODES.get(row.get("pos", "").lower()) if with_pos else None
        start = int(row["start"]) if row.get("start") else None
        tagged.append(TaggedUse(WordUse(row["word"], row.get("sentence"), pos, start), row["senses"].split()))
    return tagged


def decidable_words(tagged: Sequence[TaggedUse], english: English) -> list[tuple[Ambiguity, np.ndarray]]:
    """Parse the words, keeping those with both right and wrong candidate senses, each with a mask of the right ones."""
    decidable = []
    for use, right_senses in tagged:
        ambiguity = english.disambiguator.parser.parse(use)
        is_right = np.array([candidate.synset.name in right_senses for candidate in ambiguity.candidates], bool)
        if is_right.any() and not is_right.all():
            decidable.append((ambiguity, is_right))
    return decidable


def sentence_weight_sets(tagged: Sequence[TaggedUse], english: English) -> list[WeightSet]:
    """Compute the sentences' features, for the one set of weights that these embeddings use."""
    scorer = english.disambiguator.context_scorer
    targets = []
    right_masks = []
    for ambiguity, is_right in decidable_words(tagged, english):
        if occurrence := occurrence_of(ambiguity.item):
            targets.append(contexts.TargetWord(occurrence, ambiguity.candidates))
            right_masks.append(is_right)
    features = [array for batch in chunked(targets, WORDS_AT_ONCE) for array in scorer.features(batch)]
    name = "ENCODER_WEIGHTS" if scorer.weights is contexts.ENCODER_WEIGHTS else "STATIC_WEIGHTS"
    return [WeightSet(name, scorer.weights, list(map(SenseChoice, features, right_masks)))]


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
        f"# Fitted on {len(choices):,} ambiguous words. Accuracy: {fitted_accuracy:.3f} cross-validated, "
        f"and {shipped_accuracy:.3f} with the shipped weights.",
        f"{name} = {type(shipped).__name__}(",
    ]
    is_informative = informative_features(choices)
    for index, field in enumerate(shipped._fields):
        remark = f"shipped: {shipped[index]}" if is_informative[index] else "as shipped: these words do not vary in it"
        lines.append(f"    {field}={fitted_weights[index]:.2f},  # {remark}")
    return "\n".join([*lines, ")"])


def open_english(results: Path | None, config_path: Path | None) -> English:
    """Open WordNet with the embeddings of a config file or, without one, of a finished run."""
    if config_path:
        materials = Materials(Config(validate(merge_with_defaults(config_path))))
        embedders = {name: materials.embedder(source) for name, source in materials.config.embeddings.items()}
        language = materials.language.with_embeddings(embedders)
    else:
        language = lexiscope.load(results).run.language
    if not isinstance(language, English):
        raise LexiscopeError(f"Only English has senses, and these embeddings are for '{language.code}'.")
    return language


def parse_options(arguments: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("table", type=Path, help="words with their right senses")
    embeddings = parser.add_mutually_exclusive_group()
    embeddings.add_argument("--results", type=Path, help="use this finished run's embeddings; default: the newest run")
    embeddings.add_argument("--config", type=Path, help="use this config file's embeddings, without a run")
    parser.add_argument("--sample", type=int, metavar="ROWS", help="fit on this many rows, drawn at random")
    parser.add_argument("--with-pos", action="store_true", help="give each word's part of speech, as few users do")
    parser.add_argument("--wordnet", type=Path, help="for SemCor: the zip archive of WordNet 3.0")
    return parser.parse_args(arguments)


def main(arguments: Sequence[str] | None = None) -> None:
    options = parse_options(arguments)
    table = read_table(options.table, options.sample)
    if is_semcor(table) and options.wordnet is None:
        raise LexiscopeError(f"{options.table} gives synsets by their offsets. Name WordNet's archive with --wordnet.")
    english = open_english(options.results, options.config)
    if is_semcor(table):
        table = table.assign(senses=semcor_sense_names(table, options.wordnet, english.wordnet))
    tagged = tagged_uses(table, with_pos=options.with_pos)
    weight_sets = sentence_weight_sets(tagged, english) if "sentence" in table else cue_weight_sets(tagged, english)
    for weight_set in weight_sets:
        print(fit_and_format(weight_set))


if __name__ == "__main__":
    try:
        main()
    except (LexiscopeError, OSError, zipfile.BadZipFile) as error:
        sys.exit(str(error))
