"""The chapter on what a run was made from."""

from lexiscope.report.blocks import Chapter, Section, Table
from lexiscope.report.published import references
from lexiscope.runs.manifest import InputRecord, Manifest
from lexiscope.sources.catalogue import load_catalogue

# Any file of one of these formats is a copy or an extract of one known source.
PUBLISHERS_FORMATS = (
    *("wordnet", "mcrae", "buchanan", "binder", "evocation", "usf", "semeval"),
    *("conceptnet", "vg-attributes", "vg-relationships", "wiktextract"),
)


def _credit(entry: InputRecord) -> list[str]:
    """Title, licence and citation. A user's copy of a known source takes those of the catalogue."""
    title, licence, citation = entry.title, entry.licence, entry.citation
    for known in load_catalogue().values():
        same_model = entry.model and entry.model.model == known.model
        if same_model or (entry.format == known.format and known.format in PUBLISHERS_FORMATS):
            title = title or (known.title if same_model else f"Own file, in the format of {known.title}")
            licence, citation = licence or known.licence, citation or known.citation
            break
    return [title or "Own file", licence or "Not stated", citation or "Not stated"]


def sources_chapter(run: Manifest) -> Chapter:
    inputs = run.inputs
    credits = [[entry.name, entry.role, *_credit(entry)] for entry in inputs]
    checksums = [
        [
            entry.name,
            entry.role,
            f"{entry.model.model} at {entry.model.revision}" if entry.model else file,
            sha256,
        ]
        for entry in inputs
        for file, sha256 in entry.sha256.items()
    ]
    sections = [
        Section(
            "Licences and citations",
            "The search box holds parts of these sources. Check their licences before you pass this page on.",
            [Table("Sources", ["name", "used as", "source", "licence", "citation"], credits)],
            is_open=True,
        ),
        Section("The three works", "lexiscope reproduces and extends these.", references(), is_open=True),
        Section(
            "Checksums",
            "A folder's checksum is taken over the names and checksums of its files.",
            [Table("Checksums", ["name", "used as", "file", "sha256"], checksums)],
        ),
        Section(
            "Software",
            "The versions that fitted the models.",
            [Table("Versions", ["package", "version"], list(run.versions.items()))],
        ),
    ]
    return Chapter("sources", "Sources", "", "", sections)
