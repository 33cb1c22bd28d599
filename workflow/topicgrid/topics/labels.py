"""The names that a person gave to topics, tied to the words that those topics had."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from topicgrid.errors import StudyError
from topicgrid.settings import Settings, setting
from topicgrid.storage import check_version

FORMAT_VERSION = 1
# The same model on another machine may swap a word or two at the end of the list.
_SAME_TOPIC = 0.9
_OPENING = """\
# Copy this file to {path}, and fill in what you need:
#   label  the topic's name
#   theme  topics with the same theme are also reported together
#   hide   true for a junk topic
# Leave `words` as they are. They tie each entry to its topic, in case the model is refitted.
format_version: {version}
"""


class Label(Settings):
    """What a person said of one topic."""

    words: str = setting("", "The topic's leading words when it was labelled.")
    label: str | None = setting(None, "Its name.")
    theme: str | None = setting(None, "A name that it shares with related topics.")
    hide: bool = setting(False, "Leave it out of the report.")

    @property
    def says_anything(self) -> bool:
        """False for an entry of the draft that was left as it was."""
        return bool(self.label or self.theme or self.hide)


class Unplaced(NamedTuple):
    """An entry that no longer fits its topic, the closest topic now, and their share of words."""

    model: str
    topic: int
    label: Label
    closest: int | None
    overlap: float


Labels = dict[str, dict[int, Label]]


def parse_labels(content: Mapping[Any, Any], path: str) -> Labels:
    """A label file's entries, by model (`V/M/kK`) and topic."""
    check_version({"format_version": FORMAT_VERSION, **content}, FORMAT_VERSION, path)
    labels: Labels = {}
    for model, topics in content.items():
        if model == "format_version":
            continue
        if not isinstance(topics, Mapping) or str(model).count("/") != 2:
            raise StudyError(
                f"{path}: {model!r} is not a model such as words/stm/k20 with topics under it. "
                "Start from labels_draft.yaml in the results' topics folder."
            )
        labels[model] = {}
        for topic, entry in topics.items():
            if not str(topic).isdecimal():
                raise StudyError(f"{path}: {model}: {topic!r} is not a topic's number.")
            try:
                given = {"label": entry} if isinstance(entry, str) else entry
                labels[model][int(topic)] = Label.check(given)
            except StudyError as error:
                raise StudyError(f"{path}: {model}, topic {topic}: {error}") from None
    return labels


def place_labels(
    labels: Labels, model: str, words: Mapping[int, Sequence[str]]
) -> tuple[dict[int, Label], list[Unplaced]]:
    """The labels that hold for `model`, whose topics have these leading `words`, and the others.

    A label holds only if its own topic still has its words; it is never moved. A model without
    entries of its own gets proposals from those of other models.
    """
    placed, unplaced = {}, []
    for source in [model] if model in labels else labels:
        for topic, label in labels[source].items():
            if not label.says_anything:
                continue
            then = set(label.words.replace(",", " ").split())
            overlap = {
                t: len(then & set(now)) / max(len(then), len(now)) for t, now in words.items()
            }
            closest = max(overlap, key=overlap.__getitem__)
            if source == model and overlap.get(topic, 0) >= max(_SAME_TOPIC, overlap[closest]):
                placed[topic] = label
            else:
                nearest = closest if overlap[closest] else None
                unplaced.append(Unplaced(source, topic, label, nearest, overlap[closest]))
    if len(placed) == len(words) and all(label.hide for label in placed.values()):
        raise StudyError(f"labels: every topic of {model} is hidden. Leave at least one.")
    return placed, unplaced


def proposals(unplaced: Sequence[Unplaced]) -> dict[int, Label]:
    """Each label on its closest topic, for a person to check. The closer of two wins."""
    ordered = sorted(unplaced, key=lambda entry: entry.overlap)
    return {entry.closest: entry.label for entry in ordered if entry.closest}


def format_labels(
    model: str, words: Mapping[int, Sequence[str]], labels: Mapping[int, Label], path: str
) -> str:
    """A label file for `model`, with `labels` filled in, that asks to be copied to `path`."""

    def quoted(value: object) -> str:
        return json.dumps(value, ensure_ascii=False)

    lines = [f"{quoted(model)}:"]
    for topic, leading in words.items():
        label = labels.get(topic, Label())
        lines += [
            f"  {topic}:",
            f"    words: {quoted(', '.join(leading))}",
            f"    label: {quoted(label.label or '')}",
            f"    theme: {quoted(label.theme or '')}",
            f"    hide: {quoted(label.hide)}",
        ]
    return _OPENING.format(path=path, version=FORMAT_VERSION) + "\n".join(lines) + "\n"
