"""The explorer and the forms in Chromium and Firefox, and pages' figures against the tables."""

import json
import re
import shutil

import numpy as np
import pandas as pd
import pytest
import yaml
from browser import browser_page, read_with_folds_open
from running import THEMES, jobs, run, small_corpus, small_study, write_study
from selenium.webdriver.support.select import Select
from webdrivers import BROWSERS, visitor

from topicgrid.study.label_files import read_labels

pytestmark = pytest.mark.slow

FIT = "words/lda/k4"
NAME = 'no: "<b>#1" بحر'
OTHERS = "words/lda/k9:\n  2: {words: 'a, b', label: Elsewhere}\n"
STUDY = small_study(
    covariates="~ region + s(year, df=4)",
    vocabularies={"words": {"normalize": "stem", "phrases": {"rule": "none"}}},
    documents={"unit": "words", "chunk_words": 40},
    models={"lda": {"k": [3, 4, 5]}},
    chosen={"k": 4},
    validation={"raters": "ann", "items": 1},
)


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("explorer")
    texts = small_corpus(200).assign(secret="hush")
    texts.loc[7, "text"] = "</script><b>Zebras " + texts["text"][7]
    write_study(folder, STUDY, texts)
    (folder / "config/labels.yaml").write_text(OTHERS)
    run(folder)
    return folder


@pytest.fixture(params=BROWSERS)
def user(request, tmp_path):
    with visitor(request.param, tmp_path) as someone:
        yield someone


def table(folder, name):
    return pd.read_parquet(folder / f"results/{name}.parquet")


def explorer(folder):
    return folder / f"results/reports/topics/{FIT}/explore.html"


def numbers(text):
    return [float(x.replace("−", "-")) for x in re.findall(r"[+−-]?\d+\.?\d*", text)]


def test_topics_words_and_other_fits_agree_with_the_tables(study, user):
    user.driver.get(explorer(study).as_uri() + "#topic=3")
    user.one("h2", "Topic 3")
    user.click(".topics a", "2: ")
    user.one("h2", "Topic 2")
    effects = table(study, f"topics/{FIT}/effects").query("topic == 2")
    by_region = effects.query("effect == 'region'")[["estimate", "low", "high"]].to_numpy()
    shown = [numbers(text) for text in user.texts(".curves td.number")]
    assert np.array(shown) == pytest.approx(100 * by_region, abs=0.51)
    curve = effects.query("effect == 'year'").sort_values("year")
    drawn = np.reshape(numbers(user.one("polyline").get_attribute("points")), (-1, 2))
    assert np.corrcoef(drawn[:, 1], curve["estimate"])[0, 1] < -0.9999

    user.click("#fits button", "Previous")
    user.click("#fits button", "Previous")
    user.one("#fits p", "similarity")
    match = table(study, f"topics/{FIT}/robustness").query("topic == 2 and k == 3").iloc[0]
    assert f"similarity is {match.similarity:.2f}" in user.one("#fits p").text
    assert [numbers(text)[0] for text in user.texts("#fits b")] == list(match.parts)

    word = user.one(".words a").text.split("/")[0]
    user.click(".words a")
    user.one("h2", word)
    beta = table(study, f"models/{FIT}/beta").set_index("token").loc[word].to_numpy()
    joint = beta * table(study, f"topics/{FIT}/prevalence")["prevalence"]
    rows = [numbers(text) for text in user.texts("#shares td:last-child")]
    assert rows[0][0] == pytest.approx(100 * joint.max() / joint.sum(), abs=0.51)
    user.driver.back()
    user.one("h2", "Topic 2")
    last = user.all(".map text")[-1].text
    user.all(".map circle")[-1].click()
    user.one("h2", f"Topic {last}")


def test_texts_are_searched_filtered_and_read_whole(study, user):
    documents = table(study, "corpus/documents")
    user.driver.get(explorer(study).as_uri() + "#search=")
    user.one("#documents input[type=search]").send_keys("CARGO")
    Select(user.one("#documents select")).select_by_visible_text("south")
    user.one("#documents input[type=number]").send_keys("2005")
    found = documents.query("region == 'south' and year >= 2005")["text"].str.contains("cargo")
    user.until(lambda: numbers(user.one("#matches").text) == [found.sum(), len(documents)])
    assert found.sum() > 0 and "hush" not in explorer(study).read_text(encoding="utf-8")

    user.driver.refresh()
    user.one("#documents input[type=search]").send_keys("zebras")
    user.one("#matches", "1 of")
    user.click("#documents cite a", "t007")
    user.one("article")
    own = documents.query("text_id == 't007'")
    assert user.texts("article blockquote > div") == own["text"].tolist() and len(own) > 1
    assert not user.all("article b")
    planted = set(" ".join(THEMES.values()).split())
    said = [word for word in re.findall(r"\w+", " ".join(own["text"])) if word in planted]
    assert user.texts("article mark") == said

    first = user.one("article mark")
    theta = table(study, f"models/{FIT}/theta").set_index("document_id").loc[own.iloc[0, 0]]
    beta = table(study, f"models/{FIT}/beta").set_index("token")
    (stem,) = [token for token in beta.index if first.text.startswith(token[:-1])]
    assert first.get_attribute("title").startswith((beta.loc[stem] * theta).idxmax()[-1] + ":")
    user.click("article a", "Back")
    user.one("#matches", "1 of")


def test_names_outlast_a_reload_and_reach_the_label_file(study, user, tmp_path):
    user.driver.get(explorer(study).as_uri())
    user.one("#label").send_keys(NAME)
    user.one("#theme").send_keys("Land ")
    user.click(".topics a", "2: ")
    user.one("h2", "Topic 2")
    user.click("#hide")
    user.driver.refresh()
    user.one(".topics a", NAME)
    assert user.one("#hide").is_selected()

    saved = read_labels(str(user.download(lambda: user.click("#save"))))
    first, second = saved[FIT][1], saved[FIT][2]
    assert (first.label, first.theme, first.hide, second.hide) == (NAME, "Land", False, True)
    assert saved["words/lda/k9"][2].label == "Elsewhere"

    (mine := tmp_path / "mine.yaml").write_text("# ask Zoe\n" + OTHERS.replace("k9", "k7"))
    path = user.download(lambda: user.one("input[type=file]").send_keys(str(mine)))
    merged = read_labels(str(path))
    assert merged.comments == ["# ask Zoe"] and list(merged) == ["words/lda/k7", FIT]
    assert merged[FIT][1] == first
    if user.driver.name != "firefox":
        return

    copy = shutil.copytree(study, tmp_path / "copy")
    shutil.copy(path, copy / "config/labels.yaml")
    assert "fit_model" not in jobs(run(copy))
    exported = pd.read_csv(copy / f"results/exports/{FIT}/contrasts.csv").query("topic == 1")
    assert set(zip(exported["label"], exported["theme"])) == {(NAME, "Land")}
    user.driver.get(explorer(copy).as_uri())
    user.one(".topics a", NAME)
    assert not user.one("#save").is_enabled()
    assert "ask Zoe" not in explorer(copy).read_text(encoding="utf-8")


def test_an_intrusion_form_remembers_and_saves(study, user):
    user.driver.get((study / f"results/validation/{FIT}/forms/ann.html").as_uri())
    user.click("fieldset label:nth-of-type(2)")
    choice = int(user.one(":checked").get_attribute("value"))
    user.driver.refresh()
    user.one("#count", "1 of")
    user.click("#close")
    user.driver.switch_to.alert.accept()
    user.one("#part", "Part 2")
    saved = json.loads(user.download(lambda: user.click("#save")).read_bytes())
    assert (saved["rater"], saved["answers"]) == ("ann", {"1": choice})


@pytest.fixture(scope="module")
def coded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("coded")
    models = {"lda": {"codebook": "config/codebook.yaml", "k": 3}}
    changes = {"coding": {"sample": 50, "coders": ["bob"]}, "reading": {"show_texts": False}}
    write_study(folder, small_study(models=models, **changes), small_corpus())
    codebook = {name: {"keywords": words.split()[:3]} for name, words in THEMES.items()}
    (folder / "config/codebook.yaml").write_text(yaml.safe_dump(codebook))
    run(folder)
    return folder


def test_a_coders_form_remembers_and_saves(coded, user):
    user.driver.get((coded / "results/coding/forms/bob.html").as_uri())
    user.click("label", "sea")
    user.driver.refresh()
    user.one("#part", "Text 2")
    saved = json.loads(user.download(lambda: user.click("#save")).read_bytes())
    assert (saved["coder"], list(saved["codes"].values())) == ("bob", ["sea"])


def test_no_report_holds_a_text_if_so_set(coded, study):
    def quoting(folder):
        files = (path for path in (folder / "results/reports").rglob("*.*") if path.is_file())
        plain = {path: re.sub(rb"</?mark>", b"", path.read_bytes()) for path in files}
        return [
            path for path, text in plain.items() if re.search(rb"the \w+ of \w+\. the \w+ of", text)
        ]

    assert quoting(coded) == [] and explorer(study) in quoting(study)
    with browser_page() as page:
        text = read_with_folds_open(
            page, coded / "results/reports/topics/words/lda/k3/explore.html"
        )
    assert "This page holds no texts." in text and "Most probable" in text


def test_the_reports_figures_are_those_of_the_tables(study):
    prevalence, contrasts = (table(study, f"topics/{FIT}/{n}") for n in ("prevalence", "contrasts"))
    folder = explorer(study).parent

    def rows(page, header):
        found = page.locator("table", has=page.get_by_role("columnheader", name=header, exact=True))
        cells = found.first.locator("tr").evaluate_all(
            "rows => rows.map(r => [...r.cells].map(c => c.textContent))"
        )
        return pd.DataFrame(cells[1:], columns=cells[0])

    with browser_page() as page:
        read_with_folds_open(page, folder / "index.html")
        shown = rows(page, "Robustness")
        shares = {int(row.Topic.split(":")[0]): row.Share for row in shown.itertuples()}
        assert shares == {row.topic: f"{row.prevalence:.1%}" for row in prevalence.itertuples()}
        for topic in prevalence.itertuples():
            text = read_with_folds_open(page, folder / f"topics/{topic.topic}.html")
            assert f"{topic.prevalence:.1%} of the average document" in text
            assert f"main topic of {topic.n_dominated} document" in text
            ours = 100 * contrasts.query("topic == @topic.topic")[["estimate", "low", "high"]]
            shown = rows(page, "Points")[["Points", "Low", "High"]].map(lambda x: numbers(x)[0])
            assert np.sort(shown, axis=0) == pytest.approx(np.sort(ours, axis=0), abs=0.051)
        read_with_folds_open(page, study / "results/reports/selection/index.html")
        shown, models = rows(page, "Coherence"), table(study, "selection/models")
        assert shown["Coherence"].map(lambda x: numbers(x)[0]).tolist() == pytest.approx(
            models["coherence"], abs=0.051
        )


def test_every_page_fits_a_phone(study):
    with browser_page() as page:
        page.set_viewport_size({"width": 375, "height": 700})
        for path in (study / "results").rglob("*.html"):
            read_with_folds_open(page, path)
            assert page.evaluate("document.documentElement.scrollWidth") <= 375, path


def test_a_run_names_its_stages_and_ends_with_where_to_look(tmp_path):
    write_study(tmp_path, small_study(covariates="~ nothing"), small_corpus())
    failed = run(tmp_path, lists_jobs=False, fails=True)
    assert "nothing" in failed and re.search(r"The job \w+ failed. See results/logs/", failed)
    write_study(tmp_path, small_study())
    lines = run(tmp_path, lists_jobs=False).splitlines()
    assert len(lines) < 25 and "Fitting the models …" in lines
    assert lines[-1] == "Open results/reports/index.html in a browser."


def test_the_methods_claim_only_what_was_done(tmp_path):
    texts = small_corpus().assign(tongue="mi")
    effects = {"raw": {"formula": "~ region", "vary": "region"}, "again": {"vary": "region"}}
    changes = {"vocabularies": {"words": {"normalize": "lemma"}}, "effects": effects}
    write_study(
        tmp_path, small_study(languages={"column": "tongue"}, chosen={"k": 3}, **changes), texts
    )
    run(tmp_path)
    methods = (tmp_path / "results/reports/topics/words/stm/k3/tables/methods.txt").read_text(
        "utf-8"
    )
    assert "no list of function words for Māori" in methods and "could not be lemmatised" in methods
    assert "kept whole" in methods and "400" not in methods and "“north” for region" in methods
    assert methods.count("fractional logit") == 1 and "spare topics" in methods


def test_a_topics_share_agrees_with_its_shares_by_group(tmp_path):
    texts, rng = small_corpus(300), np.random.default_rng(1)
    texts.loc[150:, "text"] = [" ".join(rng.choice(THEMES["law"].split(), 2)) for _ in range(150)]
    write_study(tmp_path, small_study(models={"lda": {"k": 3}}), texts)
    run(tmp_path, "results/topics/words/lda/k3/prevalence.parquet")
    sizes, seen = (table(tmp_path, f"topics/words/lda/k3/{n}") for n in ("prevalence", "observed"))
    pooled = (seen["share"] * seen["n_documents"]).groupby(seen["topic"]).sum() / 300
    assert sizes["prevalence"].tolist() == pytest.approx(pooled, abs=0.002)
    planted = texts["text"].str.count(THEMES["law"].replace(" ", "|")) / np.repeat([40, 2], 150)
    assert sizes["prevalence"].max() == pytest.approx(planted.mean(), abs=0.03)
