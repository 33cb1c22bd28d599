"""The user's label file."""

from pathlib import Path

from topicgrid.core.yaml_files import read_comments, read_yaml
from topicgrid.topics.label_drafts import is_our_comment
from topicgrid.topics.labels import Labels, parse_labels


def read_labels(path: str, with_comments: bool = True) -> Labels:
    """Its entries and comments. There are none until it has been written."""
    if not Path(path).exists():
        return Labels()
    labels = parse_labels(read_yaml(path, as_text=True), path)
    entries = {(m, str(t)): label for m, topics in labels.items() for t, label in topics.items()}
    for keys, comment in read_comments(path) if with_comments else ():
        if not is_our_comment(comment):
            entries.get(keys[:2], labels).comments.append(comment)  # type: ignore[arg-type]
    return labels
