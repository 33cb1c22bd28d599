"""The settings that turn files into documents."""

from typing import Literal, Self

from pydantic import model_validator

from topicgrid.settings import Count, CountOrZero, OneOrMore, Settings, setting


class DuplicateSettings(Settings):
    """Copies shape neither vocabulary nor topics, but keep their rows and count in effects."""

    method: Literal["none", "exact", "near"] = setting(
        "near", "`exact` ignores case, links, digits and punctuation. `near` adds similar texts."
    )
    threshold: float = setting(
        0.8, "The Jaccard similarity of five-word sequences that makes a near copy.", ge=0.3, le=1
    )
    drop: bool = setting(False, "Leave copies out of the study altogether.")


class DocumentSettings(Settings):
    """What a document is. A study has one kind."""

    unit: Literal["text", "paragraph", "chunk", "words", "parts", "pool"] = setting(
        "chunk",
        "`chunk` groups whole paragraphs, `words` cuts at a fixed count, `parts` cuts into equal "
        "pieces and `pool` joins short texts.",
    )
    chunk_words: Count = setting(400, "The size of a chunk, for `chunk` and `words`.")
    max_paragraph_words: Count | None = setting(
        None, "`chunk` cuts a longer paragraph by words. Default: twice `chunk_words`."
    )
    n_chunks: Count | None = setting(None, "The number of pieces, for `parts`.")
    max_chunks: Count | None = setting(None, "Keep at most this many, evenly spaced, of each text.")
    min_words: CountOrZero = setting(0, "Drop shorter documents. Stop words and numbers count.")
    pool_by: OneOrMore[str] = setting(list, "The columns whose values a pool's texts share.")
    pool_order: str | None = setting(
        None, "The column that orders a pool's texts and gives its `start` and `end`."
    )

    @model_validator(mode="after")
    def _keys_fit_unit(self) -> Self:
        for unit, key in (("parts", "n_chunks"), ("pool", "pool_by")):
            if self.unit == unit and not getattr(self, key):
                raise ValueError(f"`unit: {unit}` needs `{key}`.")
            if self.unit != unit and getattr(self, key):
                raise ValueError(f"`{key}` needs `unit: {unit}`.")
        return self
