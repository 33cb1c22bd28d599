import random
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from inaugural import GUIDE, PHRASES, built, paragraphs
from scipy.stats import chi2_contingency
from small_vocabularies import bags, build

from topicgrid import vocabulary
from topicgrid.vocabulary.compounds import rewrite
from topicgrid.vocabulary.ngrams import stream_texts
from topicgrid.vocabulary.phrase_lists import format_phrase_file


def random_documents(seed):
    rng = random.Random(seed)
    return [
        rng.choices(["aa", "bb", "cc", "of"], [5, 3, 2, 2], k=rng.randrange(30)) for _ in range(30)
    ]


@pytest.mark.parametrize("seed", range(3))
def test_measures_against_plain_counting_and_scipy(seed):
    documents = random_documents(seed)
    spans = [
        (d, i, n)
        for d, words in enumerate(documents)
        for n in range(1, 5)
        for i in range(len(words) - n + 1)
    ]
    gram = {(d, i, n): tuple(documents[d][i : i + n]) for d, i, n in spans}
    count, total = Counter(gram.values()), sum(map(len, documents))
    candidates = {
        g for g, c in count.items() if c >= 3 and len(g) > 1 and "of" not in (g[0], g[-1])
    }
    settings = {"min_count": 3, "max_words": 4, "inner_stop_words": "of"}
    scores = vocabulary.score_collocations([" ".join(d) for d in documents], phrases=settings)
    assert {tuple(phrase.split()) for phrase in scores["phrase"]} == candidates
    for row in scores.itertuples():
        g = tuple(row.phrase.split())
        c, n = count[g], len(g)
        cuts = [(count[g[:i]], count[g[i:]]) for i in range(1, n)]
        tables = [[[c, a - c], [b - c, total - a - b + c]] for a, b in cuts]
        tests = [chi2_contingency(t, correction=False, lambda_="log-likelihood") for t in tables]
        assert row.g2 == pytest.approx(
            np.mean([t.statistic * np.sign(c - t.expected_freq[0, 0]) for t in tests])
        )
        assert row.pmi == pytest.approx(np.log(c * total / np.mean([a * b for a, b in cuts])))
        longer = [count[b] for b in candidates if b != g and row.phrase in " ".join(b)]
        assert row.c_value == pytest.approx(np.log2(n) * (c - np.mean(longer or [0])))
        places = [(d, i) for (d, i, _), found in gram.items() if found == g]
        nested = [any(gram.get((d, j, n + 1)) in candidates for j in (i - 1, i)) for d, i in places]
        assert (row.share_nested, row.n_documents) == (np.mean(nested), len({d for d, _ in places}))


@pytest.mark.parametrize("seed", range(20))
def test_rewriting_against_a_plain_version(seed):
    rng, documents = random.Random(seed), random_documents(seed)
    ranks = {
        tuple(rng.choices(["aa", "bb", "of", "zz"], k=rng.randint(2, 3))): rng.randrange(3)
        for _ in range(12)
    }
    ranks = {g: 3 * rank + len(g) for g, rank in ranks.items()}
    table = pd.DataFrame(
        [(" ".join(g), "_".join(g), rank) for g, rank in ranks.items()],
        columns=["phrase", "token", "rank"],
    )
    stream = stream_texts([" ".join(d) for d in documents], "en", vocabulary.VocabularySettings())
    ours = rewrite(stream, table).words
    for d, words in enumerate(documents):
        slots, used = list(words), set()
        found = [
            (rank, i, g)
            for g, rank in ranks.items()
            for i in range(len(words))
            if tuple(words[i : i + len(g)]) == g
        ]
        for _, i, g in sorted(found):
            if used.isdisjoint(range(i, i + len(g))):
                used.update(range(i, i + len(g)))
                slots[i : i + len(g)] = ["_".join(g), *[None] * (len(g) - 1)]
        assert ours[d] == [slot for slot in slots if slot]


def test_one_repetitive_document_makes_no_phrase(tmp_path):
    texts = ["gas " * 500, *["cheap fuel and gas"] * 9]
    (tmp_path / "titles.txt").write_text("Gas_Gas\n")
    phrases = {"rule": "top_n", "files": str(tmp_path / "titles.txt")}
    assert build(texts, phrases=phrases).vocabulary.phrases["token"].tolist() == ["cheap_fuel"]


def test_nested_candidates_can_be_skipped():
    scores = vocabulary.score_collocations(["new york city"] * 5 + ["new york"] * 5)
    kept = vocabulary.select_collocations(
        scores, rule="top_n", measure="c_value", max_share_nested=0.5
    )
    assert set(kept["token"]) == {"new_york", "new_york_city"}


def test_lists_deletions_vetoes_and_statistics_combine(tmp_path):
    files = {
        "files": "Peer to Peer\r\nnew york\r\nnew york city\tNYC\r\n"
        "the\r\nnever seen\r\nred tape\r\nusa\tamerica\r\n",
        "deletion_files": "all rights reserved\n",
        "veto_files": "red_tape\n",
    }
    for key, content in files.items():
        (tmp_path / key).write_text(content, newline="")
    text = "The peer-to-peer loans; New York City, new york, USA. Red tape, hot dog, ice cream. "
    text += "All rights reserved"
    phrases = {key: str(tmp_path / key) for key in files} | {
        "rule": "npmi",
        "veto": "Hot Dog",
        "max_words": 2,
    }
    assert set(bags(build([text] * 5, phrases=phrases))["t0"]) == set(
        "peer_to_peer loans NYC new_york america red tape hot dog ice_cream".split()
    )


def test_listed_phrases_match_before_stemming_and_after_elision(tmp_path):
    (tmp_path / "list").write_text("chefs d'état\n")
    built = build(
        ["les chefs d'État parlent"] * 2,
        {"language": "fr"},
        normalize="stem",
        phrases={"files": str(tmp_path / "list")},
    )
    assert set(bags(built)["t0"]) == {"chefs_état", "parlent"}


@pytest.mark.parametrize("normalize", ["none", "stem"])
def test_the_written_list_fed_back_gives_the_same_counts(tmp_path, normalize):
    texts = paragraphs().documents["text"].tolist()
    found = build(texts, **GUIDE, normalize=normalize, phrases=PHRASES | {"min_count": 2})
    path = tmp_path / "phrases.txt"
    path.write_text(format_phrase_file(found.vocabulary.phrases))
    again = build(texts, **GUIDE, normalize=normalize, phrases={"files": str(path)})
    assert len(found.vocabulary.phrases) > len(built("compounds").vocabulary.phrases)
    assert bags(again) == bags(found)
