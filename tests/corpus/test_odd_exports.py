"""Less usual layouts of the formats that are read."""

import pytest
from corpus_files import read, write
from reportlab.pdfgen.canvas import Canvas

from topicgrid.corpus.readers.tables import read_cells
from topicgrid.vocabulary.settings import VocabularySettings
from topicgrid.vocabulary.stop_words import typed_stop_words


def test_a_header_with_blank_cells_is_found_without_a_column_to_look_for(tmp_path):
    rows = (
        "Id,Why?,Which?,,Age\n,Open-Ended Response,Radio,TV,Response\n" + "1,Rent,Radio,TV,30\n" * 4
    )
    cells = read_cells(write(tmp_path / "a.csv", rows)).table
    assert (list(cells)[:3], len(cells)) == (["Id", "Why?", "Which?"], 4)


@pytest.mark.parametrize("others", [("0.25", "0.5"), ("25", "50"), ("25%", "50%")])
def test_percentages_with_and_without_their_sign(tmp_path, others):
    path = write(tmp_path / "a.csv", "text,p\na,{}\nb,{}\nc,12%\n".format(*others))
    assert read(path)["p"].tolist() == [0.25, 0.5, 0.12]


def test_rtf_accepts_changes_and_puts_notes_after_their_paragraph(tmp_path):
    markup = (
        r"{\rtf1\ansi Salt {\deleted old }{\v secret }water"
        r"{\super\chftn{\*\footnote\pard {A note}}}"
        r" \{sic\}.\par {\shp{\*\shpinst{\sp{\sn a}{\sv 1}}{\shptxt A box\par}}}The end}"
    )
    text = read(write(tmp_path / "a.rtf", markup))["text"].item()
    assert text == "Salt water {sic}.\n\nA note\n\nThe end\n\nA box"


@pytest.mark.parametrize(
    "content",
    [
        "FN Web of Science\nVR 1.0\nPT J\nAU Li, A\n   Ng, B\nAB Rents\n   rose\nPY 2006\nER\n\n"
        "PT J\nAB Wages\nPY 2007\nER\n\nEF",
        "TY  - JOUR\nAU  - Li, A\nAU  - Ng, B\nAB  - Rents\nrose\nPY  - 2006\nER  - \n\n"
        "TY  - JOUR\nN2  - Wages\nPY  - 2007\nER  -\n",
    ],
)
def test_tagged_references(tmp_path, content):
    texts = read(write(tmp_path / "a.txt", content))
    assert texts[["text", "PY"]].to_numpy().tolist() == [["Rents rose", 2006], ["Wages", 2007]]
    assert texts["AU"][0] == "Li, A; Ng, B"


def test_a_table_with_a_title_that_was_saved_as_text(tmp_path):
    path = write(tmp_path / "a.txt", "My search\t\n\nAB\tPY\nRents\t2006\nWages\t2007\n")
    assert read(path, text="AB")["text"].tolist() == ["Rents", "Wages"]


def test_older_qualtrics_and_twitters_archive(tmp_path):
    survey = write(tmp_path / "a.csv", "V1,text\nResponseID,Why?\nR_1,Rent\n")
    archive = 'window.YTD.tweets.part0 = [{"tweet": {"full_text": "Rent"}}]'
    assert read(survey)["text"].item() == "Rent"
    tweets = read(write(tmp_path / "tweets.js", archive), text="tweet.full_text")
    assert tweets["text"].item() == "Rent"


def test_a_speech_in_tei_has_its_speaker_and_neither_header_nor_stage_directions(tmp_path):
    play = (
        "<TEI><teiHeader><p>Licence</p></teiHeader><text><sp><speaker>Ann</speaker>"
        "<stage>aside</stage><p>Rain is late.</p></sp></text></TEI>"
    )
    path = write(tmp_path / "a.xml", play)
    assert read(path, text="sp").loc[0, ["text", "speaker"]].tolist() == ["Rain is late.", "Ann"]
    assert read(path, text="p")["text"].item() == "Rain is late."


def write_pdf(path, pages):
    canvas = Canvas(str(path))
    for lines in pages:
        for n, line in enumerate(lines):
            canvas.drawString(60, 800 - 30 * n, line)
        canvas.showPage()
    canvas.save()
    return path


def test_a_numbered_heading_is_no_running_header(tmp_path):
    pages = [
        [f"Report, page {page}", f"Article {n}", *(f"{word} {line}." for line in "abcdef")]
        for page, (n, word) in enumerate([(3, "Rent"), (9, "Wage"), (20, "Tax")], 1)
    ]
    text = read(write_pdf(tmp_path / "a.pdf", pages))["text"].item()
    assert (text.count("Article"), text.count("Report")) == (3, 0)


def test_nexis_as_pdf_with_a_date_that_is_no_day(tmp_path):
    body = "It rose by more than anyone in the town had thought that it could rise in one year."
    pages = [
        [head, "The Herald", date, "Length: 2 words", "Body", body, "End of Document"]
        for head, date in [("Rent", "May 4, 2006"), ("Wage", "Spring 2006"), ("Tax", "May 6, 2006")]
    ]
    texts = read(write_pdf(tmp_path / "a.pdf", pages))
    assert texts["text"].tolist() == [f"{head}\n\n{body}" for head in ("Rent", "Wage", "Tax")]
    assert set(texts["source"]) == {"The Herald"}
    assert texts["date"].isna().tolist() == [False, True, False]


@pytest.mark.parametrize(
    ("content", "words", "phrases"),
    [
        ("word,lexicon\nwheat,custom\n", ["wheat"], []),
        ("prime minister\nwheat exporter\niraq\n", ["iraq"], ["prime minister", "wheat exporter"]),
        ("wheat iraq\n", ["wheat", "iraq"], []),
    ],
)
def test_layouts_of_stop_lists(tmp_path, content, words, phrases):
    settings = VocabularySettings(stop_words=[str(write(tmp_path / "stop.txt", content))])
    assert typed_stop_words(settings) == (words, phrases)
