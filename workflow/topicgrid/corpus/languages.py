"""Each text's language, which decides its stop words."""

from collections.abc import Iterable
from functools import cache

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from py3langid.langid import MODEL_FILE, LanguageIdentifier
from scipy import sparse

from topicgrid.core.batches import text_batches
from topicgrid.corpus.stop_lists import LANGUAGES, stop_list
from topicgrid.corpus.tokenizer import tokenize

UNKNOWN = "und"
# A text's start is enough, and keeps the cost of a book at that of a page.
_SAMPLE_CHARACTERS = 1500
# Function words are 40% or more of most prose, and under 10% by chance in another language.
_TELLING_SHARE = 0.2
_SURE = 0.5  # the detector's probability
# The detector's codes for varieties, and for what is no language.
_CODES = {"ary": "ar", "arz": "ar", "wuu": "zh", "yue": "zh", "zxx": UNKNOWN}


def detect_language(texts: Iterable[str], method: str = "detector") -> np.ndarray:
    """ISO 639 codes, by py3langid's `detector` or by the `stopwords` of 15 languages.

    A text that is too short or too mixed to tell gets `und`.
    """
    parts = text_batches(texts)
    return np.concatenate([_detect(_samples(part), method) for _, part in parts])


def _detect(samples: pa.Array, method: str) -> np.ndarray:
    shares = stop_word_shares(samples)
    if method == "stopwords":
        return _by_stop_words(shares)
    # The detector is slow, and no other language has many of the English function words.
    rival = shares[[name for name in LANGUAGES if name != "en"]].max(axis=1)
    is_english = (shares["en"] >= _TELLING_SHARE) & (shares["en"] >= 2 * rival)
    is_english &= shares["en"] * shares["n_words"] > 3.5
    found = np.full(len(samples), "en", object)
    if len(others := np.flatnonzero(~is_english)):
        codes = (_detector().classify(sample)[0] for sample in samples.take(others).to_pylist())
        found[others] = [_CODES.get(code, code) for code in codes]
    return found


@cache
def _detector() -> LanguageIdentifier:
    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True, min_confidence=_SURE)


def _likeliest(text: str, rivals: set[str]) -> str:
    """One of them, if it is twice as likely as any other."""
    ranked = ((_CODES.get(code, code), p) for code, p in _detector().rank(text))
    (best, first), (_, second), *_ = [pair for pair in ranked if pair[0] in rivals] + [
        (UNKNOWN, 0)
    ] * 2
    return best if first > 2 * second else UNKNOWN


def stop_word_shares(texts: pa.Array) -> pd.DataFrame:
    """The share of each text's words in each language's list, and `n_words`."""
    words = tokenize(texts)
    lexicon = pd.Series(words.lexicon, dtype="str")
    listed = np.column_stack([lexicon.isin(stop_list(name)) for name in LANGUAGES])
    entries = np.ones(len(words.ids), np.float32), words.ids, words.offsets
    counts = sparse.csr_matrix(entries, (len(words), len(lexicon))) @ listed.astype(np.float32)
    shares = pd.DataFrame(counts / np.maximum(words.lengths, 1)[:, None], columns=LANGUAGES)
    return shares.assign(n_words=words.lengths)


def assign_languages(
    texts: pa.Array, method: str, default: str | None = None, evidence: np.ndarray | None = None
) -> tuple[np.ndarray, str]:
    """A language for every text, and the main one, which those that cannot be told take.

    That is `default`, or else the commonest among the texts of the mask `evidence`.
    """
    if method == "none":
        return np.full(len(texts), default or "en", object), default or "en"
    found = detect_language(texts, method)
    unsure = found == UNKNOWN
    if method == "detector" and unsure.any():
        found[unsure] = detect_language(texts.filter(unsure), "stopwords")
    told = pd.Series(found if evidence is None else found[evidence])
    main = default or next(iter(told[told != UNKNOWN].mode()), "en")

    # What is unclear among all languages is often clear among the few that the corpus has.
    common = told[told != UNKNOWN].value_counts(normalize=True).loc[lambda share: share >= 0.02]
    if method == "detector" and len(rivals := {main, *common.index}) > 1:
        for place in np.flatnonzero(found == UNKNOWN):
            found[place] = _likeliest(texts[place].as_py()[:_SAMPLE_CHARACTERS], rivals)

    # A short text that is wrongly taken for foreign would keep its "the" and "of".
    foreign = np.flatnonzero(found != main)
    if main in LANGUAGES and len(foreign):
        shares = stop_word_shares(_samples(texts.take(foreign)))
        own = np.full(len(foreign), _TELLING_SHARE * 1.5)
        listed = np.where(found[foreign] == "nn", "no", found[foreign])  # One list has both.
        for name in set(listed) & set(LANGUAGES):
            own = np.where(listed == name, shares[name], own)
        found[foreign[shares[main] > own]] = main
    found[found == UNKNOWN] = main
    return found, main


def _samples(texts: pa.Array) -> pa.Array:
    return pc.utf8_slice_codeunits(texts, 0, _SAMPLE_CHARACTERS)


def _by_stop_words(shares: pd.DataFrame) -> np.ndarray:
    values = shares[list(LANGUAGES)].to_numpy()
    second, best = np.sort(values, axis=1)[:, -2:].T
    is_clear = (best >= _TELLING_SHARE) & (best > second) & (best * shares["n_words"] > 1.5)
    return np.where(is_clear, np.array(LANGUAGES, object)[values.argmax(axis=1)], UNKNOWN)
