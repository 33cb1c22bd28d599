"""Small files of the kinds that researchers bring, each with its configuration."""

import pandas as pd
import pytest
from inaugural import ROOT

from topicgrid import corpus
from topicgrid.design.matrices import build_design
from topicgrid.study import load_study
from topicgrid.vocabulary import build_vocabulary

CASES = ROOT / "tests/fixtures/cases"


class Case:
    def __init__(self, name, monkeypatch):
        monkeypatch.chdir(CASES / name)
        self.study, self.ledger = load_study("config.yaml"), corpus.Ledger()
        self.texts = corpus.read_texts(self.study.corpus, self.ledger)

    @property
    def tokens(self):
        """Each document's."""
        documents, words, *_ = corpus.build_documents(corpus.prepare_texts(self.texts).texts)
        built = build_vocabulary(documents, words, self.study.vocabularies["words"])
        table = built.counts.to_frame(built.document_ids)
        return [set(rows["token"]) for _, rows in table.groupby("document_id", sort=False)]

    @property
    def n_terms(self):
        return len(build_design(self.study.covariates, self.texts).names) - 1

    def noted(self, words):
        return self.ledger.decisions["decision"].str.contains(words).any()


@pytest.fixture
def case(monkeypatch):
    return lambda name: Case(name, monkeypatch)


@pytest.mark.parametrize(
    ("name", "present", "absent"),
    [
        ("dotted-acronyms", "u.s u.k u.n e.u trade", "us"),
        ("german-gender-colon", "lehrer:innen mieter:innen schüler:innen", "innen schüler"),
        ("html-in-cells", "rents rising city clinic buses late", "href span font div jats are"),
        ("iso-2022-jp", "", "b"),
        ("japanese-pdf-line-ends", "病院", "病 院"),
        ("missing-space-after-stop", "high wages low problem housing crime drugs", ""),
        ("placeholder-texts", "housing", "abstract available"),
        ("stopwords-multiword", "new york times health", ""),
        ("stopwords-snowball-comments", "housing debate article subject", "the we and"),
        ("turkish-capital-i", "kadın ışık ırak istanbul", "kadin işık irak ve için"),
        ("twitter-truncated", "shelters overcrowded winter", "fl sh rt someone"),
    ],
)
def test_tokens(case, name, present, absent):
    tokens = set().union(*case(name).tokens)
    assert len(tokens) > 3 and set(present.split()) <= tokens
    assert tokens.isdisjoint(absent.split())


@pytest.mark.parametrize(
    ("name", "n", "note"),
    [
        ("csv-gz", 3, "commas"),
        ("excel-sheet-per-year", 9, "sheet '2023'"),
        ("iso-2022-jp", 1, "iso-2022-jp"),
        ("nexis-docx-many-articles", 3, "Nexis"),
        ("placeholder-texts", 3, "utf-8"),
        ("qualtrics-three-headers", 12, "survey's questions"),
        ("r-write-table-rownames", 3, "row names"),
        ("twarc-pages", 6, "lists inside"),
        ("wos-tab-txt", 5, "tabs"),
    ],
)
def test_numbers_of_texts_and_what_the_report_is_told(case, name, n, note):
    assert len(case(name).texts) == n and case(name).noted(note)


@pytest.mark.parametrize(
    ("name", "n"),
    [
        ("category-case", 1),
        ("nexis-dates-weekday-last", 1),
        ("qualtrics-three-headers", 1),
        ("r-na-in-category", 1),
        ("year-month-dates", 3),
    ],
)
def test_terms_of_the_formula(case, name, n):
    assert case(name).n_terms == n


def test_a_stop_phrase_goes_only_where_it_is_whole(case):
    assert "times" not in case("stopwords-multiword").tokens[0]


def test_columns(case):
    survey = case("qualtrics-three-headers").texts
    assert (survey["StartDate"].dtype.kind, survey["Q2"].dtype.kind) == ("M", "i")
    assert case("excel-sheet-per-year").texts["sheet"].unique().tolist() == [2021, 2022, 2023]
    assert {"2,10", "2,1"} <= set(case("multi-select-read-as-decimal").texts["sources"])
    years = case("two-digit-year-future").texts["date"].dt.year
    assert (years.min(), years.max()) == (1955, 1983)
    days = set(case("yyyymmdd-dates").texts["date"])
    assert {pd.Timestamp(2020, 12, 31), pd.Timestamp(2021, 1, 1)} <= days
    stata = case("stata-dta").texts
    assert (len(stata), stata["party"].dtype) == (3, "str")


def test_rs_missing_value(case):
    reasons = case("r-na-in-category").ledger.dropped["reason"]
    assert reasons.value_counts().to_dict() == {"blank party": 2, "empty text": 1}


def test_articles_have_their_source_and_date(case):
    articles = case("nexis-docx-many-articles").texts
    assert articles["date"].dt.day.tolist() == [3, 4, 5]
    assert set(articles["source"]) == {"The Example Herald"}
    assert articles["text"][0].startswith("Headline number 1\n\nThe mortgage")
    assert not articles["text"].str.contains("Load-Date|Byline|Document|Copyright").any()


def test_documents(case):
    assert case("rtf-document").texts["text"].item().startswith("The tenants and the rent")
    first, second, *_ = case("zoom-vtt").texts["text"].item().split("\n\n")
    assert first.startswith("The eviction") and second.startswith("The clinic")
