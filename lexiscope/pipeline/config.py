"""The config with every name and path in it looked up and checked, before any job runs."""

from collections.abc import Mapping, Sequence

from lexiscope.cache.entries import Cache
from lexiscope.errors import LexiscopeError, check_known
from lexiscope.pipeline.inputs import EntryT, Input, language_of, resolve
from lexiscope.pipeline.model_choices import plan_task
from lexiscope.pipeline.paths import existing_path, local_path
from lexiscope.pipeline.plan import Plan
from lexiscope.pipeline.schema import ConfigKeys, without_region
from lexiscope.pipeline.trained_embeddings import Corpora, series_among
from lexiscope.runs.manifest import dataset_record
from lexiscope.sources.catalogue import load_catalogue
from lexiscope.tasks.config import EmbeddingEntry, InputEntry, TaskSection, check_distinct_names
from lexiscope.tasks.registry import TASKS

# The knowledge sources that every English run makes from WordNet, with their kinds.
WORDNET_SOURCES = {"wordnet": "definition", "wordnet-links": "taxonomy"}


class Config:
    """A checked config.

    Attributes:
        keys: The config as it was written.
        wordnet: WordNet, which only an English run has.
        embedding_entries: The embeddings as the config lists them.
        embeddings: The embeddings, by name. An entry with several seeds gives one for each.
        corpora: The texts from which some of them are learnt.
        knowledge: The knowledge sources beside WordNet, by name.
        datasets: For each task that has any, its data sets by name. They include those that are only looked up.
        given_vectors: Vectors made elsewhere, by name, from which a variant of a model may start.
        role_training: A file of definitions whose terms are labelled with their roles, to train the tagger on.
        role_embedding: The name of the embedding that this tagger reads.
        left_out: The names of the entries that are not in the run's language.
        plan: The models to fit.
    """

    def __init__(self, keys: ConfigKeys, *, needs_embedding: bool = True) -> None:
        """Check `keys`. `evaluate` is given its embeddings as arguments, so its config needs none."""
        self.keys = keys
        self.cache = Cache(keys.cache)
        self.downloads = local_path(keys.downloads)
        self.mirror = existing_path(keys.mirror, "mirror") if keys.mirror else None
        self.left_out: list[str] = []

        self.wordnet = _resolve_wordnet(keys.wordnet) if keys.language == "en" else None
        self.embedding_entries = [*keys.embeddings, *keys.extra_embeddings, *keys.added_embeddings]
        self.corpora = Corpora(keys.corpus, keys.corpus_citation, keys.language)
        self.embeddings = self._resolve_embeddings(self._in_run_language(self.embedding_entries))
        self.knowledge = self._resolve_all(self._in_run_language(keys.knowledge), "knowledge")
        sections = self._sections_with_data()
        given_entries = [entry for section in sections.values() for entry in section.given_vector_files]
        self.given_vectors = self._resolve_embeddings(given_entries)
        # These share one name space, as an ablation is named after the embedding, source or task that it leaves out.
        check_distinct_names([*self.embeddings, *self.given_vectors, *self.knowledge, *WORDNET_SOURCES, *TASKS])
        self.datasets = {task: self._resolve_all(section.datasets, task) for task, section in sections.items()}

        self.role_training = existing_path(keys.roles.training, "roles.training") if keys.roles.training else None
        self.role_embedding = keys.roles.embedding or next(iter(self.embeddings), "")

        self._refuse_empty_run(needs_embedding=needs_embedding)
        self._refuse_definitions_unless_english()
        self.plan = self._make_plan(sections)
        if needs_embedding:
            for name in (*self.plan.fused_embeddings, self.role_embedding):
                check_known("embedding", name, self.embeddings)

    @property
    def inputs(self) -> list[Input]:
        """All that the run reads."""
        inputs = [self.wordnet] if self.wordnet else []
        for by_name in (self.embeddings, self.given_vectors, self.knowledge, *self.datasets.values()):
            inputs += by_name.values()
        return inputs

    def data_options(self, task: str, dataset: str) -> dict[str, object]:
        """Give the options with which a task loads a data set, or the pool of them."""
        return dataset_record([source.record for source in self.inputs], task, dataset).options

    def vectors(self, name: str) -> Input:
        """Give an embedding, or a table of given vectors."""
        return (self.embeddings | self.given_vectors)[name]

    def sightings(self, source: str) -> list[str]:
        """Name the sources of attributes seen in images, which the objects of a scene inherit. Other kinds get none."""
        if self.plan.source_kinds[source] != "scene":
            return []
        return sorted(name for name, knowledge in self.knowledge.items() if knowledge.record.format == "vg-attributes")

    def resolve_embedding(self, entry: EmbeddingEntry) -> list[Input]:
        """Give an entry's embedding or, if it is to be learnt with several seeds, one for each."""
        return self.corpora.resolve(entry) if entry.corpus_keys else [resolve(entry, "embeddings", self.keys.language)]

    def _resolve_embeddings(self, entries: Sequence[EmbeddingEntry]) -> dict[str, Input]:
        check_distinct_names(entry.name for entry in entries)
        embeddings = [embedding for entry in entries for embedding in self.resolve_embedding(entry)]
        check_distinct_names([*(embedding.name for embedding in embeddings), *set(series_among(embeddings).values())])
        return {embedding.name: embedding for embedding in embeddings}

    def _resolve_all(self, entries: Sequence[InputEntry], role: str) -> dict[str, Input]:
        check_distinct_names(entry.name for entry in entries)
        return {entry.name: resolve(entry, role, self.keys.language) for entry in entries}

    def _in_run_language(self, entries: Sequence[EntryT]) -> list[EntryT]:
        """Keep the entries that may be in the run's language, and note the others in `left_out`.

        The defaults are English, and a config for another language should not have to empty each list of them.
        """
        run_language = without_region(self.keys.language)
        foreign = [entry.name for entry in entries if language_of(entry) not in (None, run_language)]
        if foreign and run_language == "en":
            raise LexiscopeError(
                f"{foreign[0]} is not English. Set `language` to its code, which `lexiscope sources` shows."
            )
        self.left_out += foreign
        return [entry for entry in entries if entry.name not in foreign]

    def _sections_with_data(self) -> dict[str, TaskSection]:
        """Give, by task, the sections that have a data set in the run's language, with those data sets alone."""
        sections = {}
        for task in TASKS:
            section = self.keys.section(task)
            if datasets := self._in_run_language(section.datasets):
                sections[task] = section.model_copy(update={"datasets": datasets})
        return sections

    def _refuse_empty_run(self, *, needs_embedding: bool) -> None:
        lacks_embedding = (needs_embedding and not self.embeddings) or self.keys.fused.embeddings == []
        if self.datasets and not lacks_embedding:
            return
        message = "The config needs at least one data set, and one embedding (for `fused` too)."
        if self.left_out:
            message += f" These are not in the language '{self.keys.language}': {', '.join(self.left_out)}."
        raise LexiscopeError(message)

    def _refuse_definitions_unless_english(self) -> None:
        has_definitions = any(source.record.kind == "definition" for source in self.knowledge.values())
        if self.wordnet is None and (has_definitions or self.keys.roles.report):
            raise LexiscopeError("Definitions and their roles are read as English. Remove them, or set `language: en`.")

    def _make_plan(self, sections: Mapping[str, TaskSection]) -> Plan:
        source_kinds = dict(WORDNET_SOURCES) if self.wordnet else {}
        source_kinds |= {name: str(source.record.kind) for name, source in self.knowledge.items()}
        kinds = set(source_kinds.values())
        return Plan(
            tasks={task: plan_task(TASKS[task], section, kinds) for task, section in _modelled(sections).items()},
            embeddings=list(self.embeddings),
            fused_embeddings=sorted(set(self.keys.fused.embeddings or self.embeddings)),
            source_kinds=source_kinds,
            ablations=self.keys.fused.ablations,
            series=series_among(self.embeddings.values()),
        )


def _modelled(sections: Mapping[str, TaskSection]) -> dict[str, TaskSection]:
    """Leave out the data sets that are only looked up, and the tasks that have no others."""
    modelled = {}
    for task, section in sections.items():
        if datasets := [dataset for dataset in section.datasets if not dataset.is_looked_up]:
            modelled[task] = section.model_copy(update={"datasets": datasets})
    return modelled


def _resolve_wordnet(name_or_path: str) -> Input:
    if name_or_path in load_catalogue():
        return resolve(InputEntry(name=name_or_path), "wordnet")
    return resolve(InputEntry(name="wordnet", path=name_or_path), "wordnet")
