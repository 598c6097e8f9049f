"""The query `cite`: the references of a run, or of one answer, with a Methods paragraph where there is one."""

import sys
from pathlib import Path

from lexiscope.queries.citing.answer_sources import AnswerSources, own_columns
from lexiscope.queries.citing.bibliography import Bibliography, Methods
from lexiscope.queries.citing.references import OWN_KEY
from lexiscope.queries.citing.saved_answers import read_saved_answer
from lexiscope.queries.extend.methods import COLUMN_OF_EXTENSIONS, methods_of_saved
from lexiscope.queries.rows import Record
from lexiscope.queries.run import Run

SPEC_SUFFIXES = (".yaml", ".yml")
COLUMNS_OF_DESIGN = {"condition", "set"}


def ask_cite(run: Run | None, file: str | Path | None) -> Methods:
    """Give what to cite. `Results.cite` describes the file.

    Without a `run`, a saved answer is taken to be from the one that it names, and anything else from the newest.
    """
    if file is None:
        return _of_run(run or Run())
    path = Path(file)
    if path.suffix.lower() in SPEC_SUFFIXES:
        # Imported late, since the solver takes longer to load than many a query does to answer.
        from lexiscope.queries.design.design import ask_design

        return ask_design(run or Run(), path).methods
    records = read_saved_answer(path)
    run_name = str(records[0]["run"])
    run = run or _run_called(run_name)
    if run_name != run.name:
        print(f"{path} names the run {run_name!r}, and these are the sources that {run.name} has.", file=sys.stderr)
    return _of_answer(run, records)


def _run_called(name: str) -> Run:
    return Run(next((folder for folder in Path("results").glob("*/") if folder.name == name), None))


def _of_run(run: Run) -> Methods:
    cited = Bibliography(run)
    cited.work(OWN_KEY)
    cited.work("wordfreq", used_for="frequency")
    for record in run.manifest.inputs:
        cited.source(record.role, record.name)
    return cited.methods()


def _of_answer(run: Run, records: list[Record]) -> Methods:
    if COLUMN_OF_EXTENSIONS in own_columns(records[0]):
        return methods_of_saved(run, records)
    sources = AnswerSources(run)
    for record in records:
        sources.add(record)
    if COLUMNS_OF_DESIGN.issubset(own_columns(records[0])):
        from lexiscope.queries.design.saved_methods import with_paragraph  # as late as the solver above

        return with_paragraph(sources.methods(), records)
    return sources.methods()
