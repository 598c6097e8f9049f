"""A query's output files: users' text stays text, and a failure leaves one message and no file."""

import csv
import gc
import io
import json
import resource
import sys
from contextlib import contextmanager

import openpyxl
import pyarrow.parquet as pq
import pytest

from lexiscope.cli.output import Format, printable, write_records
from lexiscope.core import binary_tables
from lexiscope.errors import LexiscopeError

# What is given, and what comes out in a format that can hold any Unicode text.
AWKWARD = {
    "bell\x07 nul\x00 escape\x1b": "bell\x07 nul\x00 escape\x1b",
    "not \uffff \ufffe characters": "not \uffff \ufffe characters",
    "carriage\rreturn": "carriage\rreturn",
    "line\nfeed": "line\nfeed",
    "żółw 龜 🐢": "żółw 龜 🐢",
    "half \ud83d": "half \ufffd",
    "latin-1 caf\udce9": "latin-1 caf\ufffd",
    "typed in an ASCII locale: caf\udcc3\udca9": "typed in an ASCII locale: café",
}
RECORDS = [{"word": text, "list": [text]} for text in AWKWARD]
EXPECTED = [{"word": text, "list": [text]} for text in AWKWARD.values()]


def saved(records, path, columns_if_empty=()):
    write_records(records, show=None, format=None, output=path, columns_if_empty=columns_if_empty)
    return path


def printed(format, monkeypatch, show=None):
    """Return the bytes that go to a standard output whose locale is ASCII."""
    stdout = io.TextIOWrapper(io.BytesIO(), "ascii", newline="", write_through=True)
    monkeypatch.setattr(sys, "stdout", stdout)
    write_records(RECORDS, show, format)
    return stdout.buffer.getvalue()


@contextmanager
def files_limited_to(size):
    """Stand in for a full disk."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def test_json_and_parquet_files_hold_any_text(tmp_path):
    assert json.loads(saved(RECORDS, tmp_path / "out.json").read_text("utf-8")) == EXPECTED
    assert pq.read_table(saved(RECORDS, tmp_path / "out.parquet")).to_pylist() == EXPECTED


def test_a_workbook_marks_what_xml_cannot_hold(tmp_path):
    records = [{"=a\x1b": text} for text in ("bell\x07", "\uffff\ufffe", "half \ud83d", "=1+1", "żółw 🐢")]
    cells = [row[0] for row in openpyxl.load_workbook(saved(records, tmp_path / "out.xlsx")).active]
    assert [cell.value for cell in cells] == [
        "=a\ufffd",
        "bell\ufffd",
        "\ufffd\ufffd",
        "half \ufffd",
        "=1+1",
        "żółw 🐢",
    ]
    assert {cell.data_type for cell in cells} == {"s"}


def test_csv_and_json_are_utf8_in_an_ascii_locale(monkeypatch):
    rows = csv.DictReader(io.StringIO(printed(Format.CSV, monkeypatch).decode(), newline=""))
    assert [row["word"] for row in rows] == list(AWKWARD.values())
    assert json.loads(printed(Format.JSON, monkeypatch).decode()) == EXPECTED


def test_a_table_escapes_what_the_terminal_cannot_show(monkeypatch):
    assert printed(Format.TABLE, monkeypatch, lambda file: file.write(printable("café\x1b"))) == rb"caf\xe9\x1b"


def test_no_records_leave_a_header(tmp_path):
    assert pq.read_table(saved([], tmp_path / "out.parquet", ["word"])).column_names == ["word"]
    assert list(openpyxl.load_workbook(saved([], tmp_path / "out.xlsx", ["word"])).active.values) == [("word",)]
    assert saved([], tmp_path / "out.csv", ["word"]).read_text("utf-8-sig") == "word\n"
    assert json.loads(saved([], tmp_path / "out.json").read_text()) == []


def test_parquet_is_written_in_parts_whose_first_rows_may_be_empty(tmp_path, monkeypatch):
    monkeypatch.setattr(binary_tables, "CELLS_PER_BLOCK", 4)
    records = [{"a": None, "b": None}] * 40 + [{"a": 1, "b": ["x"]}] * 3 + [{"a": 0.5, "b": []}]
    file = pq.ParquetFile(saved(records, tmp_path / "out.parquet"))
    assert file.num_row_groups > 1
    assert file.read().to_pylist() == records
    assert list(tmp_path.iterdir()) == [tmp_path / "out.parquet"]


@pytest.mark.parametrize("suffix", [".xlsx", ".parquet", ".csv", ".json"])
@pytest.mark.parametrize(("rows", "room"), [(1, 5), (200, 1000), (2000, 10_000)])
def test_a_full_disk_gives_one_error_and_no_file(tmp_path, monkeypatch, suffix, rows, room):
    assert_only_the_error_is_left(tmp_path / f"out{suffix}", rows, room, monkeypatch)


def test_a_disk_with_room_for_the_sheet_but_not_for_the_workbook(tmp_path, monkeypatch):
    assert_only_the_error_is_left(tmp_path / "out.xlsx", rows=1, room=2000, monkeypatch=monkeypatch)


def assert_only_the_error_is_left(path, rows, room, monkeypatch):
    ignored_exceptions = []
    monkeypatch.setattr(sys, "unraisablehook", ignored_exceptions.append)
    with files_limited_to(room):
        with pytest.raises(LexiscopeError, match=r"^Could not write .*too large.* No file was left.$"):
            saved(({"word": f"word {number}"} for number in range(rows)), path)
        if path.suffix == ".xlsx":
            gc.collect()
    assert ignored_exceptions == []
    assert list(path.parent.iterdir()) == []
