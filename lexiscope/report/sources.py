"""The chapter on what a run was made from."""

from typing import NamedTuple

from lexiscope.report.blocks import Chapter, Section, Table
from lexiscope.report.published import references
from lexiscope.report.seeds import learnt_embeddings
from lexiscope.runs.manifest import InputRecord, Manifest
from lexiscope.sources.catalogue import load_catalogue

# Any file of one of these formats is a copy or an extract of one known source.
PUBLISHERS_FORMATS = frozenset(
    {
        "binder",
        "buchanan",
        "conceptnet",
        "evocation",
        "mcrae",
        "semeval",
        "usf",
        "vg-attributes",
        "vg-relationships",
        "wiktextract",
        "wordnet",
    }
)


class Credit(NamedTuple):
    """Whose work an input is, as far as that is known."""

    title: str | None = None
    licence: str | None = None
    citation: str | None = None


def sources_chapter(run: Manifest) -> Chapter:
    """List the run's inputs with their licences and checksums, the works that it reproduces, and its software."""
    versions = Table("Versions", ["package", "version"], list(run.versions.items()))
    sections = [
        _licences(run),
        learnt_embeddings(run),
        Section("The three works", references(), lead="lexiscope reproduces and extends these.", is_open=True),
        _checksums(run),
        Section("Software", [versions], lead="The versions that fitted the models."),
    ]
    return Chapter(anchor="sources", title="Sources", sections=sections)


def _licences(run: Manifest) -> Section:
    rows = []
    for record in run.inputs:
        catalogued = _credit_from_catalogue(record)
        title = record.title or catalogued.title or "Own file"
        licence = record.licence or catalogued.licence or "Not stated"
        citation = record.citation or catalogued.citation or "Not stated"
        role = f"{record.role}, only looked up" if record.is_looked_up else record.role
        rows.append([record.name, role, title, licence, citation])
    table = Table("Sources", ["name", "used as", "source", "licence", "citation"], rows)
    lead = "This page holds parts of these sources. Check their licences before you pass it on."
    return Section("Licences and citations", [table], lead=lead, is_open=True)


def _credit_from_catalogue(record: InputRecord) -> Credit:
    """Credit an input to the catalogue's source that is the same hub model, or has the same publisher's format."""
    for source in load_catalogue().values():
        if record.model and record.model.model == source.model:
            return Credit(source.title, source.licence, source.citation)
        if record.format == source.format and source.format in PUBLISHERS_FORMATS:
            return Credit(f"Own file, in the format of {source.title}", source.licence, source.citation)
    return Credit()


def _checksums(run: Manifest) -> Section:
    rows = []
    for record in run.inputs:
        for file_name, checksum in record.sha256.items():
            origin = f"{record.model.model} at {record.model.revision}" if record.model else file_name
            rows.append([record.name, record.role, origin, checksum])
    table = Table("Checksums", ["name", "used as", "file", "sha256"], rows)
    lead = "A folder's checksum is taken over the names and checksums of its files."
    return Section("Checksums", [table], lead=lead)
