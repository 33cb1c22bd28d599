"""Drawing the items of word, word-set and topic intrusion tests.

The first is from Chang et al. (2009). The others are R4WSI and T8WSI in Ying, Montgomery and
Stewart (2022).
"""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np

from topicgrid.selection.word_scores import top_indices

Item = dict[str, Any]

# NMF gives shares of exactly zero, which have no logarithm.
THETA_FLOOR = 1e-4
_WORD_SETS_A_TOPIC = 3


def draw_items(
    beta: np.ndarray,
    theta: np.ndarray,
    tokens: Sequence[str],
    document_ids: Sequence[str],
    n: int = 20,
    seed: int = 1,
) -> list[Item]:
    """At most n items of each test, from β (K, V) and the θ (D, K) of documents that are no copies.

    An item has its `test`, the `topic` that it tests, `options` in random order and the position
    of the `intruder` among them. An option has `words` and their `topic`. In topic intrusion the
    item also has a `document_id`, and each option a `theta`. An item that would have no right
    answer is not made.
    """
    rng = np.random.default_rng(seed)
    top = _top_words(beta)
    tests = {
        "word": _word_items(beta, top, rng),
        "word_set": _word_set_items(beta, top, rng),
        "topic": _topic_items(theta, document_ids, top, rng),
    }
    items = []
    for test, drawn in tests.items():
        for item in islice(drawn, n):
            # Until here the first option is of the tested topic, and the last is the intruder.
            options = [
                option | {"topic": int(topic) + 1, "words": [str(tokens[i]) for i in words]}
                for topic, words, option in item.pop("options")
            ]
            order = rng.permutation(len(options))
            item |= {"options": [options[i] for i in order], "intruder": int(order.argmax())}
            items.append({"test": test, "topic": options[0]["topic"], **item})
    return items


def are_items_of(
    items: Sequence[Item],
    beta: np.ndarray,
    theta: np.ndarray,
    tokens: Sequence[str],
    document_ids: Sequence[str],
) -> bool:
    """Whether this fit has the words and shares that the items show, whatever their seed."""
    top = [[tokens[i] for i in words] for words in _top_words(beta)]
    rows = {name: row for row, name in enumerate(document_ids)}

    def is_true(item: Item, option: Item) -> bool:
        topic, words = option["topic"] - 1, option["words"]
        if item["test"] == "topic":
            row = rows.get(item["document_id"])
            share = np.nan if row is None else max(theta[row, topic], THETA_FLOOR)
            return words == top[topic][:8] and abs(share - option["theta"]) < 0.001
        among = 20 if item["test"] == "word_set" else 5 if option["topic"] == item["topic"] else 10
        return set(words) <= set(top[topic][:among])

    return all(is_true(item, option) for item in items for option in item["options"])


def _top_words(beta: np.ndarray) -> list[np.ndarray]:
    return [words[row[words] > 0] for row, words in zip(beta, top_indices(beta, 20))]


def _word_items(
    beta: np.ndarray, top: list[np.ndarray], rng: np.random.Generator
) -> Iterator[Item]:
    """One for each topic: a second with the same five words would show which word is not one."""
    owners = np.repeat(np.arange(len(top)), [len(words[:10]) for words in top])
    leading = np.concatenate([words[:10] for words in top])
    for topic in rng.permutation(len(top)):
        own = top[topic][:5]
        rare_below = np.minimum(beta[topic, own[-1]], beta[owners, leading]) / 10
        candidates = np.flatnonzero(beta[topic, leading] < rare_below)
        if len(own) == 5 and len(candidates):
            pick = rng.choice(candidates)
            options = [*((topic, word) for word in own), (owners[pick], leading[pick])]
            yield {"options": [(owner, [word], {}) for owner, word in options]}


def _word_set_items(
    beta: np.ndarray, top: list[np.ndarray], rng: np.random.Generator
) -> Iterator[Item]:
    def draw(topic: int, words: np.ndarray, size: int) -> np.ndarray:
        weights = beta[topic, words] / beta[topic, words].sum()
        # Likely words tend to be drawn first, and must not gather in the first set.
        return rng.permutation(rng.choice(words, size, replace=False, p=weights))

    for topic in np.tile(rng.permutation(len(top)), _WORD_SETS_A_TOPIC):
        outside = [words[~np.isin(words, top[topic])] for words in top]
        others = [other for other, words in enumerate(outside) if len(words) >= 4]
        if len(top[topic]) >= 12 and others:
            other = int(rng.choice(others))
            sets = [*draw(topic, top[topic], 12).reshape(3, 4), draw(other, outside[other], 4)]
            yield {"options": [(k, words, {}) for k, words in zip([topic] * 3 + [other], sets)]}


def _topic_items(
    theta: np.ndarray, document_ids: Sequence[str], top: list[np.ndarray], rng: np.random.Generator
) -> Iterator[Item]:
    if len(top) < 4:
        return
    for row in rng.permutation(len(theta)):
        shares = np.maximum(theta[row], THETA_FLOOR)
        ranked = np.argsort(-shares, kind="stable")
        improbable = (shares <= np.median(shares)) & (shares < shares[ranked[2]] / 2)
        if improbable.any():
            topics = [*ranked[:3], rng.choice(np.flatnonzero(improbable))]
            # Rounded, so that a refit that differs in the last bits gives the same key.
            options = [(k, top[k][:8], {"theta": float(f"{shares[k]:.4g}")}) for k in topics]
            yield {"document_id": str(document_ids[row]), "options": options}
