"""Cleaning that leaves a text readable: reports quote its result."""

import html
import html.entities
import re
import unicodedata
from collections.abc import Callable, Collection, Iterable
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from topicgrid.core.arrays import as_strings
from topicgrid.core.batches import text_batches
from topicgrid.core.patterns import delete_matches
from topicgrid.corpus.settings import CleaningSettings
from topicgrid.corpus.spelling import LIGATURES, normalize_word
from topicgrid.corpus.tokenizer import LINK, tokenize

_ENTITY = re.compile(r"&(?:amp;)*(#?\w+;)|&amp;")
# The end of a tag that formats text. A lone <div> is more often what a text is about.
_HTML = r"(?i)</(?:\w+:\w+|a|b|i|u|p|em|strong|span|div|font|li|td|h[1-6]|su[bp]|blockquote|body)>"
_EMAIL = r"(?:mailto:)?[\pL\pN_.%+-]+@[\pL\pN-]+(?:\.[\pL\pN-]+)+"
_TAG_NAME = r"[\pL\pM\pN_]"
_CUT_WORD = re.compile(r"\b([^\W\d_]+)[-‐](\s+)(?=([^\W\d_]+))")
# After these a hyphen is suspended, as in "fact- or fiction", although "factor" is a word.
_CONJUNCTIONS = frozenset("and or und oder et ou of en y o e och og eller".split())
_CHARACTERS = {**LIGATURES, **dict.fromkeys("’ʼ", "'"), **dict.fromkeys("\u00ad\ufeff\x00", "")}


def clean_texts(texts: Iterable[str], **settings: Any) -> list[str]:
    """Keywords are the `cleaning` keys."""
    checked = CleaningSettings.check(settings)
    cleaned = remove_noise(as_strings(texts), checked)
    return (rejoin_words(cleaned)[0] if checked.hyphens else cleaned).to_pylist()


def remove_noise(texts: pa.Array, settings: CleaningSettings) -> pa.Array:
    """All the cleaning that needs only the text itself."""
    return pa.concat_arrays([_remove_noise(part, settings) for _, part in text_batches(texts)])


def _remove_noise(texts: pa.Array, settings: CleaningSettings) -> pa.Array:
    texts = _change(texts, r"\r", _replacing(r"\r\n?", "\n"))
    if settings.entities:
        texts = _change(texts, _HTML, _each(_visible))
        texts = _change(texts, r"&#?\w+;", _each(lambda text: _ENTITY.sub(_decode, text)))
        texts = _change(texts, "(?i)<(br|p)", _replacing(r"(?i)<br ?/?>|</?p>", "\n"))
    texts = _change(texts, r"[\p{Mn}\x{1100}-\x{11ff}]", _each(_composed))
    for pattern in settings.patterns:
        texts = as_strings(delete_matches(pattern, texts.to_pylist(), "cleaning.patterns"))
    texts = _change(texts, f"[{''.join(_CHARACTERS)}]".replace("\x00", r"\x00"), _fold)
    if settings.links:
        texts = _change(texts, r"/|(?i:www)\.", _replacing(f" *(?:{LINK})", ""))
    texts = _change(texts, "^RT @", _replacing(r"^RT @\w+:? *", ""))  # Twitter's mark of a retweet.
    # A handle such as @name@host.social goes before e-mail addresses, which it resembles.
    handle = rf"@({_TAG_NAME}+(?:\.{_TAG_NAME}+)*)(?:@[\w.-]+\w)?"
    hashtag = rf"#({_TAG_NAME}*\pL{_TAG_NAME}*)"
    for sign, tag, action in (("@", handle, settings.handles), ("#", hashtag, settings.hashtags)):
        # Twice, since a tag that follows another without a space has no boundary until then.
        for _ in range(2):
            kept = r"\1\2" if action == "keep" else r"\1"
            texts = _change(texts, sign, _replacing(rf"(^|[^\pL\pN_.&/]|\. ){tag}", kept))
    if settings.emails:
        texts = _change(texts, "@", _replacing(f" *{_EMAIL}", ""))
    return _change(texts, r"^[ \t]|[ \t]$", lambda some: pc.utf8_trim(some, " \t"))


def rejoin_words(
    texts: pa.Array, evidence: np.ndarray | None = None, known: Collection[str] = ()
) -> tuple[pa.Array, list[str]]:
    """Join "employ- ment" if "employment" is `known`, or occurs in the texts of the mask
    `evidence` (by default, all). Also gives the words that were joined."""
    lexicon: set[str] = set()
    joined = set()

    def join(match: re.Match[str]) -> str:
        if not lexicon:
            lexicon.update(known)
            for rows, part in text_batches(texts):
                lexicon.update(
                    tokenize(part if evidence is None else part.filter(evidence[rows])).lexicon
                )
        word = normalize_word(match[1] + match[3])
        if word not in lexicon or match[3] in _CONJUNCTIONS:
            return match[0]
        joined.add(word)
        return "\f" * match[2].count("\f") + match[1]  # Form feeds count the pages.

    change = _each(lambda text: _CUT_WORD.sub(join, text))
    parts = [_change(part, r"[^\s-][-‐]\s", change) for _, part in text_batches(texts)]
    return pa.concat_arrays(parts) if joined else texts, sorted(joined)


Change = Callable[[pa.Array], pa.Array]


def _change(texts: pa.Array, sign: str, change: Change) -> pa.Array:
    """Change only the texts that show a `sign`, a pattern that is quick to look for."""
    affected = pc.match_substring_regex(texts, sign)
    if not affected.true_count:
        return texts
    return pc.replace_with_mask(texts, affected, change(texts.filter(affected)))


def _replacing(pattern: str, replacement: str) -> Change:
    return lambda texts: pc.replace_substring_regex(texts, pattern, replacement)


def _each(change: Callable[[str], str]) -> Change:
    return lambda texts: as_strings([change(text) for text in texts.to_pylist()])


def _decode(entity: re.Match[str]) -> str:
    name = entity[1] or "amp;"
    return (
        html.unescape(f"&{name}") if name[0] == "#" or name in html.entities.html5 else f"&{name}"
    )


def _visible(markup: str) -> str:
    from topicgrid.corpus.readers.markup import html_text

    # Scholarly abstracts come in JATS, whose tags have a prefix.
    marked = re.sub(r"(?i)<(/?)\w+:(?:p|title|sec)\b", r"<\1p", markup)
    pages = (re.sub(r"\n\s*\n", "<p>", page) for page in marked.split("\f"))
    return "\f".join(map(html_text, pages))


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def _fold(texts: pa.Array) -> pa.Array:
    texts = _change(texts, "\u00ad", _replacing("\u00ad[ \n]*", ""))
    for character, plain in _CHARACTERS.items():
        if pc.match_substring_regex(texts, f"\\x{{{ord(character):x}}}").true_count:
            texts = pc.replace_substring(texts, character, plain)
    return texts
