"""The label file that a run offers. It replaces the user's, so it holds all that theirs does."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import count

from topicgrid.topics.labels import FORMAT_VERSION, Label, Labels, Match, match_labels

# With fewer of its words, the closest topic is more likely another subject.
_WORTH_PROPOSING = 0.5
_UNPRINTABLE = re.compile(r"[\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]")
_REMARK = "# topicgrid: "
_PROPOSED = f"{_REMARK}proposed"
_FIRST_LINE = "# Copy this file to "
_OPENING = """\
#   label  the topic's name
#   theme  topics with the same theme are also reported together
#   hide   true for a junk topic
# Leave `words` as they are. They tie each entry to its topic, in case the model is refitted.
# It holds every entry of your label file as it was at the last run, those of other models too.
""".splitlines()


def is_our_comment(comment: str) -> bool:
    """Whether the next draft would write it anew. A proposal's stays until a person deletes it."""
    is_ours = comment in _OPENING or comment.startswith((_REMARK, _FIRST_LINE))
    return is_ours and not comment.startswith(_PROPOSED)


def is_proposal(label: Label) -> bool:
    """Whether a draft put it on its topic, and nobody has confirmed that."""
    return any(comment.startswith(_PROPOSED) for comment in label.comments)


def proposed_topics(labels: Labels, model: str, words: Mapping[int, Sequence[str]]) -> set[int]:
    """Those whose entry in the next draft is a proposal, new or still unconfirmed."""
    entries, remarks = _revise(labels, model, words)
    return {topic for topic in words if topic in remarks or is_proposal(entries[topic])}


def has_private_comments(labels: Labels) -> bool:
    """Whether a person wrote any, which do not belong in a report."""
    entries = (label for topics in labels.values() for label in topics.values())
    comments = [*labels.comments, *(comment for label in entries for comment in label.comments)]
    return not all(comment.startswith(_REMARK) for comment in comments)


def draft_labels(
    labels: Labels,
    model: str,
    words: Mapping[int, Sequence[str]],
    path: str,
    categories: Mapping[int, str] | None = None,
) -> str:
    """`labels` with an entry for each topic of `model`, which has these leading `words`.

    A label that no longer holds is proposed for its closest topic, or else marked as unplaced.
    """
    own, remarks = _revise(labels, model, words)
    lines = [f"{_FIRST_LINE}{path}, and fill in what you need:", *_OPENING, *labels.comments]
    lines.append(f"format_version: {FORMAT_VERSION}")
    for name, entries in ({model: own} | labels | {model: own}).items():
        lines.append(f"{_quoted(name)}:" + " {}" * (not entries))
        for topic, label in entries.items():
            entry = list(_entry(topic, label, remarks.get(topic) if name == model else None))
            if name == model and isinstance(topic, int) and topic in (categories or {}):
                entry.insert(1, f"    {_REMARK}the category {_quoted((categories or {})[topic])}")
            lines += entry
    return "\n".join(lines) + "\n"


def _revise(
    labels: Labels, model: str, words: Mapping[int, Sequence[str]]
) -> tuple[dict[int | str, Label], dict[int | str, str]]:
    """The model's entries, and a remark on each that has moved."""
    matches = [
        match
        for match in match_labels(labels, model, words)
        if match.label.says_anything
        or (match.model == model and not all(c.startswith(_REMARK) for c in match.label.comments))
    ]
    taken: dict[int | str, Label] = {m.topic: m.label for m in matches if m.holds}
    remarks: dict[int | str, str] = {}
    left = []
    for match in sorted((m for m in matches if not m.holds), key=lambda m: -m.overlap):
        if match.closest and match.closest not in taken and match.overlap >= _WORTH_PROPOSING:
            taken[match.closest] = match.label
            remarks[match.closest] = (
                f"proposed from {match.origin}, with {match.overlap:.0%} of its words. "
                "Read the topic, then delete this line."
            )
        else:
            left.append(match)
    entries: dict[int | str, Label] = {
        topic: taken.get(topic, Label()).model_copy(update={"words": ", ".join(leading)})
        for topic, leading in words.items()
    }
    # Another model keeps its own entries, but a theme that came over in part must show its gaps.
    themes = {label.theme for label in taken.values() if label.theme}
    for match in left:
        is_gap = match.label.theme in themes and not _is_repeat(match, taken)
        if match.model == model or is_gap:
            key = next(key for n in count(1) if (key := f"unplaced {n}") not in entries)
            entries[key], remarks[key] = match.label, _why_unplaced(match, match.closest in taken)
    return entries, remarks


def _is_repeat(match: Match, taken: Mapping[int | str, Label]) -> bool:
    """Whether its topic already has the same theme, from the same subject in another model."""
    there = taken.get(match.closest or 0, Label())
    return match.overlap >= _WORTH_PROPOSING and there.theme == match.label.theme


def _why_unplaced(match: Match, is_taken: bool) -> str:
    cause = "No topic has any of its words."
    if match.closest:
        cause = f"The closest is topic {match.closest}, with {match.overlap:.0%} of its words"
        cause += ", and that has another entry." if is_taken else "."
    return f"not applied. {cause} Give its label and theme to a topic, or not, then delete it."


def _entry(topic: int | str, label: Label, remark: str | None) -> Iterator[str]:
    yield f"  {topic}:"
    if remark:
        yield f"    {_REMARK}{remark}"
    yield from (
        f"    {comment}"
        for comment in label.comments
        if not (remark and comment.startswith(_REMARK))
    )
    yield f"    words: {_quoted(label.words)}"
    yield f"    label: {_quoted(label.label or '')}"
    yield f"    theme: {_quoted(label.theme or '')}"
    yield f"    hide: {str(label.hide).lower()}"


def _quoted(text: str) -> str:
    """JSON's strings are YAML's, but for characters that YAML takes for line ends or refuses."""
    return _UNPRINTABLE.sub(lambda c: f"\\u{ord(c[0]):04x}", json.dumps(text, ensure_ascii=False))
