"""Content covariates and wording: `python -m benchmarks.content [--poliblog FOLDER]`.

The STM with the rating as content beside topica's, on one thread and the same nine tenths of
poliblog. Then placebos: speakers are dealt into two groups at random, in which no topic should
list a word.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import (
    Corpus,
    HeldOut,
    count_words,
    hold_out,
    load_poliblog,
    print_table,
    timed,
)
from benchmarks.texts import sotu_paragraphs
from topicgrid.models import Inputs, fit_lda, fit_stm
from topicgrid.topics import topic_wording

K = 20


def score(held: HeldOut, thetas: np.ndarray, betas: np.ndarray) -> float:
    """Each document under its own group's topics. The group is the design's second column."""
    totals = []
    for group, beta in enumerate(betas):
        rows = np.flatnonzero(held.seen.design[:, 1] == group)
        part = HeldOut(held.training, held.seen.take(rows), held.unseen[rows])
        totals.append(part.score(thetas[rows], beta) * part.unseen.sum())
    return sum(totals) / held.unseen.sum()


def beside_topica(corpus: Corpus, seed: int) -> dict[str, str]:
    """topica infers new documents without their groups, so its topics also get our E-step, and
    the better score counts."""
    import topica

    held = hold_out(corpus, seed)
    (counts, design, tokens), groups = held.training, held.training.design[:, 1].astype(int)
    ours, seconds = timed(lambda: fit_stm(counts, K, design, content=groups), 3)
    plain, plain_seconds = timed(lambda: fit_stm(counts, K, design), 3)
    documents, peer = topica.Corpus.from_documents(held.training.as_token_lists()), topica.STM(K)
    labels = list(map(str, groups))
    _, peer_seconds = timed(
        lambda: peer.fit(documents, design[:, 1:], content=labels, num_threads=1)
    )
    betas = np.asarray(peer.topic_word_by_group).transpose(1, 0, 2)[np.argsort(peer.groups)]
    betas = betas[:, :, pd.Index(peer.vocabulary).get_indexer(tokens)]
    eta = np.asarray(peer.eta_mean)
    covariance = np.cov(eta, rowvar=False) + np.asarray(peer.eta_cov).mean(axis=0)
    theirs = replace(
        ours, group_beta=betas, prior_mean=eta.mean(axis=0), prior_covariance=covariance
    )
    seen = Inputs(held.seen.counts, groups=held.seen.design[:, 1].astype(int))
    own_way = np.asarray(peer.transform(held.seen.as_token_lists()))
    best = max(score(held, theta, betas) for theta in (theirs.infer_from(seen), own_way))
    without = held.score(plain.infer(seen.counts), plain.beta)
    on_two = fit_stm(counts, K, design, threads=2, content=groups)
    return {
        "split": str(seed),
        "seconds": f"{seconds:.2f}",
        "topica's": f"{peer_seconds:.2f}",
        "times as fast": f"{peer_seconds / seconds:.1f}",
        "held-out": f"{score(held, ours.infer_from(seen), ours.group_beta):.3f}",
        "topica's held-out": f"{best:.3f}",
        "without content": f"{without:.3f} in {plain_seconds:.2f} s",
        "same on two threads": str(np.array_equal(on_two.group_beta, ours.group_beta)),
    }


def placebos(
    name: str, corpus: Corpus, documents: pd.DataFrame, others: str, draws: int
) -> list[dict]:
    speakers, names = pd.factorize(documents["speaker"])
    fits = {"stm": fit_stm(corpus.counts, K, corpus.design), "lda": fit_lda(corpus.counts, K)}
    listed: dict[str, list[float]] = {}
    for draw in range(draws):
        # Every other draw has groups of a quarter and three quarters.
        groups = (np.random.default_rng(draw).permutation(len(names)) % (2 + draw % 2 * 2) == 0)[
            speakers
        ]
        design = np.column_stack([corpus.design, groups])
        fits["stm with content"] = fit_stm(corpus.counts, K, design, content=groups)
        for model, fit in fits.items():
            table = topic_wording(
                fit,
                corpus.counts,
                corpus.tokens,
                documents.assign(placebo=groups),
                f"~ placebo + {others}",
                "placebo",
                author="speaker",
            )
            listed.setdefault(model, []).append(table.query("clear")["topic"].nunique() / K)
    return [
        {
            "corpus": f"{name}, {len(names)} speakers",
            "model": model,
            "topics with a word": f"{np.mean(shares):.1%}",
            "worst draw": f"{max(shares):.0%}",
        }
        for model, shares in listed.items()
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--poliblog", type=Path)
    parser.add_argument("--splits", type=int, default=3)
    parser.add_argument("--draws", type=int, default=20)
    arguments = parser.parse_args()
    texts = sotu_paragraphs().reset_index(drop=True)
    sotu = count_words(texts.assign(row=texts.index), "~ row + s(year)")
    texts = texts.iloc[sotu.design[:, 1].astype(int)].rename(columns={"president": "speaker"})
    sotu = sotu._replace(design=np.delete(sotu.design, 1, axis=1))
    cases = [("sotu", sotu, texts[["speaker", "year"]].reset_index(drop=True), "s(year)")]
    if arguments.poliblog:
        corpus, posts = (
            load_poliblog(arguments.poliblog),
            pd.read_csv(arguments.poliblog / "documents.csv"),
        )
        fit_stm(corpus.counts[:500], 3, content=np.arange(500) % 2)  # Compiles the kernels.
        if arguments.splits:
            print_table([beside_topica(corpus, seed + 1) for seed in range(arguments.splits)])
        # Its six blogs are too few for any word to be clear, so a speaker is a blog in one month.
        posts["speaker"] = posts["blog"] + (posts["day"] // 31).astype("str")
        cases.append(("poliblog", corpus, posts[["speaker", "day"]], "s(day)"))
    if arguments.draws:
        print_table([row for case in cases for row in placebos(*case, arguments.draws)])


if __name__ == "__main__":
    main()
