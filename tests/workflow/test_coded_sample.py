"""A study from a codebook to corrected figures, and the same for named topics."""

import numpy as np
import pandas as pd
import pytest
import yaml
from browser import browser_page, read_with_folds_open, slips
from running import THEMES, jobs, run, small_study, write_study

from topicgrid.study import apply_model

pytestmark = pytest.mark.slow
CODEBOOK = (
    "Sea: [harbour, sail*, kraken]\nStars: [comet]\n$Farm$ & <land>: [wheat, barley, cattle]\n"
)
NAMES = ["Sea", "$Farm$ & <land>", "none of these"]


def corpus(n=500):
    """People put the south's law texts under the sea, which no word shows."""
    rng = np.random.default_rng(1)
    words = np.array([THEMES[name].split() for name in ("sea", "farm", "law")])
    theme, region = rng.integers(3, size=n), rng.choice(["north", "south"], n)
    texts = [" ".join(rng.choice(words[own], 9)) for own in theme]
    label = np.array(NAMES)[np.where((theme == 2) & (region == "south"), 0, theme)]
    table = pd.DataFrame({"id": range(n), "region": region, "truth": label, "text": texts})
    return table.assign(date=pd.Timestamp("2020-01-01") + pd.to_timedelta(table["id"], "D"))


def read(folder, name):
    return pd.read_parquet(folder / f"results/{name}.parquet")


def code(folder, coder, n=None):
    sample = read(folder, "coding/sample").merge(read(folder, "corpus/documents"), on="document_id")
    rows = sample.rename(columns={"truth": "category"})[["document_id", "category"]]
    rows[:n].to_csv(folder / f"data/coding/{coder}.csv", index=False)


def pages(folder, *names):
    with browser_page() as page:
        texts = [
            read_with_folds_open(page, folder / f"results/reports/{n}/index.html") for n in names
        ]
    assert [slip for text in texts for slip in slips(text.replace("<land>", ""))] == []
    return texts


def test_from_a_codebook_to_corrected_figures(tmp_path):
    texts, coding = corpus(), {"sample": 200, "coders": ["ann", "bob"]}
    study = small_study(models={"lda": {"codebook": "config/codebook.yaml", "k": 4}}, coding=coding)
    study["covariates"] = "~ region + s(date, df=4)"
    write_study(tmp_path, study, texts)
    (tmp_path / "config/codebook.yaml").write_text(CODEBOOK)
    run(tmp_path)
    assert "Nothing to be done" in run(tmp_path)
    (page,) = pages(tmp_path, "topics/words/lda/k4")
    assert "“Stars” is absent from the corpus: none of its keywords occurs." in page
    assert "Keywords of “Sea” that never occur: kraken." in page and "3: $Farm$ & <land>" in page
    exported = pd.read_csv(tmp_path / "results/exports/words/lda/k4/terms.csv").dropna(
        subset="category"
    )
    assert set(exported["category"]) == set(NAMES[:2])
    new = apply_model(tmp_path / "results/models/words/lda/k4", ["A kraken!  A tide.", "wheat"])
    assert new.documents["main_category"].tolist() == NAMES[:2]

    code(tmp_path, "ann", 190)
    code(tmp_path, "bob", 50)
    assert "fit_model" not in jobs(run(tmp_path))
    shares = read(tmp_path, "coding/prevalence").set_index("category").loc[NAMES]
    assert (
        texts["truth"]
        .value_counts(normalize=True)[NAMES]
        .between(shares["low"], shares["high"])
        .all()
    )
    assert shares["uncorrected"]["Sea"] < shares["low"]["Sea"]
    contrast = (
        read(tmp_path, "coding/contrasts").query("category == 'Sea' and effect == 'region'").iloc[0]
    )
    gap = (texts["truth"] == "Sea").groupby(texts["region"]).mean().diff()["south"]
    assert contrast["uncorrected"] < contrast["low"] < gap < contrast["high"]
    report, page = pages(tmp_path, "coding", "topics/words/lda/k4")
    assert "Nobody has coded 10 of the 200" in report and "α was 1.00." in report
    assert "“Sea”. It is highest where region is south" in report
    assert "190 of them, from 2 coders, who coded 190 and 50" in page and "Egami, N." in page

    # The ids move, and the sample grows.
    study["coding"] = coding | {"sample": 250}
    write_study(tmp_path, study, texts.assign(id=texts["id"][::-1].to_numpy()))
    run(tmp_path)
    codes = read(tmp_path, "coding/codes").merge(
        read(tmp_path, "corpus/documents"), on="document_id"
    )
    assert len(codes) == 240 and (codes["category"] == codes["truth"]).all()
    assert "Nobody has coded 60 of the 250" in pages(tmp_path, "coding")[0]


def test_named_topics_are_checked_and_known_codes_only_train(tmp_path):
    texts = corpus()
    texts["old"] = np.where(texts["id"] % 3 == 0, "Sea", "")  # These are mostly wrong.
    write_study(
        tmp_path,
        small_study(models={"nmf": {"k": 3}}, coding={"sample": 200, "known": "old"}),
        texts,
    )
    assert "nothing to code until topics are named" in run(tmp_path)
    labels = yaml.safe_load(
        (tmp_path / "results/topics/words/nmf/k3/labels_draft.yaml").read_bytes()
    )
    for entry in labels["words/nmf/k3"].values():
        first = entry["words"].split(",")[0]
        entry |= {"label": "Boats", "theme": "Sea"} if first in THEMES["sea"] else {}
        entry |= {"label": NAMES[1]} if first in THEMES["farm"] else {}
    (tmp_path / "config/labels.yaml").write_text(yaml.safe_dump(labels))
    (tmp_path / "data/coding/coder.csv").write_text("document_id,category\n")
    run(tmp_path)
    assert "There are no corrected figures yet" in pages(tmp_path, "coding")[0]
    code(tmp_path, "coder")
    run(tmp_path)
    shares = read(tmp_path, "coding/prevalence").set_index("category").loc[NAMES]
    assert (
        texts["truth"]
        .value_counts(normalize=True)[NAMES]
        .between(shares["low"], shares["high"])
        .all()
    )
    assert read(tmp_path, "coding/accuracy").set_index("category")["recall"][NAMES[1]] == 1
    assert "outside the sample. Those only train" in pages(tmp_path, "coding")[0]

    # The labels lapse, and the speakers are too few for a curve.
    study = small_study(
        models={"nmf": {"k": 4}}, coding={"sample": 200}, covariates="~ s(date, df=4)"
    )
    study["corpus"]["author"] = "speaker"
    write_study(tmp_path, study, texts.assign(speaker=texts["id"] // 125))
    run(tmp_path)
    (report,) = pages(tmp_path, "coding")
    assert "No topic stands for" in report and "Without that training" not in report
    assert "4 groups by speaker" in report
