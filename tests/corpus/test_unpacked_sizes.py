"""Small files that would fill the memory, because they store a value once for many rows."""

import zipfile

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter

from topicgrid.corpus import CorpusSettings, read_texts
from topicgrid.corpus.readers import parquet_size
from topicgrid.errors import StudyError


def repeated(value, n):
    return pa.DictionaryArray.from_arrays(np.zeros(n, np.int32), pa.array([value]))


def read(path):
    return read_texts(CorpusSettings(path=str(path)))


@pytest.mark.parametrize("store_schema", [False, True])
@pytest.mark.parametrize("nesting", ["none", "list", "struct"])
def test_six_gigabytes_in_a_few_hundred_bytes(tmp_path, nesting, store_schema):
    values = repeated("word " * 12_000, 100_000)
    column = {
        "none": values,
        "list": pa.ListArray.from_arrays([0, len(values)], values),
        "struct": pa.StructArray.from_arrays([values], ["body"]),
    }[nesting]
    path = tmp_path / "small.parquet"
    options = {"compression": "zstd", "write_statistics": False, "store_schema": store_schema}
    pq.write_table(pa.table({"text": column}), path, **options)
    assert path.stat().st_size < 2000
    with pytest.raises(StudyError, match="bytes unpacked is over the limit of 2,000,000,000"):
        read(path)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"row_group_size": 7},
        {"dictionary_pagesize_limit": 100, "write_batch_size": 2},
        {"use_dictionary": False},
        {"use_dictionary": False, "column_encoding": "DELTA_BYTE_ARRAY"},
        {"use_dictionary": False, "column_encoding": "DELTA_LENGTH_BYTE_ARRAY"},
    ],
)
def test_every_encoding_is_measured_at_its_true_size(tmp_path, monkeypatch, options):
    texts = [f"{'word ' * 2000}{i % 5}" for i in range(100)]
    table = pa.table({"text": texts, "a.b": [None, "x"] * 50})
    pq.write_table(table, path := tmp_path / "a.parquet", **options)
    monkeypatch.setattr(parquet_size, "FILE_BYTES", 1_020_000)
    assert read(path)["text"].tolist() == texts
    monkeypatch.setattr(parquet_size, "FILE_BYTES", 990_000)
    with pytest.raises(StudyError, match="bytes unpacked"):
        read(path)


def test_values_in_lists_count_as_cells(tmp_path, monkeypatch):
    pq.write_table(pa.table({"text": ["a"], "codes": [[0] * 2000]}), tmp_path / "a.parquet")
    monkeypatch.setattr(parquet_size, "CELLS", 1000)
    with pytest.raises(StudyError, match="2,001 cells"):
        read(tmp_path / "a.parquet")


@pytest.mark.parametrize("is_merged", [False, True])
def test_a_workbook_that_repeats_one_long_cell(tmp_path, is_merged):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet, text = book.add_worksheet(), "word " * 6000
        sheet.write_row(0, 0, ["text", "n"])
        sheet.write(100_000, 1, 1)
        if is_merged:
            sheet.merge_range(1, 0, 100_000, 0, text)
        else:
            sheet.write_column(1, 0, [text] * 100_000)
    with pytest.raises(StudyError, match="unpacked is over the limit"):
        read(tmp_path / "a.xlsx")


def test_an_opendocument_sheet_that_repeats_a_row(tmp_path):
    def sheet(rows):
        spaces = ("office", "table", "text")
        names = " ".join(
            f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in spaces
        )
        row = (
            '<table:table-row table:number-rows-repeated="{}"><table:table-cell '
            'office:value-type="string"><text:p>{}</text:p></table:table-cell></table:table-row>'
        )
        cells = row.format(1, "text") + row.format(rows, "word" * 5000)
        body = f'<table:table table:name="a">{cells}</table:table>'
        with zipfile.ZipFile(path := tmp_path / "a.ods", "w") as archive:
            archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
            archive.writestr("META-INF/manifest.xml", "<manifest/>")
            archive.writestr(
                "content.xml",
                f"<office:document-content {names}><office:body><office:spreadsheet>{body}"
                "</office:spreadsheet></office:body></office:document-content>",
            )
        return path

    assert read(sheet(3))["text"].tolist() == ["word" * 5000] * 3
    with pytest.raises(StudyError, match="6,000,000,004 characters unpacked"):
        read(sheet(300_000))
