"""The user's columns beside ours."""

from collections.abc import Iterable

from topicgrid.errors import StudyError, suggest

# Names in our tables of texts, documents and counts. A user's column with one gets a suffix.
RESERVED = frozenset(
    "text_id document_id text language n_words duplicate_of split chunk n_chunks n_texts "
    "n_copies page start end count token ngram topic effect estimate std_error low high".split()
)
SUFFIX = "_user"


def stored_name(name: str) -> str:
    """The name under which a user's column is kept."""
    is_topic = name.startswith("topic_") and name.removeprefix("topic_").isdigit()
    return name + SUFFIX if name in RESERVED or is_topic else name


def find_column(name: str, columns: Iterable[str], key: str) -> str:
    """The column that the setting `key` means by `name`, whatever its case and outer spaces."""
    columns = list(columns)
    for wanted in (name + SUFFIX, name) if stored_name(name) != name else (name,):
        if wanted in columns:
            return wanted
        alike = [c for c in columns if c.strip().casefold() == wanted.strip().casefold()]
        if len(alike) == 1:
            return alike[0]
    raise StudyError(f"{key}: there is no column {name!r}. {suggest(name, columns)}")


def user_columns(columns: Iterable[str]) -> list[str]:
    """The columns that came from the user's files."""
    return [name for name in columns if name not in RESERVED]
