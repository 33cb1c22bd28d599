"""The settings that turn files into documents."""

import re
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, model_validator

from topicgrid.core.settings import Count, CountOrZero, OneOrMore, Pattern, Settings, Share, setting


class DuplicateSettings(Settings):
    """Copies shape neither vocabulary nor topics, but keep their rows and count in effects."""

    method: Literal["none", "exact", "near"] = setting(
        "near", "`exact` ignores case, links, digits and punctuation. `near` adds similar texts."
    )
    threshold: float = setting(
        0.8, "The Jaccard similarity of five-word sequences that makes a near copy.", ge=0.3, le=1
    )
    min_words: CountOrZero = setting(
        6, "A shorter text is never a copy, since many people give the same short answer."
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


class CleaningSettings(Settings):
    """What is taken out of the texts. Curly apostrophes and ligatures are always straightened."""

    links: bool = setting(True, "Remove web links.")
    emails: bool = setting(True, "Remove e-mail addresses.")
    entities: bool = setting(
        True, "Read HTML in a text as a browser shows it, and decode `&amp;` and the like."
    )
    handles: Literal["keep", "remove"] = setting("keep", "Keep the name of an `@handle`, or not.")
    hashtags: Literal["keep", "remove"] = setting("keep", "Keep the word of a `#hashtag`, or not.")
    hyphens: bool = setting(True, "Join `employ- ment` if `employment` occurs elsewhere.")
    patterns: OneOrMore[Pattern] = setting(
        list, "Python regular expressions to delete. `^` and `$` match at each line."
    )


def _language_code(code: str) -> str:
    if not re.fullmatch("[a-z]{2,3}", code.lower()):
        raise ValueError(f"{code!r} is not a language code such as `en` or `fr`.")
    return code.lower()


LanguageCode = Annotated[str, AfterValidator(_language_code)]


class LanguageSettings(Settings):
    """A text's language decides its stop words and stems."""

    method: Literal["detector", "stopwords", "none"] = setting(
        "detector", "py3langid, the stop words of 15 languages, or `default` for every text."
    )
    default: LanguageCode | None = setting(
        None, "For texts that cannot be told. Default: the commonest language, or `en`."
    )
    column: str | None = setting(None, "A column of two-letter codes that overrides detection.")
    keep: OneOrMore[LanguageCode] = setting(list, "Drop texts in any other language.")


class SplitSettings(Settings):
    """Nothing is learnt from the test side. Its θ is inferred."""

    test_share: Share = setting(0.0, "The share of texts, or pools, on the test side.")
    stratify: str | None = setting(
        None, "A column whose values, or deciles, are equally represented on both sides."
    )
    seed: CountOrZero = setting(1, "Seeds the split.")
