"""Statistical packages, word processors, subtitles, XML, archives and the exports of services."""

import gzip
import json
import tarfile
import zipfile
from datetime import date

import docx
import openpyxl
import pandas as pd
import pyreadstat
import pytest
from browser import browser_page
from corpus_files import read, read_with_dropped, write
from inaugural import ROOT

from topicgrid.errors import StudyError

BY_R = ROOT / "tests/fixtures/packages"
CODES = pd.DataFrame({"text": ["é a", "b", "c"], "party": [1, 2, 1], "age": [30, 99, 41]})


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name == "hidden" else "visible"
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize("suffix", ["dta", "sav"])
def test_value_labels(tmp_path, suffix):
    labels = {"party": {1: "Left", 2: "Right"}, "age": {99: "Refused"}}
    table = CODES.assign(day=[date(2021, 3, 4)] * 3)
    getattr(pyreadstat, f"write_{suffix}")(
        table, tmp_path / f"a.{suffix}", variable_value_labels=labels
    )
    texts = read(tmp_path / f"a.{suffix}")
    assert texts[["text", "party"]].to_numpy().tolist() == [
        ["é a", "Left"],
        ["b", "Right"],
        ["c", "Left"],
    ]
    assert texts["age"].fillna(0).tolist() == [30, 0, 41]
    assert set(texts["day"]) == {pd.Timestamp(2021, 3, 4)}


@pytest.mark.parametrize(
    "name",
    [path.name for path in sorted(BY_R.glob("*")) if path.suffix != ".R"],
)
def test_files_that_r_wrote(name):
    texts = read(BY_R / name)
    assert texts["text"].tolist() == ["Café prices rose", 'Rents, "too" high', "Wages fell"]
    expected = {
        "party": ["Left", "Right"],
        "day": [pd.Timestamp(1955, 3, 15), pd.Timestamp(2021, 3, 4)],
        "score": [1.25, 2.5],
    }
    if name.startswith(("saved", "haven")):
        expected |= {"vote": ["Yes", "No"], "month": [pd.Timestamp(2021, m, 1) for m in (3, 4)]}
    assert texts.loc[1, list(expected)].isna().all()
    assert texts.loc[[0, 2], list(expected)].to_dict("list") == expected


def test_sheets(tmp_path):
    raw, tidy = [["text"], ["Rents, again!"], ["Buses"]], [["text"], ["rents again"], ["buses"]]
    with pytest.raises(StudyError, match=r"'raw' and 'clean' largely repeat.*corpus\.sheet"):
        read(workbook(tmp_path / "a.xlsx", raw=raw, clean=tidy))
    assert len(read(tmp_path / "a.xlsx", sheet="clean")) == 2
    texts = read(workbook(tmp_path / "b.xlsx", a=raw, hidden=raw, b=[["Text", "n"], ["Law", 1]]))
    assert texts[["text_id", "sheet"]].to_numpy().tolist() == [["1", "a"], ["2", "a"], ["3", "b"]]


def test_qualtrics_workbook_has_one_further_heading(tmp_path):
    rows = [["StartDate", "text"], ["Startdatum", "Warum?"], [date(2024, 5, 1), "Darum"]]
    assert read(workbook(tmp_path / "a.xlsx", a=rows))["text"].tolist() == ["Darum"]


def test_rs_na_is_not_namibia(tmp_path):
    path = write(tmp_path / "a.csv", '"text","country"\n"a,NA,b","NA"\n"c",NA\n')
    assert read(path).fillna("").to_numpy().tolist() == [["1", "a,NA,b", "NA"], ["2", "c", ""]]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_web_of_science_leaves_quotes_open(tmp_path, encoding):
    path = write(
        tmp_path / "a.txt", 'PT\tAB\tPY\r\nJ\t"We ask\t2020\r\nJ\t"No" b\t2021\r\n', encoding
    )
    assert read(path, text="AB")["text"].tolist() == ['"We ask', '"No" b']


@pytest.mark.parametrize(
    "content",
    [
        [[{"text": "a"}], [{"text": "b"}]],
        {"response": {"docs": [{"text": "a"}, {"text": "b"}]}},
        [{"thread": 1, "posts": [{"text": "a"}]}, {"thread": 2, "posts": [{"text": "b"}]}],
        {"data": {"children": [{"data": {"text": "a"}}, {"data": {"text": "b"}}]}},
    ],
)
def test_records_in_pages_and_lists(tmp_path, content):
    assert read(write(tmp_path / "a.json", json.dumps(content)))["text"].tolist() == ["a", "b"]


def test_a_retweet_in_a_page_gets_its_originals_text(tmp_path):
    cut = {"text": "RT @a: wh…", "referenced_tweets": [{"type": "retweeted", "id": "7"}]}
    page = {"data": [cut, {"text": "own"}], "includes": {"tweets": [{"id": "7", "text": "whole"}]}}
    texts = read(write(tmp_path / "a.jsonl", json.dumps(page)))
    assert texts[["text", "is_retweet"]].to_numpy().tolist() == [["whole", True], ["own", False]]


def test_the_same_row_twice_is_one_text(tmp_path):
    texts, dropped = read_with_dropped(write(tmp_path / "a.csv", "id,text\n1,a\n2,b\n1,a"), id="id")
    assert (texts["text"].tolist(), dropped) == (["a", "b"], {"1": "the same row again"})


def test_the_older_layout_of_nexis(tmp_path):
    article = """
          {} of 2 DOCUMENTS

          Der Bote

          3. März 2021 Mittwoch

Mieten steigen

BYLINE: A. Autor

LENGTH: 4 words

Die Mieten steigen weiter.

LOAD-DATE: March 4, 2021
"""
    texts = read(write(tmp_path / "a.txt", article.format(1) + article.format(2)))
    assert texts.iloc[1][["text_id", "text", "source", "date", "byline"]].tolist() == [
        *("a_2", "Mieten steigen\n\nDie Mieten steigen weiter.", "Der Bote"),
        *(pd.Timestamp(2021, 3, 3), "A. Autor"),
    ]


def test_archives(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("x/10.txt", "ten")
        archive.writestr("x/2.txt.gz", gzip.compress(b"two"))
        archive.writestr("__MACOSX/x/._2.txt", "litter")
    assert read(tmp_path / "a.zip")[["text_id", "text", "folder"]].to_numpy().tolist() == [
        ["x/2", "two", "x"],
        ["x/10", "ten", "x"],
    ]
    with tarfile.open(tmp_path / "b.tar.gz", "w:gz") as tape:
        tape.add(write(tmp_path / "t.csv", 'text,n\n"open,1\n'), "in/t.csv")
    with pytest.raises(StudyError, match=r"b\.tar\.gz/in/t\.csv, line 2: a quote"):
        read(tmp_path / "b.tar.gz")


def test_an_archive_that_unpacks_too_far_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("topicgrid.corpus.readers.archives.FILE_BYTES", 1000)
    with pytest.raises(StudyError, match="bytes unpacked is over the limit"):
        read(write(tmp_path / "a.csv.gz", gzip.compress(b"a" * 2000)))


def test_a_glob_names_plain_text_of_any_suffix(tmp_path):
    write(tmp_path / "news/51.eml", "a")
    write(tmp_path / "news/52", "b")
    assert read(tmp_path / "news/*")["text"].tolist() == ["a", "b"]
    with pytest.raises(StudyError, match=r"name it by a glob, such as .*\*\.eml"):
        read(tmp_path / "news")


SRT = """1
00:00:01,000 --> 00:00:02,000
<i>Rents are</i>

2
00:00:02,000 --> 00:00:03,000
high. [Music]

3
00:00:20,000 --> 00:00:21,000
- Buses are late.
"""
VTT = """WEBVTT

00:01.000 --> 00:02.000
<v Ann>Rents are

00:02.000 --> 00:03.000
Rents are
high.

00:03.000 --> 00:04.000
<v Bob>Buses are late.
"""
TEI = """<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><titleStmt><title>T</title></titleStmt>
</teiHeader><text><body><p>Rents <choice><sic>is</sic><corr>are</corr></choice>
<hi>hi</hi><lb break="no"/>gh.<note>Buses are late.</note></p></body></text></TEI>"""
ODT = """<document-content xmlns="urn:x"><body><text><p>Rents<s/>are <span>hi</span>gh.<note>
<note-citation>1</note-citation><note-body><p>Buses are late.</p></note-body></note><annotation>
<p>Check</p></annotation></p></text></body></document-content>"""
RTF = r"{\rtf1\ansi{\info{\author X}}Rents {\b are} high.\par Buses are late.\par}"
XML = "<a><b>Rents <i>are</i> high.</b>\n<c>Buses are late.</c></a>"


@pytest.mark.parametrize(
    ("name", "content"),
    {"a.srt": SRT, "a.vtt": VTT, "a.tei": TEI, "a.odt": ODT, "a.rtf": RTF, "a.xml": XML}.items(),
    ids=lambda value: value[:5],
)
def test_documents(tmp_path, name, content):
    path = write(tmp_path / name, content)
    if name == "a.odt":
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("content.xml", content)
    assert read(path)["text"].item() == "Rents are high.\n\nBuses are late."


def test_records_in_xml_have_the_fields_around_them(tmp_path):
    speeches = '<speech id="1" who="A">Yes</speech><speech id="2" who="B"><p>No</p></speech>'
    path = write(tmp_path / "a.xml", f'<day id="d"><date>2021-03-04</date>{speeches}</day>')
    texts = read(path, text="speech", id="id")
    assert texts[["text_id", "text", "who"]].to_numpy().tolist() == [
        ["1", "Yes", "A"],
        ["2", "No", "B"],
    ]
    assert set(texts["date"]) == {pd.Timestamp(2021, 3, 4)}


def test_xml_reads_no_other_file(tmp_path):
    secret = write(tmp_path / "secret", "private").as_uri()
    path = write(tmp_path / "a.xml", f'<!DOCTYPE a [<!ENTITY x SYSTEM "{secret}">]><a>b &x;</a>')
    with pytest.raises(StudyError, match="cannot be read as XML"):
        read(path)


def test_word_with_hidden_text_furigana_and_a_footnote(tmp_path):
    namespace = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    document = docx.Document()
    paragraph = document.add_paragraph()
    paragraph.add_run("hidden").font.hidden = True
    ruby = "<w:rt><w:r><w:t>びょういん</w:t></w:r></w:rt>"
    ruby += "<w:rubyBase><w:r><w:t>病院</w:t></w:r></w:rubyBase>"
    run = f'<w:r {namespace}><w:ruby>{ruby}</w:ruby><w:footnoteReference w:id="2"/></w:r>'
    paragraph._p.append(docx.oxml.parse_xml(run))
    document.add_paragraph("End")
    note = '<w:footnote w:id="2"><w:p><w:r><w:t>Note</w:t></w:r></w:p></w:footnote>'
    part = docx.opc.part.Part(
        docx.opc.packuri.PackURI("/word/footnotes.xml"),
        docx.opc.constants.CONTENT_TYPE.WML_FOOTNOTES,
        f"<w:footnotes {namespace}>{note}</w:footnotes>".encode(),
    )
    document.part.relate_to(part, docx.opc.constants.RELATIONSHIP_TYPE.FOOTNOTES)
    document.save(tmp_path / "a.docx")
    assert read(tmp_path / "a.docx")["text"].item() == "病院\n\nNote\n\nEnd"


@pytest.mark.parametrize(
    "text",
    [
        "הממשלה אישרה את התקציב החדש לשנת 2024 לאחר דיון ארוך של OECD בכנסת.",
        "وافقت الحكومة على الميزانية الجديدة لعام 2024 بعد نقاش طويل في البرلمان لا غير.",
    ],
    ids=["Hebrew", "Arabic"],
)
def test_a_browsers_pdf_from_right_to_left(tmp_path, text):
    with browser_page() as page:
        page.set_content(f'<p dir="rtl" style="width: 250px; font-family: DejaVu Sans">{text}</p>')
        page.pdf(path=tmp_path / "a.pdf")
    assert read(tmp_path / "a.pdf")["text"].item().split() == text.split()
