"""Gather the references of the things that an answer rests on."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from lexiscope.core.trials import ALL_DATASETS
from lexiscope.queries.citing.references import Reference, load_references
from lexiscope.queries.rows import Record, Row
from lexiscope.queries.run import Run
from lexiscope.runs.manifest import InputRecord, ModelRecord
from lexiscope.sources.catalogue import CatalogueEntry, load_catalogue

TAKEN_BY_FORMAT = "'{}' is your own file, in the format of this source. Check that it is that source."
NOT_PUBLISHED = "'{}' was written by a language model for lexiscope. It is not human data, and not for research."
NOT_KNOWN = "lexiscope has no reference for '{}'. Add it yourself, or give the config's entry a `citation`."
IF_NAMESAKE = "If your file is from the catalogue's source of that name, cite: {}"
NOT_CHECKED = "The reference for '{}' is the config's `citation`, as it was typed."
# The methods and software by which an embedding is learnt from a corpus.
WORKS_BY_CONTEXTS = {"window": ["skip-gram", "gensim"], "dependency": ["skip-gram", "gensim", "dependency-embeddings"]}


@dataclass
class CitationRow(Row):
    """One work to cite. `Results.cite` describes the columns."""

    citation: str
    reference: str | None = None
    used_for: list[str] = field(default_factory=list)
    doi: str | None = None
    bibtex: str | None = None


class Methods(NamedTuple):
    """A draft of a Methods paragraph, if the answer has one, and the works to cite."""

    paragraph: str | None
    references: list[CitationRow]

    @property
    def text(self) -> str:
        """The paragraph, followed by the reference list and any cautions about it."""
        entries = [row.reference for row in self.references]
        notes = [f"Note: {row.note}" for row in self.references if row.note]
        return "".join(f"{block}\n\n" for block in (self.paragraph, *entries, *notes) if block).removesuffix("\n")

    @property
    def records(self) -> list[Record]:
        """The rows of `cite`. Any paragraph stands in the first."""
        records = [row.record() for row in self.references]
        if not self.paragraph:
            return records
        return [record | {"methods": None if place else self.paragraph} for place, record in enumerate(records)]

    @property
    def sheet(self) -> list[Record]:
        """The rows of a workbook's sheet."""
        paragraph: Record = {"part": "Methods (a draft)", "text": self.paragraph, "bibtex": None, "note": None}
        references: list[Record] = [
            {"part": "Reference", "text": row.reference, "bibtex": row.bibtex, "note": row.note}
            for row in self.references
        ]
        return [paragraph, *references] if self.paragraph else references

    @property
    def bibtex(self) -> str:
        """The content of a .bib file, with any cautions as comments."""
        entries = [row.bibtex for row in self.references if row.bibtex]
        comments = [f"% {row.note}".replace("@", " at ") for row in self.references if row.note]  # @ starts an entry
        return "\n".join(f"{block}\n" for block in (*entries, *comments))


class Bibliography:
    """The works that have been cited so far. Each method cites some, and gives their citations for use in a text."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._rows: dict[str, CitationRow] = {}  # by the citation

    def work(self, key: str, used_for: str | None = None) -> str:
        """Cite one of the works in resources/references.yaml."""
        return self._add(self._row_of(load_references()[key]), used_for or key)

    def source(self, role: str, name: str) -> str:
        """Cite one of the run's inputs, such as the `ratings` of `glasgow` or the `embeddings` of `mpnet`."""
        if role == "wordnet":
            return self.work("wordnet")
        record = self._run.manifest.dataset(role, name)
        citation = self._add(self._row_of_input(record), name)
        if record.training is None:
            return citation
        methods = WORKS_BY_CONTEXTS[record.training.settings.contexts]
        return join_citations([citation, *(self.work(key, name) for key in methods)])

    def dictionary(self) -> str | None:
        """Cite WordNet, which gives every English word its sense."""
        has_wordnet = any(record.role == "wordnet" for record in self._run.manifest.inputs)
        return self.work("wordnet") if has_wordnet else None

    def model(self, record: ModelRecord) -> str:
        """Cite a model's data set, embeddings and knowledge sources, and those of the models that advise it."""
        return join_citations(self._model_citations(record))

    def methods(self, paragraph: str | None = None) -> Methods:
        """List the works in alphabetical order, with the paragraph that cites them."""
        rows = sorted(self._rows.values(), key=lambda row: (row.reference is None, (row.reference or "").casefold()))
        return Methods(paragraph, rows)

    def _model_citations(self, record: ModelRecord) -> list[str | None]:
        manifest = self._run.manifest
        knowledge = [source.name for source in manifest.inputs if source.role == "knowledge"]
        datasets = self._run.dataset_names(record.task) if record.dataset == ALL_DATASETS else [record.dataset]
        citations = [self.dictionary(), *(self.source(record.task, name) for name in datasets)]
        citations += [self.source("embeddings", name) for name in record.embeddings]
        citations += [self.source("knowledge", name) for name in record.sources if name in knowledge]
        for adviser in manifest.models:
            if adviser.trial in record.advisers:
                citations += self._model_citations(adviser)
        return citations

    def _add(self, row: CitationRow, used_for: str) -> str:
        row = self._rows.setdefault(row.citation, row)
        if used_for not in row.used_for:
            row.used_for.append(used_for)
        return row.citation

    def _row_of(self, reference: Reference, note: str | None = None) -> CitationRow:
        row = CitationRow(reference.in_text, reference.apa, origin=self._run.origin, note=note)
        row.doi = reference.doi
        row.bibtex = reference.bibtex
        return row

    def _row_of_input(self, record: InputRecord) -> CitationRow:
        """Identify an input by its place in the catalogue, its content or its format, but not by its name alone."""
        references = load_references().values()
        entry_names = {entry.name for entry in load_catalogue().values() if _is_entry(record, entry)}
        if reference := next((work for work in references if entry_names.intersection(work.sources)), None):
            return self._row_of(reference)
        name = record.training.corpus_name if record.training else record.name  # all its seeds cite one corpus
        placeholder = f"the {name} data"
        origin = self._run.origin
        if record.model_labelled:
            return CitationRow(placeholder, origin=origin, status="unknown", note=NOT_PUBLISHED.format(record.name))
        if record.citation:
            return CitationRow(placeholder, record.citation, origin=origin, note=NOT_CHECKED.format(name))
        if reference := next((work for work in references if record.format in work.formats), None):
            return self._row_of(reference, TAKEN_BY_FORMAT.format(record.name))
        namesakes = [IF_NAMESAKE.format(work.apa) for work in references if record.name in work.sources]
        note = " ".join([NOT_KNOWN.format(name), *namesakes])
        return CitationRow(placeholder, origin=origin, status="unknown", note=note)


def join_citations(citations: Iterable[str | None]) -> str:
    """Join citations as APA does within one pair of brackets."""
    single_citations = {citation for joined in filter(None, citations) for citation in joined.split("; ")}
    return "; ".join(sorted(single_citations, key=str.casefold))


def _is_entry(record: InputRecord, entry: CatalogueEntry) -> bool:
    """Say whether an input was taken from an entry of the catalogue, or is the same model or has the same file."""
    if record.title == entry.title or (record.model and record.model.model == entry.model):
        return True
    checksums = {address.sha256 for file in entry.files for address in file.addresses}
    return not checksums.isdisjoint(record.sha256.values())
