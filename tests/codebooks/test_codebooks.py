"""A codebook's file, and its keywords against a regular expression."""

import re

import numpy as np
import pandas as pd
import pytest

from topicgrid.codebooks import find_keywords, read_codebook
from topicgrid.codebooks.categories import as_codebook, as_json
from topicgrid.codebooks.descriptions import with_keywords
from topicgrid.corpus.tokenizer import tokenize
from topicgrid.corpus.words import drop_clitics
from topicgrid.errors import StudyError
from topicgrid.study import load_study

EXPECTED = {
    "Santé": {"description": "Care, and its cost", "keywords": ["health care", "hospital*"]},
    "10": {"description": "", "keywords": ["no", "1990"]},
    "Other bills": {"description": "The rest", "keywords": []},
}
FILES = {
    "keys.yaml": "Santé:\n  description: Care, and its cost\n  keywords: [health care, hospital*]\n"
    "10: {keywords: [no, 1990]}\nOther bills: {description: The rest}\n",
    "loose.YML": "Sante\u0301: {description: 'Care,  and its cost', "
    "keywords: 'health care; hospital*'}\n"
    "10: [no, 1990, No]\nOther bills: The rest\n",
    "wide.csv": 'category,description,keywords\nSanté,"Care, and its cost",'
    '"health care, hospital*"\n'
    "10,,no; 1990\nOther bills,The rest,\n",
    "long.csv": "Name;Keyword;Description\r\nSanté;health care;Care, and its cost\r\n;;\r\n"
    "santé ;hospital*;Care, and its cost\r\n10;no;\r\n10;1990;\r\nOther bills;;The rest\r\n",
}


@pytest.mark.parametrize("name", FILES)
def test_each_way_of_writing_it_gives_the_same(tmp_path, name):
    (tmp_path / name).write_text(FILES[name], encoding="utf-8-sig")
    assert list(as_json(read_codebook(tmp_path / name)).items()) == list(EXPECTED.items())


def test_a_workbook_with_merged_cells(tmp_path):
    rows = [("Farm", "Crops", "wheat"), ("", "", "barley"), ("Sea", "", "tide")]
    table = pd.DataFrame(rows, columns=["Category", "Description", "Keywords"])
    table.to_excel(tmp_path / "a.xlsx", index=False)
    assert read_codebook(tmp_path / "a.xlsx")["Farm"].keywords == ["wheat", "barley"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.yaml", "Farm: {keyword: [a]}", "'Farm'.*Did you mean 'keywords'"),
        ("a.yaml", "Farm: [wheat]\nfarm: [barley]", "'farm' is given twice"),
        ("a.yaml", "None of these: [wheat]", "is the answer 'none of these'"),
        ("a.yaml", "Farm: ['*ing']", "can only end a word"),
        ("a.yaml", "", "has 0 categories"),
        ("a.csv", "topic,words\na,b", "needs a column `category`"),
    ],
)
def test_mistakes_are_named(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(StudyError, match=message):
        read_codebook(tmp_path / name)


def test_k_follows_the_codebook_and_its_model_is_read(tmp_path):
    (path := tmp_path / "a.yaml").write_text("A: [a]\nB: [b]\nC: [c]")

    def load(**keys):
        models = {"stm": {}, "lda": {"codebook": str(path), **keys}}
        return load_study(overrides={"corpus": {"path": "x"}, "models": models, "coding": {}})

    study = load()
    assert (study.models["lda"].k, load(k=3).models["lda"].k) == ([8], [3])
    assert [chosen.model for chosen in study.chosen] == [None, "lda"]
    assert (study.coding.model, study.coding.codebook) == ("lda", str(path))
    with pytest.raises(StudyError, match=r"models\.lda\.k: .* has 3 categories"):
        load(k=[2, 5])


def hits(texts, entries, normalize="none", language="en"):
    languages = np.full(len(texts), language)
    words = drop_clitics(tokenize(texts, language), languages)
    found = find_keywords(as_codebook(entries.items(), ""), words, languages, normalize)
    return found.by_category.toarray().tolist(), found.by_keyword.toarray().tolist()


@pytest.mark.parametrize("seed", range(5))
def test_hits_are_those_of_a_regular_expression(seed):
    rng = np.random.default_rng(seed)
    pieces = ["tax", "taxes", "Taxi", "cut", "cuts", "war", "the", "of", "of.", "war,"]
    texts = [" ".join(rng.choice(pieces, n)) for n in rng.integers(1, 30, 60)]
    patterns = {"tax* cut*": r"tax\w* cut\w*", "war of the": "war of the", "absent": "absent"}
    expected = [[len(re.findall(rf"(?i)\b{p}\b", t)) for p in patterns.values()] for t in texts]
    assert np.sum(expected) > 5
    assert hits(texts, {"A": list(patterns)})[1] == expected


def test_phrases_overlaps_stems_and_languages():
    texts = ["Social security's cost and security.", "social", "Security: schools, a school"]
    entries = {
        "Welfare": ["social security"],
        "Defence": ["security"],
        "School": ["school", "school*"],
    }
    assert hits(texts, entries) == (
        [[1, 1, 0], [0, 0, 0], [0, 1, 2]],
        [[1, 1, 0, 0], [0, 0, 0, 0], [0, 1, 1, 2]],
    )
    assert hits(["the schools", "schooling"], {"A": ["school"]}, "stem")[0] == [[1], [1]]
    assert hits(["U.S. health-care"], {"A": ["health care"], "B": ["U.S."]})[0] == [[1, 1]]
    assert hits(["L’école et l'eau"], {"A": ["école"], "B": ["l'eau"]}, language="fr")[0] == [
        [1, 1]
    ]
    marked = {"A": ["U.S. forces"], "B": ["R&D"], "C": ["war / peace"], "D": ["army navy"]}
    assert hits(["U.S. forces, R&D, war/peace, army. Navy"], marked)[0] == [[1, 1, 1, 0]]
    assert hits(["IŞIK"], {"A": ["Işık"]}, language="tr")[0] == [[1]]
    assert hits(["我们关心医疗保险"], {"A": ["医疗保险"]}, language="zh")[0] == [[1]]


def test_a_category_without_keywords_takes_its_own_words():
    codebook = as_codebook({"Law and crime": "The police", "Sea": ["tide"]}.items(), "")
    filled = with_keywords(codebook, {"and", "the"})
    assert [own.keywords for own in filled.values()] == [["law", "crime", "police"], ["tide"]]
