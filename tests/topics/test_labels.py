import numpy as np
import pytest
import yaml

from topicgrid.errors import StudyError
from topicgrid.study.label_files import read_labels
from topicgrid.topics.label_drafts import draft_labels, is_proposal
from topicgrid.topics.labels import parse_labels, place_labels

WORDS = {topic: [f"{letter}{i}" for i in range(20)] for topic, letter in enumerate("abc", 1)}
WAR = '=War: "é" #1'


def entry(topic, **typed):
    return {"words": ", ".join(WORDS[topic]), **typed}


LABELS = parse_labels({"v/m/k3": {1: entry(1, label=WAR), 3: entry(3, hide=True)}}, "f")


def copied(path, model, words):
    """Copy the offered file over the user's, as it instructs."""
    path.write_text(draft_labels(read_labels(path), model, words, path.name), "utf-8")
    return read_labels(path)


def test_labels_hold_on_their_own_model():
    placed, unplaced = place_labels(LABELS, "v/m/k3", WORDS)
    assert (placed[1].label, placed[3].hide, list(placed), unplaced) == (WAR, True, [1, 3], [])


def test_after_a_refit_a_label_is_proposed_and_never_moved():
    words = {1: WORDS[2], 2: WORDS[1], 3: WORDS[3]}
    placed, unplaced = place_labels(LABELS, "v/m/k3", words)
    assert list(placed) == [3]
    assert [(match.topic, match.closest) for match in unplaced] == [(1, 2)]
    draft = draft_labels(LABELS, "v/m/k3", words, "f")
    assert yaml.safe_load(draft)["v/m/k3"][2]["label"] == WAR
    assert "proposed from topic 1 of v/m/k3, with 100%" in draft


def test_another_models_labels_and_untied_ones_are_not_applied():
    placed, unplaced = place_labels(LABELS, "other/m/k3", WORDS)
    assert (placed, [match.closest for match in unplaced]) == ({}, [1, 3])
    placed, unplaced = place_labels(parse_labels({"v/m/k3": {1: "War"}}, "f"), "v/m/k3", WORDS)
    assert (placed, unplaced[0].closest) == ({}, None)


def test_two_labels_with_one_closest_topic_and_other_models_are_all_kept(tmp_path):
    ours = {1: entry(1, label="Wheat", theme="Farm"), 2: entry(2, label="Cattle", theme="Farm")}
    theirs = {1: entry(1, label="Grain"), 2: "Untied"}
    path = tmp_path / "labels.yaml"
    path.write_text(yaml.safe_dump({"v/m/k3": ours, "v/m/k9": theirs}))
    before = read_labels(path)
    merged = {1: WORDS[3], 2: WORDS[1][:11] + WORDS[2][:9], 3: ["z"] * 20}
    after = copied(path, "v/m/k3", merged)
    assert [(label.words, label.label) for label in after["v/m/k9"].values()] == [
        (theirs[1]["words"], "Grain"),
        ("", "Untied"),
    ]
    placed, unplaced = place_labels(after, "v/m/k3", merged)
    assert {topic: label.label for topic, label in placed.items()} == {2: "Wheat"}
    assert [(m.topic, m.label) for m in unplaced] == [("unplaced 1", before["v/m/k3"][2])]
    assert "topic 2, with 45% of its words, and that has another entry" in path.read_text("utf-8")


def test_a_theme_that_comes_from_another_model_in_part_shows_its_gap(tmp_path):
    theirs = {1: entry(1, theme="Farm"), 2: entry(2, theme="Farm"), 3: entry(3, label="Law")}
    (path := tmp_path / "labels.yaml").write_text(yaml.safe_dump({"v/m/k3": theirs}))
    words = {1: WORDS[1], 2: ["z"] * 20}
    placed, unplaced = place_labels(copied(path, "v/m/k2", words), "v/m/k2", words)
    assert (list(placed), [match.label.theme for match in unplaced]) == ([1], ["Farm"])


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8-sig", "\r\n"), ("utf-16", "\n")])
def test_comments_move_with_their_entries(tmp_path, encoding, newline):
    text = f"""# Agreed in May
v/m/k3:
  # about the first
  1:
    words: {", ".join(WORDS[1])}
    label: "War # not a comment"  # ask Zoë
  2: {{words: "{", ".join(WORDS[2])}"}}  # unsure
# the end
"""
    (path := tmp_path / "labels.yaml").write_text(text, encoding, newline=newline)
    words = {1: WORDS[3], 2: WORDS[1], 3: WORDS[2]}
    for _ in range(2):
        after = copied(path, "v/m/k3", words)
        assert after.comments == ["# Agreed in May", "# the end"]
        assert [is_proposal(label) for label in after["v/m/k3"].values()] == [False, True, True]
        assert [label.comments[1:] for label in after["v/m/k3"].values()] == [
            [],
            ["# about the first", "# ask Zoë"],
            ["# unsure"],
        ]


def test_names_that_look_like_numbers_stay_as_typed(tmp_path):
    typed = ["1.1", "1.10", "0100", "12:30", "1e3", "true", "2021-03-04"]
    lines = [f"  {n}: {{label: '', theme: {name} , hide: no}}" for n, name in enumerate(typed, 1)]
    (path := tmp_path / "labels.yaml").write_text("\n".join(["v/m/k7:", *lines]))
    assert [label.theme for label in read_labels(path)["v/m/k7"].values()] == typed


@pytest.mark.parametrize("seed", range(10))
def test_no_series_of_refits_and_copies_loses_a_name(tmp_path, seed):
    rng, path, typed = np.random.default_rng(seed), tmp_path / "labels.yaml", {}
    for step in range(6):
        model, k = f"v/m/k{rng.integers(2)}", int(rng.integers(2, 6))
        words = {t + 1: [f"w{i}" for i in rng.permutation(36)[:20]] for t in range(k)}
        copied(path, model, words)
        content = yaml.safe_load(path.read_bytes())
        for topic, given in content[model].items():
            if not given["label"] and rng.random() < 0.7:
                given["label"] = f"{step}-{topic} \x85\u2028'\""
                typed[given["label"]] = model
        path.write_text(yaml.safe_dump(content, sort_keys=False))
        labels = read_labels(path)
        for name, owner in typed.items():
            assert [label.label for label in labels[owner].values()].count(name) == 1


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ({1: "War"}, "1 is not a model"),
        ({"v/m/k3": {1: {"lable": "x"}}}, "topic 1: unknown key 'lable'. Did you mean 'label'"),
        ({"v/m/k3": {1: "War", "01": "Peace"}}, "topic 1 is given twice"),
        ({"format_version": 3}, "format version 3"),
    ],
)
def test_mistakes(content, message):
    with pytest.raises(StudyError, match=message):
        parse_labels(content, "f")
