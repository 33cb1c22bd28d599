"""The family `embedding` against people's labels: `python -m benchmarks.labelled FILE.csv ...`.

Each file has the columns `text` and `label`. The peer is UMAP with k-means on the same vectors.
With `--pairs FILE.csv`, whose two columns are named by language and hold translations, it also
measures how often a pair shares its topic.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.optimize import linear_sum_assignment
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_mutual_info_score

from benchmarks.harness import print_table
from topicgrid.embeddings import Embeddings, embed
from topicgrid.models import Fit, fit_embedding
from topicgrid.topics import effects

SEEDS, DRAWS = (1, 2, 3), 40
FOUND = 0.7  # the F1 of a topic as a guess at a label


def fit(embeddings: Embeddings, k: int, seed: int = 1) -> Fit:
    """Words play no part in these scores."""
    return fit_embedding(embeddings, sparse.eye_array(embeddings.shape[0], k), k, seed)


def umap_kmeans(embeddings: Embeddings, k: int, seed: int) -> np.ndarray:
    from umap import UMAP

    vectors = embeddings.weights @ embeddings.passages.vectors.astype(np.float32)
    reducer = UMAP(n_components=5, min_dist=0, metric="cosine", random_state=seed, n_jobs=1)
    return KMeans(k, n_init=10, random_state=seed).fit_predict(reducer.fit_transform(vectors))


def planted_effects(model: Fit, labels: np.ndarray) -> pd.DataFrame:
    """Texts are dealt to two groups, with odds that depend on their label alone."""
    truths, guesses = (np.eye(len(model.beta))[x] for x in (labels, model.theta.argmax(axis=1)))
    overlap = 2 * truths.T @ guesses / (truths.sum(axis=0)[:, None] + guesses.sum(axis=0))
    own, partner = linear_sum_assignment(overlap, maximize=True)
    shares, tables = model.unshrunk(model.theta)[:, partner], []
    for draw in range(DRAWS):
        rng = np.random.default_rng(draw)
        chances = rng.choice([0.25, 0.5, 0.5, 0.75], len(own))[labels]
        documents = pd.DataFrame(
            {
                "group": rng.random(len(labels)) < chances,
                "placebo": rng.random(len(labels)) < 0.5,
                "day": rng.integers(365, size=len(labels)),
            }
        )

        def ask(formula: str, documents: pd.DataFrame = documents) -> effects.Question:
            return effects.prepare_effect("e", effects.EffectSettings(formula=formula), documents)

        truth = (chances / chances.sum() - (1 - chances) / (1 - chances).sum()) @ truths
        tables.append(
            effects.estimate_contrasts(ask("~ group"), shares).assign(
                truth=truth,
                found=overlap[own, partner] >= FOUND,
                is_planted=np.bincount(labels, chances != 0.5) > 0,
                placebo=effects.estimate_contrasts(ask("~ placebo"), shares)["p_value"],
                curve=effects.estimate_trends(ask("~ s(day, df=4)"), shares)["p_value"],
            )
        )
    return pd.concat(tables)


def score(path: Path, with_peer: bool) -> dict[str, str]:
    table = pd.read_csv(path)
    labels, names = pd.factorize(table["label"])
    embeddings = embed(table["text"].tolist(), threads=2)
    fits = [fit(embeddings, len(names), seed) for seed in SEEDS]
    found = {"ours": [model.theta.argmax(axis=1) for model in fits]}
    if with_peer:
        found["UMAP and k-means"] = [umap_kmeans(embeddings, len(names), seed) for seed in SEEDS]
    rows = planted_effects(fits[0], labels)
    planted = rows.query("found and is_planted")
    ratio = planted["estimate"] @ planted["truth"] / max(planted["truth"] @ planted["truth"], 1e-12)
    return {
        "corpus": path.stem,
        **{
            name: f"{np.mean([adjusted_mutual_info_score(labels, x) for x in each]):.3f}"
            for name, each in found.items()
        },
        "labels found": f"{rows['found'].sum() // DRAWS} of {len(names)}",
        "estimate over truth": f"{ratio:.2f}",
        "cover": f"{planted['truth'].between(planted['low'], planted['high']).mean():.0%}",
        "placebo": f"{(rows['placebo'] < 0.05).mean():.1%}",
        "placebo curve": f"{(rows['curve'] < 0.05).mean():.1%}",
    }


def across_languages(path: Path, k: int = 20) -> dict[str, str]:
    """The planted difference comes from leaving out most of one topic's texts in one language."""
    pairs = pd.read_csv(path)
    n, languages = len(pairs), np.repeat(pairs.columns.to_numpy(), len(pairs))
    embeddings = embed(pairs.to_numpy().T.ravel().tolist(), languages=languages, threads=2)
    models = [fit(embeddings, k, seed) for seed in SEEDS]
    mains = [model.theta.argmax(axis=1) for model in models]
    ratios, p_values = [], []
    for topic in np.argsort(-np.bincount(mains[0]))[:5]:
        is_topic = np.tile(mains[0][:n] == topic, 2)
        kept = ~(is_topic & (languages == languages[-1]) & (np.arange(2 * n) % 4 > 0))
        model, documents = fit(embeddings[kept], k), pd.DataFrame({"edition": languages[kept]})
        partner = model.theta[is_topic[kept]].sum(axis=0).argmax()
        question = effects.prepare_effect(
            "e", effects.EffectSettings(formula="~ edition"), documents
        )
        shares = np.column_stack([model.unshrunk(model.theta)[:, partner], is_topic[kept]])
        found = effects.estimate_contrasts(question, shares)
        ratios.append(found["estimate"][0] / found["estimate"][1])
        p_values.append(found["p_value"][0])
    return {
        "pairs with one main topic": f"{np.mean([main[:n] == main[n:] for main in mains]):.1%}",
        "planted differences with p < 0.05": f"{sum(p < 0.05 for p in p_values)} of 5",
        "median estimate over truth": f"{np.median(ratios):.2f}",
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--pairs", type=Path)
    parser.add_argument("--no-peer", action="store_true")
    arguments = parser.parse_args()
    if arguments.pairs:  # First, since PyTorch is many times slower once UMAP has run.
        print_table([across_languages(arguments.pairs)])
    if arguments.files:
        print_table([score(path, not arguments.no_peer) for path in arguments.files])


if __name__ == "__main__":
    main()
