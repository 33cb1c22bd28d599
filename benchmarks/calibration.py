"""Whether effects have the right size and honest intervals, end to end through real fits.

python -m benchmarks.calibration [--generators separate learnt bursty] [--families stm lda nmf]
"""

import argparse
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment

from benchmarks.generators import Simulated, bursty, learnt, separate
from benchmarks.harness import print_table
from topicgrid import models
from topicgrid.design.matrices import build_design
from topicgrid.selection.similarity import topic_similarity
from topicgrid.topics import effects

GENERATORS: dict[str, Callable[..., Simulated]] = {
    "separate": separate.simulate,
    "learnt": learnt.simulate,
    "learnt-mixed": partial(learnt.simulate, concentration=8),
    "bursty": bursty.simulate,
}
# Documents, their words, and how many corpora of that size are drawn.
SIZES = [(500, 15, 24), (500, 300, 12), (1000, 60, 24), (5000, 15, 12), (5000, 100, 6)]
SIZES += [(50_000, 15, 3), (50_000, 300, 1)]
FORMULA = "~ group + placebo + s(day, df=4)"
FOUND = 0.8  # the similarity of a planted topic and a fitted one


def with_usual_filter(corpus: Simulated) -> Simulated:
    """Without the words of fewer than five documents, as a study leaves them out by default."""
    kept = np.flatnonzero((corpus.counts > 0).sum(axis=0) >= 5)
    counts = corpus.counts[:, kept]
    rows = np.flatnonzero(counts.sum(axis=1))
    return Simulated(counts[rows], corpus.group[rows], corpus.beta[:, kept], corpus.differences)


def fit_family(family: str, counts: object, k: int, design: np.ndarray | None = None) -> models.Fit:
    if family == "stm":
        return models.fit_stm(counts, k, design)
    return getattr(models, f"fit_{family}")(counts, k)


def partners(truth: np.ndarray, fit: models.Fit) -> tuple[np.ndarray, np.ndarray]:
    """For each planted topic, a fitted one, and their similarity."""
    similarity = topic_similarity(truth, fit.beta, fit.theta.mean(axis=0) @ fit.beta)
    own, partner = linear_sum_assignment(similarity, maximize=True)
    return partner, similarity[own, partner]


def one_study(corpus: Simulated, family: str, rng: np.random.Generator) -> pd.DataFrame:
    """A row for each planted topic. The STM has all three covariates in its prevalence formula."""
    n = len(corpus.group)
    documents = pd.DataFrame(
        {"group": corpus.group, "placebo": rng.random(n) < 0.5, "day": rng.integers(365, size=n)}
    )
    design = build_design(FORMULA, documents).matrix
    fit = fit_family(family, corpus.counts, len(corpus.beta), design)
    partner, similarity = partners(corpus.beta, fit)
    shares = effects.effect_shares(fit, corpus.counts)[:, partner]

    def ask(name: str) -> effects.Question:
        settings = effects.EffectSettings(formula=FORMULA, vary=[name])
        return effects.prepare_effect(name, settings, documents)

    return effects.estimate_contrasts(ask("group"), shares).assign(
        truth=corpus.differences,
        found=similarity >= FOUND,
        placebo=effects.estimate_contrasts(ask("placebo"), shares)["p_value"],
        curve=effects.estimate_trends(ask("day"), shares)["p_value"],
    )


def studies(generator: str, family: str, n: int, length: int, repeats: int) -> pd.DataFrame:
    tables = []
    for repeat in range(repeats):
        rng = np.random.default_rng([n, length, repeat])
        corpus = with_usual_filter(GENERATORS[generator](n, length, rng))
        tables.append(one_study(corpus, family, rng))
    rows = pd.concat(tables, ignore_index=True)
    return rows.assign(covered=rows["truth"].between(rows["low"], rows["high"]))


def recovered(rows: pd.DataFrame) -> float:
    """The slope of estimates on true effects: 1 if they are neither shrunk nor stretched."""
    return float(rows["estimate"] @ rows["truth"] / (rows["truth"] @ rows["truth"]))


def summary(rows: pd.DataFrame) -> dict[str, str]:
    found = rows[rows["found"]]
    planted = found[found["truth"].abs() > 0.01]
    sizes = dict.fromkeys(["estimate over truth", "cover, planted", "cover, all"], "–")
    if len(planted):
        truth = planted["truth"]
        error = np.linalg.norm(planted["std_error"] * truth) / (truth @ truth)
        sizes = {
            "estimate over truth": f"{recovered(planted):.2f} ± {error:.2f}",
            "cover, planted": f"{planted['covered'].mean():.0%}",
            "cover, all": f"{found['covered'].mean():.0%}",
        }
    return {
        "topics found": f"{len(found)} of {len(rows)}",
        **sizes,
        "placebo": f"{(rows['placebo'] < 0.05).mean():.1%}",
        "placebo curve": f"{(rows['curve'] < 0.05).mean():.1%}",
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--generators", nargs="*", default=list(GENERATORS))
    parser.add_argument("--families", nargs="*", default=["stm", "lda", "nmf"])
    parser.add_argument("--most-words", type=float, default=np.inf, help="Skip larger corpora.")
    arguments = parser.parse_args()
    for generator in arguments.generators:
        for family in arguments.families:
            cells = {
                f"{n:,} × {length}": studies(generator, family, n, length, repeats)
                for n, length, repeats in SIZES
                if n * length <= arguments.most_words
            }
            cells["all"] = pd.concat(cells.values())
            name = f"{generator}, {family}"
            print_table([{name: size} | summary(rows) for size, rows in cells.items()])


if __name__ == "__main__":
    main()
