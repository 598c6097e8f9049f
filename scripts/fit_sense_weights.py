"""Fit the weights with which lexiscope chooses a word's sense, and print them as the code holds them.

    python scripts/fit_sense_weights.py resources/labels/plain-sentences.tsv --config sense-weights.yaml

The table is tab-separated, without quoting, and may be compressed. Its columns decide what is fitted:

    word, sentence, senses          Sentence weights of lexiscope/language/context_weights.py: those for short
                                    sentences if most are short, and else those for running text. `senses` has the names
                                    of the right synsets, with spaces between. `start` and `pos` are optional.
    word, senses                    The cue weights of lexiscope/language/cue_weights.py. Each word has a cue,
                                    as in bat (baseball).
    doc, word, sentence, start,     The weights for running text, from SemCor. It gives synsets by their offsets, so it
    pos, sense_key, synset,         needs --wordnet.
    status, proper

If there is a column `split`, only its `train` and `validation` rows are used. A word with a `pos` counts twice:
with it, and without it, as most users give it.
"""

import argparse
import sys
import zipfile
from collections.abc import Sequence
from contextlib import redirect_stdout
from pathlib import Path
from typing import NamedTuple

import numpy as np
from more_itertools import chunked, flatten

from lexiscope.api.materials import Materials
from lexiscope.errors import LexiscopeError, unknown_name
from lexiscope.language import cue_weights
from lexiscope.language.ambiguity import Ambiguity
from lexiscope.language.context_weights import ENCODER_WEIGHTS, STATIC_WEIGHTS, ContextFeatures
from lexiscope.language.contexts import ContextScorer, TargetWord
from lexiscope.language.cues import CuedTarget
from lexiscope.language.english import English
from lexiscope.language.inventory import CandidateSense
from lexiscope.language.sentences import occurrence_of
from lexiscope.modelling.resources import Resources
from lexiscope.pipeline.config import Config
from lexiscope.pipeline.overlays import merge_with_defaults
from lexiscope.pipeline.schema import validate
from scripts.sense_weights.conditional_logit import (
    FOLDS,
    SenseChoice,
    count_right,
    cross_validated_accuracy,
    fit_weights,
    informative_features,
)
from scripts.sense_weights.tagged_tables import TaggedUse, is_semcor, read_table, semcor_sense_names, tagged_uses

WORDS_AT_ONCE = 500
IS_COMPOUND = ContextFeatures._fields.index("is_compound")

Weights = ContextFeatures | cue_weights.CueFeatures


class WeightSet(NamedTuple):
    """One of the code's sets of weights, with the choices to fit it on."""

    name: str
    shipped: Weights
    choices: list[SenseChoice]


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
            [CuedTarget(item.lemma, item.hint, ambiguity.candidates)]
        )
        if not np.isnan(features).any():
            with_embeddings.append(SenseChoice(features, is_right))
        dictionary_features = features.copy()
        dictionary_features[:, cue_weights.RELATEDNESS] = 0
        dictionary_only.append(SenseChoice(dictionary_features, is_right))
    return [
        WeightSet("EMBEDDING_WEIGHTS", cue_weights.EMBEDDING_WEIGHTS, with_embeddings),
        WeightSet("DICTIONARY_WEIGHTS", cue_weights.DICTIONARY_WEIGHTS, dictionary_only),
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


def weight_sets_for(options: argparse.Namespace) -> list[WeightSet]:
    """Read the table and the config's inputs, and compute the features of each set of weights that they can fit."""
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
        return sentence_weight_sets(tagged, [english_with([name], materials) for name in embedding_names])
    return cue_weight_sets(tagged, english)


def main(arguments: Sequence[str] | None = None) -> None:
    options = parse_options(arguments)
    with redirect_stdout(sys.stderr):  # readers say what they read, and only the weights are to be pasted
        weight_sets = weight_sets_for(options)
    for weight_set in weight_sets:
        print(fit_and_format(weight_set))


if __name__ == "__main__":
    try:
        main()
    except (LexiscopeError, OSError, zipfile.BadZipFile) as error:
        sys.exit(str(error))
