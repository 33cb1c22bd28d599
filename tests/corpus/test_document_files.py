import random
import subprocess
import sys
import zipfile

import docx
import openpyxl
import pytest
from corpus_files import read, read_with_dropped, write, write_pdf
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import BaseDocTemplate, Frame, PageTemplate, Paragraph

from topicgrid.corpus.readers import limits
from topicgrid.corpus.readers.settings import CorpusSettings
from topicgrid.corpus.texts import read_texts
from topicgrid.errors import StudyError
from topicgrid.study import Study
from topicgrid.study.user_files import user_files


def some_paragraphs(seed, n=30):
    """One sentence each, so that only the layout can show where they end."""
    rng = random.Random(seed)
    words = "the nation of trade and labour grows while Congress debates a budget".split()
    return [f"Item {' '.join(rng.choices(words, k=rng.randrange(20, 90)))}." for _ in range(n)]


@pytest.fixture
def folder(tmp_path):
    for name in ["10.txt", "2.txt", "e\u0301te\u0301 1/a.txt", "b.md", "b.txt", ".git/c.txt"]:
        write(tmp_path / "texts" / name, "Some\r\nwords")
    for name in [".DS_Store", "~$draft.docx", "Thumbs.db", "photo.jpg"]:
        write(tmp_path / "texts" / name, b"\x00\x01")
    write(tmp_path / "texts/empty.txt", "")
    scan = Canvas(str(tmp_path / "texts/scan.pdf"))
    scan.rect(10, 10, 100, 100)
    scan.save()
    return tmp_path / "texts"


def test_a_folder(folder):
    texts, dropped = read_with_dropped(folder)
    assert texts["text_id"].tolist() == ["2", "10", "b.md", "b.txt", "été 1/a"]
    assert texts.iloc[-1].tolist() == ["été 1/a", "Some\nwords", "été 1/a.txt", "été 1"]
    assert dropped == {
        "empty": "empty file",
        "photo.jpg": "file type that is not read (.jpg)",
        "scan": "PDF with no text layer (it needs OCR)",
    }


def test_a_glob(folder):
    assert read(folder / "**/*.txt")["text_id"].tolist() == ["2", "10", "b", "été 1/a"]
    with pytest.raises(StudyError, match=r"corpus\.path"):
        read(folder / "*.html")


def test_metadata_names_files_in_any_way(folder):
    rows = "name,n\na.txt,5\nb.txt,4\nb.md,3\n10,2\n2.txt,1\n"
    metadata = str(write(folder / "about.csv", rows))
    assert read(folder, metadata=metadata)["n"].tolist() == [1, 2, 3, 4, 5]
    files = user_files(Study.check({"corpus": {"path": str(folder), "metadata": metadata}})).corpus
    assert files.index(metadata) == len(files) - 1 == 8


def test_listing_files_loads_no_heavy_library():
    code = "import sys, topicgrid.corpus.readers.files; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_shards_are_typed_together(tmp_path):
    write(tmp_path / "a.csv", "text,day\none,04/03/2021\n")
    write(tmp_path / "b.jsonl", '{"text": "two", "Day": "13/03/2021", "n": 1}\n')
    write(tmp_path / "c.csv", "text,day\n")
    texts, dropped = read_with_dropped(tmp_path)
    assert texts["text_id"].tolist() == ["a_1", "b_1"]
    assert texts["day"].dt.day.tolist() == [4, 13]
    assert texts["file"].tolist() == ["a.csv", "b.jsonl"]
    assert dropped == {"c": "empty file"}


@pytest.mark.parametrize("name", ["broken.pdf", "broken.docx"])
def test_an_unreadable_file_is_named(folder, name):
    write(folder / name, "not what it says")
    with pytest.raises(StudyError, match=f"{name}: cannot be read"):
        read(folder)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "a.html",
            "<title>x</title><nav>Home</nav><h1>Title</h1><script>x</script><!-- x -->"
            "<p>One <b>bo</b>ld\n  &amp; link</p><ul><li>a<li>b</ul><table><tr><td>c<td>d</table>",
        ),
        (
            "a.md",
            "---\nby: x\n---\n# Title\nOne **bo**ld\n& [link](b.md)\n\n- a\n- b\n\n|c|d|\n|-|-|",
        ),
    ],
)
def test_markup(tmp_path, name, content):
    text = read(write(tmp_path / name, content))["text"][0]
    assert text == "Title\n\nOne bold & link\n\na\n\nb\n\nc d"


def test_word_with_a_table_and_tracked_changes(tmp_path):
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Running"
    document.add_heading("Title")
    paragraph = document.add_paragraph("Kept ")
    for change in ("ins", "del"):
        run = paragraph.add_run(change)._r
        mark = docx.oxml.OxmlElement(f"w:{change}")
        run.addprevious(mark)
        mark.append(run)
    document.add_table(1, 1).cell(0, 0).text = "Cell"
    document.add_paragraph("")
    document.add_paragraph("End")
    document.save(tmp_path / "a.docx")
    assert read(tmp_path / "a.docx")["text"][0] == "Title\n\nKept ins\n\nCell\n\nEnd"


@pytest.mark.parametrize(
    "layout",
    [
        {},
        {"indent": True},
        {"n_columns": 2, "indent": True},
        {"n_columns": 2, "indent": True, "by_rows": True},
        {"n_columns": 3, "indent": True},
    ],
)
def test_pdf_paragraphs_and_pages(tmp_path, layout):
    paragraphs, title = some_paragraphs(1), "A title that runs across all of the columns"
    pages = write_pdf(tmp_path / "a.pdf", paragraphs, title=title, **layout)
    text = read(tmp_path / "a.pdf")["text"][0]
    assert text.replace("\f", "").split("\n\n") == [title, *paragraphs]
    assert [before.count("\f") + 1 for before in _before_each(text, "Item")] == pages
    assert pages[-1] > 2


def _before_each(text, word):
    return [text[:n] for n in range(len(text)) if text.startswith(word, n)]


def test_a_justified_pdf_set_by_a_typesetter(tmp_path):
    paragraphs = some_paragraphs(2, 60)
    frames = [Frame(50, 70, 240, 700), Frame(300, 70, 240, 700)]
    page = PageTemplate(frames=frames, onPage=lambda c, d: c.drawString(60, 40, f"Draft {d.page}"))
    style = ParagraphStyle("body", alignment=4, firstLineIndent=15, leading=13)
    document = BaseDocTemplate(str(tmp_path / "a.pdf"), pageTemplates=[page])
    document.build([Paragraph(paragraph, style) for paragraph in paragraphs])
    assert read(tmp_path / "a.pdf")["text"][0].replace("\f", "").split("\n\n") == paragraphs


def test_pdf_keeps_hyphens_and_counts_empty_pages(tmp_path):
    canvas = Canvas(str(tmp_path / "a.pdf"))
    for line in ["", "Full employ-", "", "ment is the aim.", ""]:
        canvas.drawString(60, 500, line)
        canvas.showPage()
    canvas.save()
    assert read(tmp_path / "a.pdf")["text"][0] == "\fFull employ- \f\fment is the aim.\f"


@pytest.mark.parametrize(
    ("name", "limit"),
    [("a.csv", limits.FILE_BYTES), ("a.txt", limits.TEXT_BYTES), ("a.pdf", limits.DOCUMENT_BYTES)],
)
def test_large_files_are_refused(tmp_path, name, limit):
    with (tmp_path / name).open("wb") as file:
        file.truncate(limit + 1)
    with pytest.raises(StudyError, match=f"{name}: .* over the limit of {limit:,}"):
        read(tmp_path / name)


@pytest.mark.parametrize("name", ["a.docx", "a.xlsx"])
def test_files_that_unpack_too_far_are_refused(tmp_path, name):
    with zipfile.ZipFile(tmp_path / name, "w") as archive:
        archive.writestr("document.xml", "x")
        archive.getinfo("document.xml").file_size = limits.UNPACKED_WORKBOOK_BYTES + 1
    with pytest.raises(StudyError, match="bytes unpacked is over the limit"):
        read(tmp_path / name)


def test_a_stray_cell_in_the_far_corner_is_refused(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1048576"] = "text", "x"
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(StudyError, match="used range is over the limit"):
        read(tmp_path / "a.xlsx")


def test_a_long_text_in_a_table_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("topicgrid.corpus.texts.TEXT_BYTES", 5)
    with pytest.raises(StudyError, match="line 3: 6 bytes in one text"):
        read(write(tmp_path / "a.csv", "text\nshort\nlonger\n"))


def test_pdf_headers_of_short_chapters_go(tmp_path):
    canvas = Canvas(str(tmp_path / "a.pdf"))
    for header in ["Trade", "Trade", "Law", "Law", "War", "War"]:
        canvas.drawString(60, 800, header)
        canvas.drawString(60, 500, "body")
        canvas.showPage()
    canvas.save()
    assert read(tmp_path / "a.pdf")["text"][0].split() == ["body"] * 6


def test_several_processes_read_the_same_texts_and_name_a_broken_file(tmp_path, monkeypatch):
    monkeypatch.setattr("topicgrid.corpus.readers.documents._WORTH_PROCESSES", 0)
    for i in range(12):
        write_pdf(tmp_path / f"{i}.pdf", [f"This is report {i}."])
    settings = CorpusSettings(path=str(tmp_path))
    texts = read_texts(settings, threads=2)
    assert texts["text"].tolist() == [
        f"Annual report, part 1\n\nThis is report {i}." for i in range(12)
    ]
    assert texts.equals(read_texts(settings))
    write(tmp_path / "5.pdf", "not a PDF")
    with pytest.raises(StudyError, match=r"5\.pdf: cannot be read"):
        read_texts(settings, threads=2)
