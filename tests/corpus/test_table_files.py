import csv
import io
import json
import random
from datetime import date

import openpyxl
import pandas as pd
import pytest
from corpus_files import read, read_with_dropped, write

from topicgrid.corpus import CorpusSettings, Ledger, read_texts
from topicgrid.corpus.decoding import decode_file, read_lines
from topicgrid.corpus.overview import describe_decisions
from topicgrid.corpus.readers.tables import read_cells
from topicgrid.errors import StudyError

CLEAN = 'id,text,share,day\n007,"Café, “au lait”",1.5,2021-03-04\n7,"a\n""b""",2,2021-03-13\n'
EXCEL = 'id;text;share;day\n007;Café, “au lait”;1,5;04.03.2021\n7;"a\n""b""";2;13.03.2021\n'
EXPECTED = pd.DataFrame(
    {
        "text_id": ["007", "7"],
        "text": ["Café, “au lait”", 'a\n"b"'],
        "id": ["007", "7"],
        "share": [1.5, 2],
        "day": pd.to_datetime(["2021-03-04", "2021-03-13"]).as_unit("us"),
    }
)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le"])
@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n"),
        EXCEL,
        EXCEL.replace(";", "\t"),
        "sep=;\n" + EXCEL,
        "Speeches, 2021\n\n" + CLEAN.replace("text", " Text ") + ",,,\n\n",
        "Speeches;;;\n;;;\n" + EXCEL,
        CLEAN.replace("day\n", "day,\n").replace("-04\n", "-04,\n").rstrip(),
    ],
)
def test_saved_forms_give_the_clean_table(tmp_path, content, encoding):
    texts = read(write(tmp_path / "a.csv", content, encoding), id="id")
    pd.testing.assert_frame_equal(texts, EXPECTED)


@pytest.mark.parametrize("form", ["xlsx", "parquet", "jsonl", "records", "columns", "wrapped"])
def test_other_formats_give_the_clean_table(tmp_path, form):
    table = EXPECTED.drop(columns="text_id")
    path = tmp_path / f"a.{form if form in ('xlsx', 'parquet', 'jsonl') else 'json'}"
    if form == "xlsx":
        book = openpyxl.Workbook()
        book.active.append(["Read me first"])
        sheet = book.create_sheet("Data")
        for row in [["Title"], [], list(table), *table.to_numpy().tolist()]:
            sheet.append([None, *row])
        book.save(path)
    elif form == "parquet":
        table.to_parquet(path)
    elif form == "wrapped":
        write(path, f'{{"n": 2, "data": {table.to_json(orient="records", date_format="iso")}}}')
    else:
        lines = form == "jsonl"
        table.to_json(path, orient="records" if lines else form, lines=lines, date_format="iso")
    pd.testing.assert_frame_equal(read(path, id="id"), EXPECTED)


@pytest.mark.parametrize("seed", range(30))
def test_cells_come_back_as_the_csv_module_wrote_them(tmp_path, seed):
    rng = random.Random(seed)
    rows = [
        ["".join(rng.choices('ab é,;\t"\n😀', k=rng.randrange(9))) for _ in range(2)] + [f"r{n}"]
        for n in range(40)
    ]
    file = io.StringIO()
    csv.writer(file, delimiter=",;\t"[seed % 3]).writerows([["a", "text", "c"], *rows])
    cells = read_cells(write(tmp_path / "a.csv", file.getvalue()), "text").table
    assert cells.map(str.lstrip).to_numpy().tolist() == [list(map(str.lstrip, r)) for r in rows]


@pytest.mark.parametrize(
    ("row", "cells"),
    [
        ('1, "a, b" , "c" ', ["1", "a, b", "c"]),
        ('1,"a\nb" ,c', ["1", "a\nb", "c"]),
        ('"1" ,"a\nb",c', ["1", "a\nb", "c"]),
        ('"1","No" he said,"c"', ["1", '"No" he said', "c"]),
        ('1,"He said "no" to it",c', ["1", '"He said "no" to it"', "c"]),
        ('1,"He said ""no"" , then\nleft","A" b', ["1", 'He said "no" , then\nleft', '"A" b']),
        ('1,a 12" disc,c', ["1", 'a 12" disc', "c"]),
    ],
)
def test_rows_as_people_type_them(tmp_path, row, cells):
    table = read_cells(write(tmp_path / "a.csv", f"id,text,x\n{row}\n2,d,e\n"), "text").table
    assert table.to_numpy().tolist() == [cells, ["2", "d", "e"]]


def test_a_cell_of_megabytes_is_whole(tmp_path):
    text = 'word, "word"\n' * 400_000
    pd.DataFrame({"text": [text, "b"], "n": [1, 2]}).to_csv(tmp_path / "a.csv", index=False)
    assert read(tmp_path / "a.csv")["text"].tolist() == [text, "b"]


@pytest.mark.parametrize(
    ("name", "content", "settings", "message"),
    [
        ("a.csv", 'id,text\n1,"a\nb"\n2,"open\n3,c\n', {}, r"a\.csv, line 4: a quote"),
        ("a.csv", 'id,text\n1,"open\n2,"b"\n3,"c"\n', {}, "line 2: a quote"),
        (
            "a.csv",
            "id,text\n1,a\n2,b, c\n",
            {},
            "line 3: the header has 2 cells and this row has 3",
        ),
        ("a.csv", "id,text,year\n1,broken\nline,2020\n", {}, "line 2: the header has 3"),
        ("a.csv", "id,text\n1,a\n\n2,b\n1,c\n", {"id": "id"}, "'1'.*line 2; .*line 5"),
        ("a.csv", "id,text\n1,a\n,b\n", {"id": "id"}, "line 3: the id"),
        ("a.csv", "id,speech\n1,a\n", {}, "corpus.text: .*'id', 'speech'"),
        ("a.csv", "id,speech\n1,a\n", {"text": "speach"}, "Did you mean 'speech'"),
        ("a.csv", "id,text\n1,a\n", {"author": "who"}, "corpus.author"),
        ("a.csv", "n,text,n\n1,a,2\n", {}, "line 1: 2 columns are named 'n'"),
        ("a.csv", "text,d\na,03/04/2021\n", {}, "line 2: .*'d'.*corpus.date_order"),
        ("a.csv", "text,d\na,13/04/2021\nb,04/13/2021\n", {}, "line 3: .*one order"),
        ("a.csv", "text,d\na,2021-02-01\nb,2021-02-31\n", {}, "line 3: .*not a date"),
        ("a.csv", "text;n\na;1.234\n", {}, "line 2: .*corpus.decimal"),
        ("a.csv", 'id,text,x\n1,"a ""b"" c, d ""e"" f" g\n', {}, "line 2: a quote"),
        ("a.csv", 'id,"text\n1,a\n', {}, "line 1: a quote"),
        ("a.csv", "id,text\n", {}, "no text"),
        ("a.csv", "", {}, "no text"),
        ("a.csv", "text\né é\n".encode() + b"\xe9t\n", {}, "line 3: this is not utf-8"),
        ("a.jsonl", '{"text": "a"}\n{"text": "b"\n{"text": "c"}\n', {}, "line 2: .*JSON"),
        ("a.json", '[\n{"text": "a"},\n{"text": b}\n]', {}, "line 3: .*JSON"),
        ("a.xlsx", "id,text", {}, r"a\.xlsx: cannot be read"),
        ("a.parquet", "id,text", {}, r"a\.parquet: cannot be read"),
        ("a.mp3", "x", {}, "corpus.path: .*type"),
    ],
)
def test_errors_name_the_place_and_the_cause(tmp_path, name, content, settings, message):
    with pytest.raises(StudyError, match=message):
        read(write(tmp_path / name, content), **settings)


@pytest.mark.parametrize(
    ("typed", "settings", "values", "dtype"),
    [
        (["1", " 2 ", "-3"], {}, [1, 2, -3], "int64"),
        (["1", "NA", ""], {}, [1, None, None], "float64"),
        (["1.234,5", "1.234"], {}, [1234.5, 1234], "float64"),
        (["1,234.5", "1,234"], {}, [1234.5, 1234], "float64"),
        (["1.234", "2"], {}, [1.234, 2], "float64"),
        (["1,234", "2"], {"decimal": "."}, [1234, 2], "int64"),
        (["1,234", "2"], {"decimal": ","}, [1.234, 2], "float64"),
        (["50%", "12.5 %"], {}, [0.5, 0.125], "float64"),
        (["(0.25)", "3-", "１．５", "Inf"], {}, [-0.25, -3, 1.5, None], "float64"),
        (["e\u0301 a", "é\u00a0a "], {}, ["é a", "é a"], "str"),
        (["NA", "US", ""], {}, ["NA", "US", None], "str"),
        (["007", "7"], {}, ["007", "7"], "str"),
        (["1234567890123456789", "1"], {}, ["1234567890123456789", "1"], "str"),
        (["1.2.10", "1.3.11"], {}, ["1.2.10", "1.3.11"], "str"),
        *(
            ([typed] * 2, {}, [typed] * 2, "str")
            for typed in [
                "10-12",
                "May",
                "5 March",
                "5 March 10:30",
                "3-5 March 2021",
                "2021-03-04 to 2021-03-09",
                "Report of March 2021",
                "January 29-30, 2019",
                "2021-03-04 - 2021-03-05",
                "March 2020-21",
                "DEC100",
                "2010-11",
                "2020-21",
                "12,11,10",
                "2021-03-04 10:00 GMT+1",
                "Mary Smith 1990",
                "2021-03-04 10:00 AEST",
            ]
        ),
        (["TRUE", "false"], {}, [True, False], "bool"),
        (["TRUE", "NA"], {}, [True, None], "boolean"),
    ],
)
def test_column_types(tmp_path, typed, settings, values, dtype):
    pd.DataFrame({"text": "a", "x": typed}).to_csv(tmp_path / "a.csv", index=False)
    column = read(tmp_path / "a.csv", **settings)["x"]
    pd.testing.assert_series_equal(column, pd.Series(values, dtype=dtype, name="x"))


@pytest.mark.parametrize(
    ("typed", "order"),
    [
        (["2021-03-04", "1969-03-13"], None),
        (["4 March 2021", "March 13th, 1969"], None),
        (["04/03/2021", "13/03/1969"], None),
        (["3/4/21 12:00 AM", "3/13/69 0:00"], None),
        (["Wed Mar 03 2021 19:00:00 GMT-0500", "March 13, 1969 Thursday"], None),
        (["2021-03-04 02:00:00.000+02", "13. 3. 1969"], None),
        (["04-Mar-21", "13-Mar-69"], None),
        (["04/03/2021", "1969-03-13"], "dmy"),
        (["03/04/2021", "1969-03-13"], "mdy"),
        (["2021-03-04T01:00:00+01:00", "Thu Mar 13 00:00:00 +0000 1969"], None),
    ],
)
def test_dates(tmp_path, typed, order):
    pd.DataFrame({"text": "a", "x": [*typed, ""]}).to_csv(tmp_path / "a.csv", index=False)
    days = read(tmp_path / "a.csv", date_order=order)["x"]
    assert days.tolist() == [pd.Timestamp(2021, 3, 4), pd.Timestamp(1969, 3, 13), pd.NaT]


def test_excel_dates_numbers_and_sheets(tmp_path):
    book = openpyxl.Workbook()
    for sheet, text in ((book.active, "first"), (book.create_sheet("Wave 2"), "second")):
        sheet.append(["id", "text", "day", "x"])
        sheet.append([1, text, date(2021, 3, 4), 1.234])
    book.save(tmp_path / "a.xlsx")
    row = read(tmp_path / "a.xlsx", id="id", sheet="wave 2", decimal=",").iloc[0]
    assert row.tolist() == ["1", "second", "1", pd.Timestamp(2021, 3, 4), 1.234]
    with pytest.raises(StudyError, match="Did you mean 'Wave 2'"):
        read(tmp_path / "a.xlsx", sheet="Wave2")


@pytest.mark.parametrize("big", [1234567890123456789, 9999999999999999990])
def test_json_keeps_long_ids_and_flattens(tmp_path, big):
    records = [{"id": big + n, "text": "null", "user": {"name": "NA"}} for n in range(2)]
    texts = read(write(tmp_path / "a.jsonl", "\n".join(map(json.dumps, records))), id="id")
    assert texts["text_id"].tolist() == [str(big), str(big + 1)]
    assert texts[["text", "user.name"]].to_numpy().tolist() == [["null", "NA"]] * 2


def test_users_columns_are_never_overwritten(tmp_path):
    path = write(
        tmp_path / "a.csv", "Year,who,text,language,count,document_id\n1789,W,null,x,3,d\n"
    )
    assert read(path, id=["year", "who"]).iloc[0].to_dict() == {
        "text_id": "1789_W",
        "text": "null",
        "Year": 1789,
        "who": "W",
        "language_user": "x",
        "count_user": 3,
        "document_id_user": "d",
    }


def test_one_column_keeps_its_commas_and_quotes(tmp_path):
    path = write(tmp_path / "a.csv", 'text\nyes, but\n"No" he said\n"a\nb"\n')
    assert read(path)["text"].tolist() == ["yes, but", '"No" he said', "a\nb"]


def test_blank_texts_and_values_are_dropped_with_reasons(tmp_path):
    path = write(tmp_path / "a.csv", "text,age\na,30\n ,40\nc,\n")
    texts, dropped = read_with_dropped(path, drop_missing="Age")
    assert texts.to_dict("list") == {"text_id": ["1"], "text": ["a"], "age": [30]}
    assert dropped == {"2": "empty text", "3": "blank age"}


def test_metadata_joins_by_id(tmp_path):
    path = write(tmp_path / "a.csv", "id,text\n1,a\n2,b\n10,c\n")
    metadata = str(write(tmp_path / "m.csv", "Title\nparty;ID\nz;10\nw;4\nx;1\ny;2\n"))
    texts, dropped = read_with_dropped(path, id="id", metadata=metadata)
    assert texts["party"].tolist() == ["x", "y", "z"]
    assert dropped == {"4": "metadata row without a text"}
    write(path, "id,text\n1,a\n02,b\n")
    with pytest.raises(StudyError, match=r"no row for '02'.*'2'"):
        read(path, id="id", metadata=metadata)
    _, dropped = read_with_dropped(path, id="id", metadata=metadata, drop_missing="party")
    assert dropped["02"] == "blank party"


def test_rows_are_joined_into_texts(tmp_path):
    content = "id,n,text,year,who\nb,10,ten,,x\na,1,one,1999,y\nb,2,two,2000,z\nb,3,,,\n"
    path = write(tmp_path / "a.csv", content)
    assert read(path, id="id", join_rows=True, row_order="n").to_dict("list") == {
        "text_id": ["b", "a"],
        "text": ["two\n\nten", "one"],
        "id": ["b", "a"],
        "year": [2000, 1999],
        "who": ["z; x", "y"],
    }
    assert read(path, id="id", join_rows=True)["text"][0] == "ten\n\ntwo"


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
@pytest.mark.parametrize(
    "text",
    ["café", "Größe", "año", "It’s “fine” – £5", "plain words\n" * 50_000 + "São Paulo"],
    ids=lambda text: text[-9:],
)
def test_western_text_is_decoded(tmp_path, text, encoding):
    assert decode_file(write(tmp_path / "a.txt", text, encoding)).utf8.decode() == text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Правительство обсуждает новый закон о выборах и налогах.", "cp1251"),
        ("日本の経済は成長しています。政府は新しい政策を発表しました。", "iso2022_jp"),
        ("经济发展政策是我们的重要工作，人民生活水平不断提高。", "gb18030"),
    ],
)
@pytest.mark.parametrize("english", [0, 50_000])
def test_other_scripts_are_decoded(tmp_path, text, encoding, english):
    text = (text[0] + " plain words\n" * english) * bool(english) + text * (20 if english else 1)
    assert decode_file(write(tmp_path / "a.txt", text, encoding)).utf8.decode() == text


@pytest.mark.parametrize(
    "text", ["A page.\n\f", "it\x19s \x1cok\x1d", "GIF89a is old", "é \x1b[0m"]
)
@pytest.mark.parametrize("before", [0, 5000])
def test_control_characters_do_not_hide_utf8(tmp_path, text, before):
    text = "plain words\n" * before + text
    assert decode_file(write(tmp_path / "a.txt", text.encode())).utf8.decode() == text


def test_one_stray_byte_does_not_garble_a_long_file(tmp_path):
    text = "Die Größe der Wälder ändert sich über die Jahre hinweg nur wenig.\n" * 500
    with pytest.raises(StudyError, match="line 501: this is not utf-8"):
        read(write(tmp_path / "a.txt", text.encode() + b"caf\xe9 au lait"))


def test_the_report_names_each_encoding(tmp_path):
    for name, encoding in zip("abc", ["utf-8", "utf-8-sig", "cp1252"]):
        write(tmp_path / f"texts/{name}.txt", "Die Größe der Wälder ändert sich.", encoding)
    metadata = write(tmp_path / "m.csv", "file,n\na,1\nb,2\nc,3\n", "utf-16")
    settings = CorpusSettings(path=str(tmp_path / "texts"), metadata=str(metadata))
    read_texts(settings, ledger := Ledger())
    files = describe_decisions(ledger.decisions).set_index("Decision")["Files"]
    assert files["Read as utf-16."].endswith("m.csv") and files["Read as utf-8."].count(".txt") == 2
    assert files.filter(regex="windows-1252.*corpus.encoding").item().endswith("c.txt")


def test_the_report_shows_merged_values_only_of_analysed_columns(tmp_path):
    path = write(tmp_path / "a.csv", "text,region,illness\na,North,flu\nb,NORTH,Flu\nc,North,flu")
    read_texts(CorpusSettings(path=str(path)), ledger := Ledger())
    shown = describe_decisions(ledger.decisions, ["Region"]).to_csv()
    assert "NORTH = North" in shown and "illness" in shown and "flu" not in shown.lower()


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        *(("x", d) for d in ["01apr2021", "01APR2021:00:00:00", "2021m4", "2021q2", "2021-04"]),
        *(("x", d) for d in ["04/2021", "Apr-21", "Q2 2021"]),
        *(("SQLDATE", d) for d in ["20210401", "20210401000000", "202104"]),
        *(("created_utc", d) for d in ["1617235200", "1617235200000"]),
    ],
)
def test_dates_of_packages_and_databases(tmp_path, name, typed):
    assert read(write(tmp_path / "a.csv", f"text,{name}\na,{typed}"))[name][0] == pd.Timestamp(
        2021, 4, 1
    )


def test_an_unclear_encoding_is_an_error_that_the_setting_settles(tmp_path):
    path = write(tmp_path / "a.txt", "zażółć gęślą jaźń w Polsce", "cp1250")
    with pytest.raises(StudyError, match=r"unclear.*corpus\.encoding"):
        read(path)
    assert read(path, encoding="windows-1250")["text"][0] == "zażółć gęślą jaźń w Polsce"


def test_lines(tmp_path):
    path = write(tmp_path / "a.txt", " été \r\n\r\nb\rc", "utf-8-sig")
    assert read_lines(path).to_pylist() == ["été", "b", "c"]


def test_excel_day_numbers_are_dates_only_under_that_name(tmp_path):
    row = read(write(tmp_path / "a.csv", "text,Start date,income\na,44259,44259\n")).iloc[0]
    assert (row["Start date"], row["income"]) == (pd.Timestamp(2021, 3, 4), 44259)


def test_merged_cells_count_for_each_row(tmp_path):
    book = openpyxl.Workbook()
    for row in [["party", "text"], ["Left", "a"], [None, "b"], ["Right", "c"]]:
        book.active.append(row)
    book.active.merge_cells("A2:A3")
    book.save(tmp_path / "a.xlsx")
    assert read(tmp_path / "a.xlsx")["party"].tolist() == ["Left", "Left", "Right"]
