"""The sample, the coders' files and forms, and what becomes of codes when a study changes."""

import json
import shutil

import numpy as np
import openpyxl
import pandas as pd
import pytest
from browser import browser_page
from inaugural import ROOT

from topicgrid.codebooks.categories import Category, as_codebook
from topicgrid.errors import StudyError
from topicgrid.reports.coding_form import write_coding_form, write_coding_sheet
from topicgrid.validation.coding.codes import Categories, read_codes
from topicgrid.validation.coding.files import coders_files, stored_records
from topicgrid.validation.coding.response import judge_response
from topicgrid.validation.coding.sample import Frame, dealt_to, draw_sample, hash_texts
from topicgrid.validation.records import store_record

NAMES = ["Farm", "=Sea", "<b>Law</b>"]
TEXTS = [f"Text {n}" for n in range(200)]


def frame_of(texts):
    return Frame(pd.Series([f"d{n}" for n in range(len(texts))]), hash_texts(texts))


def run(folder, texts=TEXTS, n=20, names=NAMES, renamed=None):
    """As the workflow does. Codes get the text that they are attached to."""
    frame, earlier = frame_of(texts), stored_records(folder / "drawn")
    sample, record = draw_sample(frame, n, 1, earlier)
    codes = read_codes(
        coders_files(folder), folder, frame, earlier, Categories(names, renamed), ["ann", "bob"]
    )
    store_record(record | {"categories": names}, folder / "drawn")
    sample["text"] = np.array(texts)[sample["document"]]
    return sample, codes.assign(text=[texts[d] if d >= 0 else None for d in codes["document"]])


def send(folder, name, rows, category="Farm", columns=("document_id",)):
    rows[list(columns)].assign(category=category).to_csv(folder / name, index=False)


def test_every_document_and_pair_is_equally_likely():
    frame = frame_of(["same"] * 10 + TEXTS[:10])
    drawn = np.array([frame.lottery(seed).argsort().argsort() < 5 for seed in range(4000)], float)
    together = drawn.T @ drawn / 4000
    np.testing.assert_allclose(together.diagonal(), 1 / 4, atol=0.025)
    np.testing.assert_allclose(together[~np.eye(20, dtype=bool)], 5 * 4 / 20 / 19, atol=0.015)


def test_a_sample_grows_and_follows_its_texts(tmp_path):
    small, large = run(tmp_path)[0], run(tmp_path, n=50)[0]
    assert large["key"][:20].equals(small["key"]) and set(large["probability"]) == {0.25}
    assert run(tmp_path, TEXTS[::-1])[0]["text"].equals(small["text"])
    assert set(run(tmp_path, n=999)[0]["probability"]) == {1}
    parts = [set(dealt_to(large, coder, 3, 10)["key"]) for coder in range(3)]
    assert set.intersection(*parts) == set(large["key"][:10]) and sum(map(len, parts)) == 70
    assert set(dealt_to(small, 1, 3, 10)["key"]) <= parts[1]


@pytest.mark.parametrize("was_read", [True, False])
def test_codes_stay_with_their_texts_when_ids_move(tmp_path, was_read):
    sample, _ = run(tmp_path)
    send(tmp_path, "ann.csv", sample)
    send(tmp_path, "Bob part 2.csv", sample[:5], "=sea ", ["document_id", "key"])
    if was_read:
        (tmp_path / "old.csv").write_text(
            f"document_id,category\nd{min(set(range(30)) - set(sample['document']))},Farm"
        )
    before = run(tmp_path)[1] if was_read else None
    moved = [text for text in TEXTS[::-1] if text != sample["text"][0]]
    for _ in range(2):
        codes = run(tmp_path, moved)[1].set_index("coder")
        assert codes["text"]["ann"].tolist()[1:] == sample["text"][1:].tolist()
        assert codes["document"]["ann"].iloc[0] == -1 and set(codes["category"]["bob"]) == {"=Sea"}
    if was_read:
        assert codes["text"]["old"] == before.set_index("coder")["text"]["old"]
    assert run(tmp_path)[1].query("coder == 'ann'")["text"].tolist() == sample["text"].tolist()


def test_a_late_file_is_told_from_a_new_one_with_the_same_ids(tmp_path):
    old, new = run(tmp_path, n=80)[0], run(tmp_path, TEXTS[::-1], 80)[0]
    send(tmp_path, "ann.csv", old)
    send(tmp_path, "bob.csv", new)
    codes = run(tmp_path, TEXTS[::-1], 80)[1].groupby("coder")["text"].agg(list)
    assert codes.tolist() == [old["text"].tolist(), new["text"].tolist()]
    send(tmp_path, "eve.csv", old[old["document_id"].isin(new["document_id"])])
    with pytest.raises(StudyError, match="has named different texts"):
        run(tmp_path)


def test_renamed_and_added_categories(tmp_path):
    sample, _ = run(tmp_path)
    send(tmp_path, "ann.csv", sample)
    run(tmp_path)
    with pytest.raises(StudyError, match=r"ann\.csv, line 2: there is no category 'Farm'"):
        run(tmp_path, names=["Land", *NAMES[1:]])
    codes = run(tmp_path, names=["Land", "Air", *NAMES[1:]], renamed={"farm": "Land"})[1]
    assert set(codes["category"]) == {"Land"} and codes["not_offered"].tolist() == [["Air"]] * 20
    send(tmp_path, "ann again.csv", sample, "Air")
    codes = run(tmp_path, names=["Air", *NAMES])[1]
    assert set(codes["category"]) == {"Air"} and codes["not_offered"].tolist() == [[]] * 20


@pytest.mark.parametrize("name", ["ann.csv", "ann.xlsx"])
def test_a_late_table_was_not_offered_a_later_category(tmp_path, name):
    sample, _ = run(tmp_path)
    run(tmp_path, names=["Air", *NAMES])
    if name.endswith("csv"):
        send(tmp_path, name, sample)
    else:
        send(tmp_path, "bob.csv", sample[:1], "Air")
        write_coding_sheet(
            sample.assign(category="Farm"), dict.fromkeys(NAMES, Category()), tmp_path / name
        )
    codes = run(tmp_path, names=["Air", *NAMES])[1].query("coder == 'ann'")
    assert codes["not_offered"].tolist() == [["Air"]] * 20


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "document_id,category\nd999,Farm", "line 2: there is no document 'd999'"),
        ("a.csv", "document_id,category\nd1,Farm\nd1,none", "a gave one text two codes"),
        ("a.csv", "document_id,code\nd1,Farm", "needs the columns"),
        ("a.csv", "document_id,key,category\nd1,1.2E+5,Farm", "was changed"),
        ("a.csv", "document_id,key,category\n{0.document_id},{1.key},Farm", "sorted without"),
        ("a.json", "[1", "is damaged"),
        ("a.json", '{{"format_version": 2, "coder": "a"}}', "Update topicgrid"),
    ],
)
def test_a_bad_file_is_named_and_leaves_no_trace(tmp_path, name, content, message):
    (tmp_path / name).write_text(content.format(*run(tmp_path)[0].itertuples()))
    with pytest.raises(StudyError, match=message):
        run(tmp_path)
    assert not (tmp_path / "received").exists()


def test_only_a_random_part_of_the_sample_corrects(tmp_path):
    texts = [f"Text {n}" for n in range(3000)]
    old = run(tmp_path, texts[:2000], 300)[0]
    assert judge_response(old, np.arange(300) < 100)[1:] == (0, False, "")
    assert judge_response(old, np.arange(300) % 10 > 0)[1:] == (30, False, "")
    assert (
        "one part of the corpus" in judge_response(old, old["document"].to_numpy() < 1000).obstacle
    )
    assert "at least 10" in judge_response(old, np.arange(300) < 9).obstacle

    grown = run(tmp_path, list(np.random.default_rng(1).permutation(texts)), 300)[0]
    was_coded = grown["key"].isin(old["key"]).to_numpy()
    assert (grown["is_newcomer"] == ~was_coded).all()
    assert "The corpus has changed" in judge_response(grown, was_coded).obstacle
    assert 100 <= judge_response(grown, was_coded | (np.arange(300) < 100)).is_used.sum() < 115


def test_a_spreadsheet_comes_back_whole_and_holds_no_formula(tmp_path):
    sample, _ = run(tmp_path)
    texts = sample.assign(category=None, text="=1+1 " + sample["text"])
    write_coding_sheet(texts, as_codebook(((n, None) for n in NAMES), ""), tmp_path / "ann.xlsx")
    book = openpyxl.load_workbook(tmp_path / "ann.xlsx")
    assert {cell.data_type for sheet in book for row in sheet for cell in row if cell.value} == {
        "s"
    }
    assert book["texts"].data_validations.dataValidation[0].formula1 == "codebook!$A$2:$A$5"
    assert run(tmp_path)[1].empty
    book["texts"]["B3"], book["texts"]["B5"] = "farm", "None of these"
    book.save(tmp_path / "ann.xlsx")
    (tmp_path / "~$ann.xlsx").write_text("Excel's lock")
    codes = run(tmp_path)[1][["coder", "text", "category"]].values.tolist()
    assert codes == [
        ["ann", sample["text"][1], "Farm"],
        ["ann", sample["text"][3], "none of these"],
    ]


def test_a_form_is_filled_in_reloaded_enlarged_and_read(tmp_path):
    folder, form = tmp_path / "coding", tmp_path / "ann.html"
    texts = [f"</blockquote><script>{n}</script>" for n in range(200)]
    codebook = as_codebook(zip(NAMES, ["Crops", ["tide"], None]), "")

    def hand_out(n):
        sample, codes = run(folder, texts, n)
        rows = sample.join(codes.set_index("key")["category"], "key")
        write_coding_form(rows, codebook, "ann", "study", form)
        return sample["text"].tolist()

    def save(page):
        with page.expect_download() as download:
            page.click("#save")
        download.value.save_as(folder / download.value.suggested_filename)

    shown = hand_out(3)
    with browser_page() as page:
        page.goto(form.as_uri())
        assert page.inner_text("blockquote:visible") == shown[0]
        assert page.inner_text("fieldset").split("\n")[1:4] == [
            "Farm Crops",
            "=Sea Keywords: tide",
            "<b>Law</b>",
        ]
        page.get_by_label("<b>Law</b>").check()
        page.keyboard.press("Enter")
        assert (
            page.inner_text("blockquote:visible") == shown[1]
            and not page.locator(":checked").count()
        )
        page.get_by_label("Farm").check()
        save(page)
        assert "Still unanswered: 1" in page.inner_text("#message")
        page.reload()
        assert page.inner_text("blockquote:visible") == shown[2]
        page.get_by_label("none of these").check()
        assert page.is_visible("#end")
        page.click("#back")
        page.get_by_label("=Sea").check()
        save(page)
    codes = run(folder, texts, 3)[1]
    assert dict(zip(codes["text"], codes["category"])) == dict(
        zip(shown, [*NAMES[:0:-1], "none of these"])
    )

    shown = hand_out(5)
    with browser_page() as page:  # Another browser, which remembers nothing.
        page.goto(form.as_uri())
        assert page.inner_text("blockquote:visible") == shown[3]
        assert page.inner_text("#count") == "3 of 5 answered"


def test_files_of_format_version_1_are_read(tmp_path):
    shutil.copytree(ROOT / "tests/fixtures/stored/coding", tmp_path, dirs_exist_ok=True)
    (record,) = stored_records(tmp_path / "drawn")
    assert draw_sample(frame_of(TEXTS), 4, 1)[1] == record
    codes = run(tmp_path, TEXTS[::-1])[1]
    expected = json.loads((tmp_path / ".expected.json").read_text())
    assert codes[["coder", "text", "category"]].values.tolist() == expected
