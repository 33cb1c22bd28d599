"""Every page in a real browser, for a study whose texts, ids and labels hold markup."""

import re
import shutil

import pandas as pd
import pytest
import yaml
from browser import browser_page, read_with_folds_open, slips
from inaugural import ROOT
from PIL import Image
from running import answer_forms, jobs, run, small_corpus, small_study, write_study

from topicgrid.reports.blocks import folded, paragraph
from topicgrid.reports.pages import write_page

MARKUP = "<script>alert(1)</script><img src=//x.invalid/a> {{ x }} $x^$ =1+1"
TYPED = r"</?script>|<img src=[^>]*>|<b>"


def assert_no_slips(results, typed=TYPED):
    pages = sorted(results.rglob("*.html"))
    with browser_page() as page:
        found = {path: slips(re.sub(typed, "", read_with_folds_open(page, path))) for path in pages}
    assert {path: texts for path, texts in found.items() if texts} == {}
    return len(pages)


def test_slips_are_noticed_in_a_fold(tmp_path):
    shown = ['<a href="1.html">', "+nan points", "None", "&amp;", "<NA>", "nanny, none, a < b"]
    write_page(tmp_path / "a.html", folded("More", *map(paragraph, shown)))
    with browser_page() as page:
        assert len(slips(read_with_folds_open(page, tmp_path / "a.html"))) == 5


@pytest.mark.slow
def test_a_study_with_gaps_shows_no_missing_value(tmp_path):
    texts = small_corpus(40).assign(blank=None, note=["x", None] * 20, when="2020-01-01")
    texts.loc[:3, "text"] = ["", "the of", texts["text"][5], "robots"]
    texts.loc[7, "region"], texts["speaker"] = "island", texts["region"]
    study = small_study(
        corpus={"path": "data/texts.csv", "author": "speaker"},
        covariates="~ region + year",
        models={"nmf": {"k": 5}},
        reading={"by": ["note", "when"], "word_patterns": {"absent": "^zz"}},
        validation={"raters": "ann", "items": 1},
    )
    write_study(tmp_path, study, texts)
    run(tmp_path)
    answer_forms(tmp_path)
    run(tmp_path)
    assert assert_no_slips(tmp_path / "results") == 13


@pytest.mark.slow
def test_the_readmes_example_shows_no_markup_or_missing_value(tmp_path):
    for name in ("config", "data"):
        shutil.copytree(ROOT / name, tmp_path / name)
    run(tmp_path)
    said = re.findall(r"None \w+", (ROOT / "data/inaugural.csv").read_text(encoding="utf-8"))
    assert assert_no_slips(tmp_path / "results", "|".join(said)) >= 10


@pytest.mark.slow
def test_pages_are_offline_and_markup_stays_text(tmp_path):
    texts = small_corpus()
    texts["id"] += "<b>$"
    texts["text"] = MARKUP.replace("//x.invalid/a", "a") + " " + texts["text"]
    texts["region"] = texts["region"].replace("north", MARKUP)
    texts.loc[149, "text"] = texts["text"][0]
    study = small_study(
        vocabularies={"words": {"max_document_share": 0.9}},
        models={"stm": {"k": [3, 4]}},
        chosen={"k": 3},
        reading={"word_patterns": {MARKUP: "^w"}},
        exports=[],
    )
    write_study(tmp_path, study, texts)
    run(tmp_path)
    labels = yaml.safe_load(
        (tmp_path / "results/topics/words/stm/k3/labels_draft.yaml").read_text()
    )
    entries = labels["words/stm/k3"]
    entries[1] |= {"label": MARKUP, "theme": MARKUP}
    entries[2] |= {"theme": "Half"}
    entries[3] |= {"hide": True}
    labels["words/stm/k3"][9] = entries[2] | {"label": "Stray"}
    (tmp_path / "config/labels.yaml").write_text(
        yaml.safe_dump(labels, sort_keys=False) + "# ask Zoe"
    )
    assert jobs(run(tmp_path)) == ["apply_labels", "report_topics", "write_explorer", "write_index"]

    reports, seen = tmp_path / "results/reports", {}
    with browser_page() as page:
        for path in reports.rglob("*.html"):
            seen[path.relative_to(reports).as_posix()] = text = read_with_folds_open(page, path)
            assert slips(re.sub(TYPED, "", text)) == [], path
            assert page.locator("script:not([type='application/json'])").count() == 1
            assert page.locator("main b:not(.words > b)").count() == 0
            assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
            for link in page.eval_on_selector_all(
                "a", "links => links.map(a => a.getAttribute('href'))"
            ):
                assert link.startswith("#") or (path.parent / link.partition("#")[0]).exists(), (
                    path,
                    link,
                )

        page.goto((reports / "selection/index.html").as_uri())
        for expected in (["3", "4"], ["4", "3"]):
            page.get_by_role("columnheader").nth(2).click()
            assert page.locator("tbody td:nth-child(3)").all_inner_texts() == expected

    topics = "topics/words/stm/k3"
    assert sorted(name for name in seen if name.startswith(topics)) == [
        f"{topics}/{name}.html" for name in ("explore", "index", "topics/1", "topics/2")
    ]
    assert seen[f"{topics}/topics/1.html"].startswith(f"Topic 1: {MARKUP}")
    assert "<script>alert(1)</script>" in seen[f"{topics}/topics/2.html"]
    assert "t000<b>$" in seen["corpus/index.html"]
    assert "“Stray”, written for topic 9" in seen[f"{topics}/index.html"]
    assert "The theme “Half” has no share or effects here" in seen[f"{topics}/index.html"]
    themes = pd.read_csv(reports / topics / "tables/theme_contrasts.csv")["theme"]
    assert set(themes) == {MARKUP}
    assert not [name for name, text in seen.items() if "ask Zoe" in text]
    assert "The closest is topic 2" in seen[f"{topics}/index.html"]


@pytest.mark.slow
def test_pages_drawn_in_several_processes_keep_a_notebooks_style(tmp_path):
    write_study(tmp_path, small_study(models={"lda": {"k": 27}}), small_corpus())
    style = "import matplotlib\nmatplotlib.rcParams['figure.facecolor'] = 'yellow'\nMAX_PANELS ="
    (tmp_path / "notebooks").mkdir()
    notebook = (ROOT / "notebooks/topics.py").read_text(encoding="utf-8")
    (tmp_path / "notebooks/topics.py").write_text(notebook.replace("MAX_PANELS =", style), "utf-8")
    assert "threads: 2" in run(tmp_path)
    pictures = tmp_path.glob("results/reports/topics/**/topic_*.png")
    corners = [Image.open(path).convert("RGB").getpixel((0, 0)) for path in pictures]
    assert corners == [(255, 255, 0)] * 27
