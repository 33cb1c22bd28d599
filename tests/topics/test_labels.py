import pytest
import yaml

from topicgrid.errors import StudyError
from topicgrid.topics.labels import Label, format_labels, parse_labels, place_labels, proposals

WORDS = {topic: [f"{letter}{i}" for i in range(20)] for topic, letter in enumerate("abc", 1)}
TYPED = {1: Label(label='=War: "é" #1'), 3: Label(hide=True)}
LABELS = parse_labels(yaml.safe_load(format_labels("v/m/k3", WORDS, TYPED, "labels.yaml")), "f")


def test_labels_hold_on_their_own_model():
    placed, unplaced = place_labels(LABELS, "v/m/k3", WORDS)
    assert (placed[1].label, placed[3].hide, list(placed), unplaced) == (
        TYPED[1].label,
        True,
        [1, 3],
        [],
    )


def test_after_a_refit_a_label_is_proposed_and_never_moved():
    placed, unplaced = place_labels(LABELS, "v/m/k3", {1: WORDS[2], 2: WORDS[1], 3: WORDS[3]})
    assert list(placed) == [3]
    assert [(entry.topic, entry.closest) for entry in unplaced] == [(1, 2)]
    assert proposals(unplaced)[2].label == TYPED[1].label


def test_another_models_labels_and_untied_ones_are_not_applied():
    placed, unplaced = place_labels(LABELS, "other/m/k3", WORDS)
    assert (placed, [entry.closest for entry in unplaced]) == ({}, [1, 3])
    placed, unplaced = place_labels(parse_labels({"v/m/k3": {1: "War"}}, "f"), "v/m/k3", WORDS)
    assert (placed, unplaced[0].closest) == ({}, None)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ({1: "War"}, "1 is not a model"),
        ({"v/m/k3": {1: {"lable": "x"}}}, "topic 1: unknown key 'lable'. Did you mean 'label'"),
        ({"format_version": 2}, "format version 2"),
    ],
)
def test_mistakes(content, message):
    with pytest.raises(StudyError, match=message):
        parse_labels(content, "f")
