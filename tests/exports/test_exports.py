from itertools import repeat

import numpy as np
import openpyxl
import pandas as pd
import pytest
from scipy import sparse

from topicgrid.exports import write_counts, write_csv, write_workbook
from topicgrid.exports.spreadsheets import as_sheet

HOSTILE = [
    "=1+1",
    "+1",
    "-2+3",
    "@SUM(A1)",
    " =A1",
    "{=A1}",
    "https://a.org",
    'a "b",\nc',
    "été",
    "007",
]
TABLE = pd.DataFrame(
    {
        "=name": HOSTILE,
        "share": [-0.5, np.nan, np.inf, *range(7)],
        "n": pd.array([None, *range(9)], "Int64"),
        "day": pd.date_range("2020-01-01", periods=10),
        "old": pd.date_range("1789-04-30", periods=10),
        "yes": True,
    }
)


def test_csv_holds_no_formula_and_keeps_numbers(tmp_path):
    write_csv([TABLE[:4], TABLE[4:]], tmp_path / "a.csv")
    back = pd.read_csv(tmp_path / "a.csv", dtype=str)
    assert back["'=name"].tolist() == [*("'" + text for text in HOSTILE[:5]), *HOSTILE[5:]]
    assert back.iloc[0][["share", "day", "old"]].tolist() == ["-0.5", "2020-01-01", "1789-04-30"]


def test_excel_holds_no_formula_and_loses_no_text(tmp_path):
    long = "word " * 9000
    write_workbook({"a": TABLE, "b": pd.DataFrame({"text": [long]})}, tmp_path / "a.xlsx")
    book = openpyxl.load_workbook(tmp_path / "a.xlsx")
    assert [(cell.value, cell.data_type) for cell in book["a"]["A"]] == [
        (x, "s") for x in ["=name", *HOSTILE]
    ]
    assert [cell.value for cell in book["a"][2]][1:] == [
        -0.5,
        None,
        TABLE["day"][0],
        "1789-04-30",
        True,
    ]
    assert "".join(cell.value for cell in book["b"][2]) == long


def test_other_programs_read_the_counts(tmp_path):
    corpora = pytest.importorskip("gensim.corpora")
    counts = sparse.csr_matrix([[2, 0, 1], [0, 3, 0], [1, 0, 0]])
    write_counts(
        counts, ["été", "b_c", "d"], pd.DataFrame({"document_id": ["a b", "c", "d"]}), tmp_path
    )
    bags = [[(0, 2), (2, 1)], [(1, 3)], [(0, 1)]]
    assert list(corpora.MmCorpus(str(tmp_path / "corpus.mm"))) == bags
    ldac = corpora.BleiCorpus(str(tmp_path / "corpus.ldac"), str(tmp_path / "vocabulary.txt"))
    assert (list(ldac), ldac.id2word[0]) == (bags, "été")
    assert (sparse.load_npz(tmp_path / "counts.npz") != counts).nnz == 0
    assert (tmp_path / "mallet.txt").read_text("utf-8").splitlines()[0] == "a_b\tX\tété été d"


def test_a_table_too_large_for_a_sheet_is_not_read_to_its_end():
    part = pd.DataFrame(np.zeros((1000, 1000)))
    assert as_sheet("documents", [part] * 4).shape == (4000, 1000)
    assert "documents.csv" in as_sheet("documents", repeat(part))["note"].item()
    assert "note" in as_sheet("terms", [pd.DataFrame({"a": range(1_048_576)})])
