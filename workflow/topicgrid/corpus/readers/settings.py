"""The `corpus` settings."""

from topicgrid.settings import OneOrMore, Settings, setting


class CorpusSettings(Settings):
    """Where the texts are."""

    path: str = setting(..., "A file, a folder or a glob.")
    text: str = setting("text", "The column that holds the text.")
    id: OneOrMore[str] = setting(
        list, "The columns that identify a text, joined by `_`. Default: row number or file name."
    )
    author: str | None = setting(
        None, "A column that names the speaker or writer. Effects are clustered by it."
    )
