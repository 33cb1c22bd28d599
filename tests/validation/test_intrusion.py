"""Intrusion tests, from drawing items to scoring what a browser saved."""

import json
import re
import shutil
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from browser import browser_page
from planted import plant
from scipy.special import expit
from scipy.stats import ttest_1samp
from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa
from statsmodels.stats.proportion import proportion_confint

from topicgrid.errors import StudyError
from topicgrid.plots.intrusion import plot_tests, plot_topics
from topicgrid.reports.intrusion_form import write_form
from topicgrid.validation.intrusion.answers import read_answers
from topicgrid.validation.intrusion.files import raters_files
from topicgrid.validation.intrusion.intervals import mean_interval, share_interval
from topicgrid.validation.intrusion.items import are_items_of, draw_items
from topicgrid.validation.intrusion.keys import make_key, store_key
from topicgrid.validation.intrusion.scores import score_raters, score_tests, score_topics
from topicgrid.validation.intrusion.settings import ValidationSettings
from topicgrid.validation.records import record_name

STORED = Path(__file__).parents[1] / "fixtures" / "stored" / "validation"
MARKUP = '<img src="//example.org/x" onerror="alert(1)"></script>&amp;{x}'


def items_of(beta, theta, **options):
    tokens, ids = (list(map(str, range(n))) for n in (beta.shape[1], len(theta)))
    return draw_items(beta, theta, tokens, ids, **options)


def planted_key(k=6, n=20, text="A text."):
    truth = plant(k, 60)
    texts = dict.fromkeys(map(str, range(60)), text)
    model = {"vocabulary": "words", "model": "stm", "k": k}
    return make_key(items_of(truth.beta, truth.theta, n=n), texts, model, "results")


def right_answers(key):
    return {number: item["intruder"] + 1 for number, item in enumerate(key["items"], 1)}


def save(path, key, answers, rater="ann", minute=0, **changes):
    content = {"format_version": 1, "study": key["study"], "key": record_name(key), "rater": rater}
    content |= {"saved": f"2026-01-01T10:{minute:02}:00.000Z", "answers": answers}
    path.write_text(json.dumps(content | changes))


def answers_in(folder):
    return read_answers(raters_files(folder, "results").answers, folder)


@pytest.fixture
def key(tmp_path):
    key = planted_key()
    store_key(key, tmp_path)
    return key


@pytest.mark.parametrize("seed", range(3))
def test_items_follow_their_definitions(seed):
    _, beta, theta, _ = plant(8, 100, seed=seed)
    top = np.argsort(-beta).tolist()
    items = items_of(beta, theta, n=12, seed=seed)
    assert [item["test"] for item in items] == ["word"] * 8 + ["word_set"] * 12 + ["topic"] * 12
    assert len({item["topic"] for item in items[:8]}) == 8
    assert len({item["document_id"] for item in items[20:]}) == 12
    for item in items:
        k, topics = item["topic"] - 1, [option["topic"] - 1 for option in item["options"]]
        sets = [list(map(int, option["words"])) for option in item["options"]]
        odd, other = sets.pop(item["intruder"]), topics.pop(item["intruder"])
        own = {word for words in sets for word in words}
        if item["test"] == "word":
            assert own == set(top[k][:5])
            assert odd[0] in top[other][:10]
            assert beta[k, odd[0]] < beta[k, top[k][4]] / 10
        elif item["test"] == "word_set":
            assert (len(own), len(set(odd))) == (12, 4)
            assert own <= set(top[k][:20])
            assert set(odd) <= set(top[other][:20]) - set(top[k][:20])
        else:
            ranked = np.argsort(-theta[int(item["document_id"])]).tolist()
            assert (k, set(topics)) == (ranked[0], set(ranked[:3]))
            assert other in ranked[4:]
            assert [odd, *sets] == [top[topic][:8] for topic in (other, *topics)]
    assert items == items_of(beta, theta, n=12, seed=seed) != items_of(beta, theta, n=12, seed=9)


@pytest.mark.parametrize(
    ("k", "n_tokens", "tests"),
    [(2, 400, {"word", "word_set"}), (3, 400, {"word", "word_set"}), (3, 18, {"word"}), (2, 4, ())],
)
def test_small_models_give_the_tests_that_are_possible(k, n_tokens, tests):
    truth = plant(k, 30, n_tokens)
    assert {item["test"] for item in items_of(truth.beta, truth.theta)} == set(tests)


def test_exact_zeros_make_no_item_without_a_right_answer():
    beta = np.kron(np.eye(5), np.full(6, 1 / 6))
    theta = np.array([[0.5, 0.5, 0, 0, 0], [0.2] * 5, [0.5, 0.3, 0.2, 0, 0]])
    items = items_of(beta, theta)
    assert [item["document_id"] for item in items if item["test"] == "topic"] == ["2"]
    for option in (option for item in items for option in item["options"]):
        assert all(beta[option["topic"] - 1, int(word)] > 0 for word in option["words"])
        assert option.get("theta", 1) > 0


def test_a_form_does_not_depend_on_the_answers(tmp_path, key):
    blind = json.loads(json.dumps(key))
    for item in blind["items"]:
        del item["intruder"], item["topic"]
        item["options"] = [{"words": option["words"]} for option in item["options"]]
    write_form(blind, "ann", tmp_path / "form.html")
    assert (tmp_path / "form.html").read_text().count("<fieldset>") == len(key["items"])


def test_neither_place_nor_value_gives_the_intruder_away(tmp_path):
    key, shown = planted_key(20, 60), {}
    right = right_answers(key)
    for rater in ("ann", "bob"):
        write_form(key, rater, tmp_path / "form.html")
        found = re.findall(r'name="(\d+)" value="(\d)"', (tmp_path / "form.html").read_text())
        shown[rater] = pd.DataFrame(found, columns=["item", "value"]).astype(int)
    ann, bob = shown["ann"], shown["bob"]
    assert sorted(ann.values.tolist()) == sorted(bob.values.tolist())
    assert ann["item"].tolist() != bob["item"].tolist()
    ann["place"] = ann.groupby("item").cumcount()
    intruders = ann[ann["value"] == ann["item"].map(right)]
    for column in ("place", "value"):
        assert intruders[column].value_counts(normalize=True).max() < 0.36


def test_items_tell_their_own_fit_from_another():
    truth, other = plant(6, 60), plant(6, 60, seed=1)
    names = [list(map(str, range(n))) for n in (truth.beta.shape[1], 60)]
    for seed in range(3):
        items = items_of(truth.beta, truth.theta, seed=seed)
        assert are_items_of(items, truth.beta, truth.theta, *names)
        assert not are_items_of(items, truth.beta, other.theta, *names)
        for test in ("word", "word_set", "topic"):
            own = [item for item in items if item["test"] == test]
            assert not are_items_of(own, truth.beta[::-1], truth.theta[:, ::-1], *names)


def test_a_key_is_never_written_over(tmp_path, key):
    (path,) = (tmp_path / "keys").iterdir()
    with_other_line_ends = path.read_bytes().replace(b"\n", b"\r\n")
    path.write_bytes(with_other_line_ends)
    assert store_key(key, tmp_path) == path != store_key(planted_key(5), tmp_path)
    assert path.read_bytes() == with_other_line_ends
    path.write_text(path.read_text().replace('"intruder": 1', '"intruder": 2'))
    save(tmp_path / "ann.json", key, {})
    for use in (lambda: store_key(key, tmp_path), lambda: answers_in(tmp_path)):
        with pytest.raises(StudyError, match="was changed or damaged"):
            use()


def test_scores_agree_with_counting_and_statsmodels(tmp_path, key):
    rng, right = np.random.default_rng(0), right_answers(key)
    given = pd.DataFrame(
        {
            rater: {
                n: r if rng.random() < 0.5 else int(rng.integers(4)) + 1 for n, r in right.items()
            }
            for rater in "abc"
        }
    )
    for rater in given:
        save(tmp_path / f"{rater}.json", key, given[rater].to_dict(), rater)
    answers = answers_in(tmp_path)
    scores = score_tests(answers).set_index("test")
    items = pd.DataFrame(key["items"], index=given.index)
    found = given.eq(items["intruder"] + 1, axis=0).mean(axis=1)
    assert scores["chance"].to_dict() == {"word": 1 / 6, "word_set": 1 / 4, "topic": 1 / 4}
    for test, rows in items.groupby("test"):
        counts = aggregate_raters(given.loc[rows.index] - 1, len(rows["options"].iloc[0]))[0]
        assert scores.loc[test, "kappa"] == pytest.approx(fleiss_kappa(counts, "randolph"))
        assert scores.loc[test, "share"] == pytest.approx(found[rows.index].mean())
    theta = plant(6, 60).theta
    odds = [
        np.log(theta[int(item.document_id), item.options[option]["topic"] - 1]) * sign
        for item in items.query("test == 'topic'").itertuples()
        for choice in given.loc[item.Index]
        for option, sign in ((item.intruder, 1), (choice - 1, -1))
    ]
    assert scores.loc["topic", "log_odds"] == pytest.approx(2 * np.mean(odds), abs=1e-3)
    by_topic = score_topics(answers).set_index(["test", "topic"])["share"].to_dict()
    assert by_topic == pytest.approx(
        found.groupby([items["test"], items["topic"]]).mean().to_dict()
    )


def test_the_p_value_is_that_of_trying_every_place_for_the_intruders(tmp_path, key):
    right = dict(list(right_answers(key).items())[6:11])
    choices = np.array([[*right.values()], [*right.values()], [1, 2, 3, 4, 1]])
    choices[:2, 0] = choices[0, 0] % 4 + 1
    for rater, row in zip("abc", choices.tolist()):
        save(tmp_path / f"{rater}.json", key, dict(zip(right, row)), rater)
    totals = np.array([(choices == places).sum() for places in product(range(1, 5), repeat=5)])
    expected = np.mean(totals >= (choices == [*right.values()]).sum())
    scores = score_tests(answers_in(tmp_path)).set_index("test")
    assert scores.loc["word_set", "p_value"] == pytest.approx(expected)


def test_one_raters_intervals_are_the_usual_ones():
    values, items, raters = np.arange(10.0) % 3 // 2, np.arange(10), np.zeros(10, int)
    wilson = proportion_confint(3, 10, method="wilson")
    assert share_interval(values, items, raters) == pytest.approx(wilson)
    assert mean_interval(values, items, raters) == pytest.approx(
        ttest_1samp(values, 0).confidence_interval()
    )


@pytest.mark.parametrize(
    ("n_items", "n_raters", "item_spread", "rater_spread"),
    [(20, 3, 0, 0), (20, 2, 1.5, 0.5), (5, 10, 1.5, 0.5), (20, 5, 1.5, 1), (60, 8, 0.5, 1)],
)
def test_intervals_cover_with_shared_items_and_raters(n_items, n_raters, item_spread, rater_spread):
    rng = np.random.default_rng(0)
    truth = expit(rng.normal(1, np.hypot(item_spread, rater_spread), 200_000)).mean()
    covered = []
    for _ in range(1000):
        ease = rng.normal(1, item_spread, (n_items, 1)) + rng.normal(0, rater_spread, n_raters)
        items, raters = np.nonzero(rng.random(ease.shape) < 0.9)
        right = (rng.random(len(items)) < expit(ease[items, raters])).astype(float)
        codes = [pd.factorize(column)[0] for column in (items, raters)]
        intervals = share_interval(right, *codes), mean_interval(right, *codes)
        covered.append([low <= truth <= high for low, high in intervals])
    assert np.mean(covered, axis=0) == pytest.approx([0.955, 0.955], abs=0.035)


def test_open_items_are_not_wrong_answers(tmp_path, key):
    save(tmp_path / "ann.json", key, dict(list(right_answers(key).items())[:4]))
    save(tmp_path / "bob.json", key, {}, "bob")
    answers = answers_in(tmp_path)
    scores = score_tests(answers)
    assert scores["n_answers"].tolist() == [4, 0, 0]
    assert scores["above_chance"].tolist() == [True, False, False]
    assert scores.loc[0, ["share", "n_open", "n_raters"]].tolist() == [1, 8, 1]
    assert scores["kappa"].isna().all()
    assert score_raters(answers).groupby("rater")["n_answers"].sum().tolist() == [4, 0]
    assert len(plot_tests(scores).axes) == 1
    assert len(plot_topics(score_topics(answers)).axes) == 3


def test_a_form_saved_twice_counts_once_and_loses_nothing(tmp_path, key):
    save(tmp_path / "ann.json", key, {1: 1, 2: 1})
    save(tmp_path / "ann (1).json", key, {2: 2, 3: 2}, minute=5)
    (tmp_path / "mail").mkdir()
    again = (tmp_path / "ann.json").read_text()
    (tmp_path / "mail" / "ann.JSON.txt").write_text(again, encoding="utf-16")
    for stray in ("README.md", "._ann.json"):
        (tmp_path / stray).write_text("?")
    assert len(raters_files(tmp_path, "results").answers) == 3
    assert answers_in(tmp_path)["choice"].dropna().tolist() == [1, 2, 2]


def test_other_studies_and_other_fits_are_kept_apart(tmp_path, key):
    refit = planted_key(n=3)
    store_key(refit, tmp_path)
    save(tmp_path / "old.json", key, {1: 1})
    save(tmp_path / "new.json", refit, {1: 1, 2: 1})
    save(tmp_path / "guide.json", key | {"study": "results/guide"}, {1: 1})
    totals = score_tests(answers_in(tmp_path)).groupby("key")["n_answers"].sum()
    assert totals.to_dict() == {record_name(key): 1, record_name(refit): 2}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is damaged"),
        (b'{"format_version": 1, "stu', "is damaged"),
        (b"\xff\xd8\xff", "is damaged"),
        (b'[{"text": "a"}]', "is not a file that an intrusion form saved"),
        ({"answers": {1: "apple"}}, "is damaged"),
        ({"answers": {1: 7}}, "does not offer: 7 for item 1"),
        ({"answers": {0: 1}}, "does not offer"),
        ({"format_version": 2}, "has format version 2"),
        ({"key": "0123456789ab"}, "without its key, .*0123456789ab.json"),
    ],
)
def test_a_bad_file_is_named(tmp_path, key, content, message):
    path = tmp_path / "ann.json"
    save(path, key, {})
    if isinstance(content, dict):
        content = json.dumps(json.loads(path.read_text()) | content).encode()
    path.write_bytes(content)
    with pytest.raises(StudyError, match=f"ann.json.*{message}"):
        answers_in(tmp_path)


@pytest.mark.parametrize("raters", [3, "ann, bob", ["a/b"], [""], ["Ann", "ann"]])
def test_raters_need_names_of_their_own(raters):
    with pytest.raises(StudyError, match=r"raters: .*name"):
        ValidationSettings.check({"raters": raters})


def test_files_of_format_version_1_are_scored():
    """A script chose the first option of each of the key's items, and left the last item open."""
    (path,) = (STORED / "keys").iterdir()
    expected = [item["intruder"] == 0 for item in json.loads(path.read_bytes())["items"][:-1]]
    answers = answers_in(STORED)
    assert answers["correct"].dropna().tolist() == expected
    assert 0 < sum(expected) < len(expected)
    assert score_tests(answers)["n_answers"].tolist() == [3, 3, 2]


def test_a_form_is_filled_in_reloaded_saved_and_scored(tmp_path):
    key, rater = planted_key(n=2, text=MARKUP), "José O'Neil & co"
    key["items"][0]["options"][0]["words"] = [MARKUP]
    store_key(key, tmp_path)
    for name in (rater, "bob"):
        write_form(key, name, tmp_path / f"{name}.html")

    def choose(page, item, option):
        words = ", ".join(item["options"][option]["words"])
        question = f'fieldset:has([name="{key["items"].index(item) + 1}"])'
        page.locator(question).get_by_label(words, exact=True).check()

    def download(page):
        with page.expect_download() as started:
            page.get_by_text("Save answers", exact=True).click()
        assert started.value.suggested_filename == f"{rater}_{record_name(key)}.json"
        shutil.copy(started.value.path(), tmp_path / started.value.suggested_filename)
        return answers_in(tmp_path)["correct"].tolist()

    def finish_part(page):
        page.once("dialog", lambda dialog: dialog.accept())
        page.get_by_text("Finish this part", exact=True).click()

    def shown(page):
        page.locator("form").wait_for()
        inputs = page.locator("input:visible")
        return {int(name) for name in inputs.evaluate_all("inputs => inputs.map(i => i.name)")}

    items = key["items"]
    with browser_page() as page:
        page.goto((tmp_path / f"{rater}.html").as_uri())
        assert (shown(page), page.inner_text("#part")) == ({1, 2}, "Part 1 of 3")
        assert page.get_by_label(MARKUP).count() == 1
        choose(page, items[0], items[0]["intruder"])
        choose(page, items[0], items[0]["intruder"] - 1)
        choose(page, items[1], items[1]["intruder"])
        page.get_by_text("Finish this part", exact=True).click()  # The question is dismissed.
        assert shown(page) == {1, 2}
        other_tab = page.context.new_page()
        other_tab.goto(page.url)
        assert shown(other_tab) == {1, 2}
        finish_part(page)
        other_tab.get_by_text("Part 2 of 3").wait_for()
        right = f'[name="1"][value="{items[0]["intruder"] + 1}"]'
        other_tab.eval_on_selector(right, "input => input.click()")
        for item in items[2:4]:
            choose(page, item, item["intruder"])
        finish_part(page)
        choose(page, items[4], items[4]["intruder"])
        page.reload()
        assert (shown(page), page.inner_text("#count")) == ({5, 6}, "5 of 6 answered")
        assert page.locator("blockquote").all_inner_texts() == [MARKUP] * 2
        assert download(page) == [False, True, True, True, True, pd.NA]
        assert "Still unanswered: 1" in page.inner_text("#message")
        page.get_by_text("Next unanswered").click()
        assert page.evaluate("document.activeElement.name") == "6"
        choose(page, items[5], items[5]["intruder"])
        finish_part(page)
        assert (shown(page), page.is_visible("#end")) == (set(), True)
        assert download(page) == [False, *[True] * 5]
        page.goto((tmp_path / "bob.html").as_uri())
        assert (shown(page), page.inner_text("#count")) == ({1, 2}, "0 of 6 answered")

        page.add_init_script("Storage.prototype.setItem = () => { throw new Error('full'); }")
        page.reload()
        choose(page, items[0], 0)
        finish_part(page)
        assert (shown(page), page.inner_text("#count")) == ({3, 4}, "1 of 6 answered")
        assert "cannot remember" in page.inner_text("#message")


@pytest.mark.slow
def test_no_reload_loses_an_answer(tmp_path):
    """A page that read its storage while loading found it empty about one time in twenty."""
    write_form(planted_key(n=2), "ann", tmp_path / "ann.html")
    with browser_page() as page:
        page.goto((tmp_path / "ann.html").as_uri())
        page.locator("input:visible").first.check()
        for _ in range(100):
            page.reload()
            page.locator("form").wait_for()
            assert page.inner_text("#count") == "1 of 6 answered"
