"""The names that a person gave to topics, tied to the words that those topics had."""

import re
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from pydantic import PrivateAttr, field_validator

from topicgrid.codebooks.categories import folded, plain
from topicgrid.core.settings import Settings, setting
from topicgrid.core.storage import check_version
from topicgrid.errors import StudyError

FORMAT_VERSION = 2  # Version 1 has no unplaced entries, and is otherwise the same.
# The same model on another machine may swap a word or two at the end of the list.
_SAME_TOPIC = 0.9


class Label(Settings):
    """What a person said of one topic."""

    words: str = setting("", "The topic's leading words when it was labelled.")
    label: str | None = setting(None, "Its name.")
    theme: str | None = setting(None, "A name that it shares with related topics.")
    hide: bool = setting(False, "Leave it out of the report.")
    _comments: list[str] = PrivateAttr(default_factory=list)

    @field_validator("theme")
    @classmethod
    def _tidy(cls, name: str | None) -> str | None:
        return name and plain(name)

    @property
    def comments(self) -> list[str]:
        """Those beside it in the file."""
        return self._comments

    @property
    def says_anything(self) -> bool:
        """False for an entry of the draft that was left as it was."""
        return bool(self.label or self.theme or self.hide)


class Labels(dict[str, dict[int | str, Label]]):
    """By model (`V/M/kK`), then by a topic's number or a mark such as `unplaced 1`."""

    def __init__(self) -> None:
        self.comments: list[str] = []  # those that belong to no entry


class Match(NamedTuple):
    """An entry, the closest topic now, their share of words, and whether it is applied."""

    model: str
    topic: int | str
    label: Label
    closest: int | None
    overlap: float
    holds: bool

    @property
    def origin(self) -> str:
        """Where the entry stands."""
        place = f"topic {self.topic}" if isinstance(self.topic, int) else f"“{self.topic}”"
        return f"{place} of {self.model}"


def parse_labels(content: Mapping[Any, Any], path: str) -> Labels:
    """A label file's entries."""
    check_version({"format_version": FORMAT_VERSION, **content}, FORMAT_VERSION, path)
    labels = Labels()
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
            if not re.fullmatch(r"\d{1,9}|unplaced \d+", str(topic)):
                raise StudyError(f"{path}: {model}: {topic!r} is not a topic's number.")
            key = int(topic) if str(topic).isdecimal() else topic
            if key in labels[model]:
                raise StudyError(f"{path}: {model}: topic {key} is given twice.")
            try:
                given = {"label": entry} if isinstance(entry, str) else entry
                labels[model][key] = Label.check(given)
            except StudyError as error:
                raise StudyError(f"{path}: {model}, topic {topic}: {error}") from None
        spellings: dict[str, str] = {}
        for label in labels[model].values():  # `Routine` and `routine` are one theme.
            label.theme = label.theme and spellings.setdefault(folded(label.theme), label.theme)
    return labels


def match_labels(labels: Labels, model: str, words: Mapping[int, Sequence[str]]) -> Iterator[Match]:
    """The entries of `model`, whose topics have these leading `words`, or, if it has none of its
    own, those of all other models. One holds only if its own topic still has its words."""
    for source in [model] if model in labels else labels:
        for topic, label in labels[source].items():
            then = set(label.words.replace(",", " ").split())
            overlap = {
                t: len(then & set(now)) / max(len(then), len(now)) for t, now in words.items()
            }
            closest = max(overlap, key=overlap.__getitem__)
            own = overlap.get(topic, 0) if source == model and isinstance(topic, int) else 0
            holds = own >= max(_SAME_TOPIC, overlap[closest])
            nearest = closest if overlap[closest] else None
            yield Match(source, topic, label, nearest, overlap[closest], holds)


def place_labels(
    labels: Labels, model: str, words: Mapping[int, Sequence[str]]
) -> tuple[dict[int, Label], list[Match]]:
    """The labels that hold for `model`, by topic, and the others. None is ever moved."""
    matches = [match for match in match_labels(labels, model, words) if match.label.says_anything]
    placed = {int(match.topic): match.label for match in matches if match.holds}
    if len(placed) == len(words) and all(label.hide for label in placed.values()):
        raise StudyError(f"labels: every topic of {model} is hidden. Leave at least one.")
    return placed, [match for match in matches if not match.holds]


def incomplete_themes(unplaced: Iterable[Match], model: str) -> list[str]:
    """Those with a member that could not be placed. The rest would sum to something else."""
    own = (match.label for match in unplaced if match.model == model)
    return sorted({label.theme for label in own if label.theme and not label.hide})


def theme_topics(placed: Mapping[int, Label], incomplete: Container[str]) -> dict[str, list[int]]:
    """Each complete theme's topics, less the hidden ones."""
    themes: dict[str, list[int]] = {}
    for topic, label in sorted(placed.items()):
        if label.theme and not label.hide and label.theme not in incomplete:
            themes.setdefault(label.theme, []).append(topic)
    return dict(sorted(themes.items()))
