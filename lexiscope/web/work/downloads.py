"""The files that a page offers, each with the content of the command's."""

import io
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

from lexiscope.core.binary_tables import FurtherSheets, Records, write_workbook
from lexiscope.core.spreadsheet import CSV_ENCODING, write_csv
from lexiscope.web.work.tables import AnswerTable

Files = dict[str, bytes]  # by name


def csv_bytes(table: AnswerTable) -> bytes:
    """Give what `--output NAME.csv` writes."""
    text = io.StringIO()
    write_csv(table.columns, (record.values() for record in table.records), text)
    return text.getvalue().encode(CSV_ENCODING, errors="backslashreplace")


def workbook_bytes(records: Records, further_sheets: FurtherSheets) -> bytes:
    """Give what `--output NAME.xlsx` writes."""
    with TemporaryDirectory() as folder:
        path = Path(folder) / "book.xlsx"
        write_workbook(records, path, further_sheets=further_sheets)
        return path.read_bytes()


def zip_bytes(files: Mapping[str, bytes]) -> bytes:
    """Put some files in one archive."""
    content = io.BytesIO()
    with ZipFile(content, "w", ZIP_DEFLATED) as archive:
        for name, file in files.items():
            archive.writestr(name, file)
    return content.getvalue()
