"""Codebooks and coded samples against people's labels: `python -m benchmarks.codebook FILE.csv
CODEBOOK.yaml --group COLUMN`.

The file has the columns `text` and `label`, and a column with two groups to compare. Its labels
stand in for a coder. For `debian` in place of the file, the texts are the descriptions of Debian's
packages, as `apt-cache` has them after `apt-get update -o Acquire::Languages=en`.
"""

import argparse
import subprocess
from email import message_from_string

import numpy as np
import pandas as pd
from scipy import sparse

from benchmarks.harness import Corpus, print_table, timed
from topicgrid.codebooks import Guide, embed_codebook, find_keywords, read_codebook
from topicgrid.corpus import DocumentSettings, DuplicateSettings, build_documents
from topicgrid.embeddings import embed
from topicgrid.models import Inputs, fit_embedding, fit_guided_lda
from topicgrid.topics.effects import EffectSettings, prepare_effect
from topicgrid.validation.coding import Coded, Predictor, corrected_effect, corrected_shares
from topicgrid.vocabulary import build_vocabulary
from topicgrid.vocabulary.placement import Placement

N_CODES = 400


def debian_packages(sections: list[str], n: int = 4000) -> pd.DataFrame:
    """One package of each source, since its others repeat the description."""

    def records(command: str) -> list:
        text = subprocess.run(
            command, shell=True, capture_output=True, text=True, check=True
        ).stdout
        return [message_from_string(record) for record in text.split("\n\n") if record.strip()]

    translations = (
        "$(apt-get indextargets -o Acquire::Languages=en --format '$(FILENAME)' 'Created-By: "
        "Translations')"
    )
    texts = {
        r["Description-md5"]: r["Description-en"]
        for r in records(f"/usr/lib/apt/apt-helper cat-file {translations}")
    }
    rows = [
        (
            (r["Source"] or r["Package"]).split()[0],
            r["Section"],
            r["Architecture"],
            texts.get(r["Description-md5"]),
        )
        for r in sorted(records("apt-cache dumpavail"), key=lambda r: r["Package"])
        if r["Section"] in sections
    ]
    table = pd.DataFrame(rows, columns=["source", "label", "architecture", "text"]).dropna()
    return table.drop_duplicates("source").sample(n, random_state=1, ignore_index=True)


def key_atm(corpus: Corpus, keywords: dict[str, list[str]]) -> np.ndarray:
    import topica

    model = topica.KeyATM(keywords, num_topics=len(keywords), seed=1)
    model.fit(corpus.as_token_lists())
    return np.asarray(model.doc_topic)


def single_tokens(keywords: list[str], tokens: list[str]) -> list[str]:
    """What the peer can take of them."""
    starts = tuple(word[:-1] for word in keywords if word.endswith("*"))
    return [token for token in tokens if token in keywords or token.startswith(starts)]


def sample_often(predictor: Predictor, truth: np.ndarray, groups: pd.DataFrame, n: int) -> dict:
    question = prepare_effect("e", EffectSettings(formula="~ group"), groups)
    share, rng, rows = truth.mean(axis=0), np.random.default_rng(2), []
    for _ in range(n):
        drawn = rng.permutation(len(truth))[:N_CODES]
        coded = Coded(predictor.predict(drawn, truth[drawn]), drawn, truth[drawn])
        shares, contrasts = corrected_shares(coded), corrected_effect(question, coded)["contrasts"]
        is_level = (groups["group"] == contrasts["level"][0]).to_numpy()
        gap = truth[is_level].mean(axis=0) - truth[~is_level].mean(axis=0)
        is_right = coded.predicted.argmax(axis=1) == truth.argmax(axis=1)
        uncoded = np.delete(is_right, drawn).mean()
        covers = [
            (t["low"] <= true) & (true <= t["high"])
            for t, true in ((shares, share), (contrasts, gap))
        ]
        rows.append(
            (shares["estimate"], truth[drawn].mean(axis=0), *covers, np.full(len(share), uncoded))
        )
    ours, alone, *covers, uncoded = np.array(rows, float).transpose(1, 0, 2)
    coded_part = N_CODES / len(truth)
    return {
        "right, uncoded": f"{uncoded.mean():.1%}",
        "right, all": f"{coded_part + (1 - coded_part) * uncoded.mean():.1%}",
        "variance over the sample's": f"{np.median(ours.var(axis=0) / alone.var(axis=0)):.2f}",
        **{
            f"{name} covered (worst)": f"{own.mean():.1%} ({own.mean(axis=0).min():.1%})"
            for name, own in zip(("shares", "contrasts"), covers)
        },
    }


def beside_ppi(predictor: Predictor, truth: np.ndarray) -> dict:
    """Its intervals are for an endless population, with predictions of separate texts."""
    from ppi_py import ppi_mean_ci, ppi_mean_pointestimate

    drawn = np.random.default_rng(1).permutation(len(truth))[:N_CODES]
    coded = Coded(predictor.predict(drawn, truth[drawn]), drawn, truth[drawn])
    ours, given = corrected_shares(coded), (coded.votes, coded.predicted[drawn], coded.predicted)
    theirs = ppi_mean_pointestimate(*given, lam=1).clip(0, 1)
    low, high = ppi_mean_ci(*given, alpha=0.05, lam=1)
    return {
        "largest difference from ppi-python": f"{np.abs(ours['estimate'] - theirs).max():.1e}",
        "median width over its": f"{np.median((ours['high'] - ours['low']) / (high - low)):.2f}",
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file")
    parser.add_argument("codebook")
    parser.add_argument("--group", required=True)
    parser.add_argument("--samples", type=int, default=500)
    parser.add_argument("--no-peer", action="store_true")
    arguments = parser.parse_args()
    codebook = read_codebook(arguments.codebook)
    names, c = list(codebook), len(codebook)
    table = debian_packages(names) if arguments.file == "debian" else pd.read_csv(arguments.file)
    texts = table[["text"]].assign(text_id=table.index.astype("str"))
    documents, words, *_ = build_documents(
        texts, DocumentSettings(unit="text"), DuplicateSettings(method="none")
    )
    built, labels = build_vocabulary(documents, words), pd.Index(names).get_indexer(table["label"])
    placement = Placement({name: column.to_numpy() for name, column in built.all_rows.items()})
    counts = sparse.csr_array(placement.with_empty_rows(built.counts.matrix))
    has_words, tokens = np.diff(counts.indptr) > 0, list(built.counts.tokens["token"])
    embeddings, languages = embed(table["text"].tolist()), documents["language"].to_numpy()
    guide = Guide(find_keywords(codebook, words, languages).by_category, embed_codebook(codebook))

    def lda(k: int) -> np.ndarray:
        own = Guide(find_keywords(codebook, words, languages).by_category)
        fit = fit_guided_lda(counts[has_words], own[has_words], k)
        return fit.infer_from(Inputs(counts, guide=own))

    def row(name: str, theta: np.ndarray, seconds: float | None = None) -> dict:
        right = np.mean(theta.argmax(axis=1) == labels)
        return {
            "model": name,
            "right": f"{right:.1%}",
            "seconds": f"{seconds:.3f}" if seconds else "",
        }

    thetas = {k: fit_embedding(embeddings, counts, k, guide=guide).theta for k in (c, c + 5)}
    lda(c + 5)  # Compiles the kernels.
    rows = [row(f"embedding, K = {k}", theta) for k, theta in thetas.items()]
    rows += [row(f"lda, K = {k}", *timed(lambda k=k: lda(k), 5)) for k in thetas]
    rows.append(row("counting keywords", guide.hits.toarray()))
    if not arguments.no_peer:
        keywords = {name: single_tokens(own.keywords, tokens) for name, own in codebook.items()}
        corpus, theta = Corpus(counts[has_words], counts, tokens), np.zeros((len(labels), c))
        theta[has_words], seconds = timed(lambda: key_atm(corpus, keywords))
        rows.append(row("topica's keyATM", theta, seconds))
    print_table(rows)
    if not arguments.samples:
        return

    truth, groups = np.eye(c)[labels], pd.DataFrame({"group": table[arguments.group]})
    theta, shuffled = thetas[c], np.random.default_rng(1).permutation(len(labels))
    predictors = {
        "embedding": Predictor(theta, theta, counts, embeddings.document_vectors()),
        "useless": Predictor(theta[shuffled], theta[shuffled], counts[shuffled]),
    }
    print_table([beside_ppi(predictors["embedding"], truth)])
    print_table(
        [
            {"model": name} | sample_often(own, truth, groups, arguments.samples)
            for name, own in predictors.items()
        ]
    )


if __name__ == "__main__":
    main()
