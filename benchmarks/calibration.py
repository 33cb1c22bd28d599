"""Whether 95% intervals for effects mean what they say, end to end through real fits.

python -m benchmarks.calibration [--families stm lda nmf] [--fits 200] [--poliblog FOLDER]
"""

import argparse
import json
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.optimize import linear_sum_assignment
from scipy.special import softmax

from benchmarks.harness import INAUGURAL, load_inaugural, print_table
from topicgrid import models
from topicgrid.design.matrices import build_design
from topicgrid.topics import effects

K, N_TOKENS = 10, 1000
# What group 1 adds to the topics' logits.
PLANTED = np.array([0.8, -0.8, 0.4, -0.4, *[0.0] * (K - 4)])
N_PLANTED = 4
FOUND = 0.85  # the Bhattacharyya coefficient of a planted topic and a fitted one


class Study(NamedTuple):
    """`documents` has the covariate `x`."""

    counts: sparse.csr_array
    documents: pd.DataFrame
    formula: str = "~ x"
    author: str | None = None
    beta: np.ndarray | None = None


class Layout(NamedTuple):
    """Speakers, who write texts, which are cut into documents. `x` is drawn for each speaker."""

    speakers: int
    texts: int  # for each speaker, on average
    documents: int  # for each text, on average
    length: int
    spreads: tuple[float, float, float]  # of the logits, at those three levels
    author: str | None = None


LAYOUTS = {
    "chunks of texts": Layout(60, 1, 8, 100, (1.0, 0, 1.1)),
    "speeches within speakers": Layout(40, 8, 1, 150, (1.0, 1.1, 0), "speaker"),
    "speeches, no author set": Layout(40, 8, 1, 150, (1.0, 1.1, 0)),
    "answers of 25 words": Layout(1000, 1, 1, 25, (1.5, 0, 0)),
    "answers of 15 words": Layout(1000, 1, 1, 15, (1.5, 0, 0)),
}
_BASE = np.linspace(0.5, -0.5, K)


def simulate(layout: Layout, rng: np.random.Generator, planted: bool = False) -> Study:
    """Topics favour their own tenth of the tokens, and share the rest."""

    def parents(n: int, each: int) -> np.ndarray:
        return np.repeat(np.arange(n), 1 + rng.poisson(each - 1, n))

    speaker_of = parents(layout.speakers, layout.texts)
    text = parents(len(speaker_of), layout.documents)
    speaker = speaker_of[text]
    x = rng.permutation(np.arange(layout.speakers) % 2)[speaker]
    logits = _BASE + planted * np.outer(x, PLANTED)
    for level, spread in zip((speaker, text, np.arange(len(text))), layout.spreads):
        logits = logits + rng.normal(0, spread, (level[-1] + 1, K))[level]
    beta = rng.gamma(np.where(np.arange(N_TOKENS) % K == np.arange(K)[:, None], 1.0, 0.3 / K))
    beta /= beta.sum(axis=1, keepdims=True)
    lengths = 1 + rng.poisson(layout.length - 1, len(text))
    counts = sparse.csr_array(rng.multinomial(lengths, softmax(logits, axis=1) @ beta))
    documents = pd.DataFrame({"text_id": text, "speaker": speaker.astype(str), "x": x == 1})
    return Study(counts, documents, author=layout.author, beta=beta)


@cache
def true_differences(layout: Layout) -> np.ndarray:
    """Each topic's mean share in group 1 minus that in group 0, in the population."""
    noise = np.random.default_rng(0).normal(0, np.linalg.norm(layout.spreads), (400_000, K))
    return (softmax(_BASE + PLANTED + noise, axis=1) - softmax(_BASE + noise, axis=1)).mean(axis=0)


@cache
def _addresses() -> tuple[sparse.csr_array, pd.DataFrame]:
    documents = pd.read_csv(INAUGURAL / "documents.csv")
    return load_inaugural().counts, documents.assign(text_id=documents["Year"])


def inaugural(unit: str, rng: np.random.Generator, formula: str = "~ x") -> Study:
    """Real paragraphs, with a placebo drawn for each `unit`."""
    counts, documents = _addresses()
    codes = pd.factorize(documents[unit])[0]
    x = (rng.permutation(codes.max() + 1) % 2 == 1)[codes]
    return Study(counts, documents.assign(x=x), formula)


def inaugural_answers(rng: np.random.Generator) -> Study:
    """About 15 tokens of each real paragraph, as if each were one person's answer."""
    counts = _addresses()[0].tocoo(copy=True)
    counts.data = rng.binomial(counts.data, np.minimum(15 / counts.sum(axis=1), 1)[counts.row])
    counts = counts.tocsr()[np.flatnonzero(counts.sum(axis=1))]
    return Study(counts, pd.DataFrame({"x": rng.random(counts.shape[0]) < 0.5}))


PLACEBOS: dict[str, Callable[[np.random.Generator], Study]] = {
    **{name: partial(simulate, layout) for name, layout in LAYOUTS.items() if "25" not in name},
    "inaugural, by speech": partial(inaugural, "text_id"),
    "inaugural, beside s(Year)": partial(inaugural, "text_id", formula="~ x + s(Year)"),
    "inaugural, by president": partial(inaugural, "President"),
    "inaugural, 15 words": inaugural_answers,
}


def contrasts_of(study: Study, family: str) -> tuple[models.Fit, pd.DataFrame]:
    """Default settings throughout. An STM has `x` in its prevalence formula."""
    if family == "stm":
        fit = models.fit_stm(study.counts, K, build_design(study.formula, study.documents).matrix)
    else:
        fit = getattr(models, f"fit_{family}")(study.counts, K)
    settings = effects.EffectSettings(formula=study.formula, vary=["x"])
    question = effects.prepare_effect("x", settings, study.documents, study.author)
    return fit, effects.estimate_contrasts(question, effects.effect_shares(fit, study.counts))


def false_alarms(name: str, family: str, fits: int) -> np.ndarray:
    """For each placebo interval that could be given, whether it excludes 0."""
    seed = list(PLACEBOS).index(name)
    studies = (PLACEBOS[name](np.random.default_rng([seed, i])) for i in range(fits))
    rows = pd.concat(contrasts_of(study, family)[1] for study in studies).dropna()
    return ((rows["low"] > 0) | (rows["high"] < 0)).to_numpy()


def planted_effects(name: str, family: str, fits: int) -> pd.DataFrame:
    """The contrasts of the topics with a planted effect, their `truth`, and `covered`.

    A planted topic is matched to a fitted one even where the fit has not `found` it.
    """
    tables = []
    for i in range(fits):
        rng = np.random.default_rng([100 + list(LAYOUTS).index(name), i])
        study = simulate(LAYOUTS[name], rng, planted=True)
        fit, rows = contrasts_of(study, family)
        overlaps = np.sqrt(study.beta) @ np.sqrt(fit.beta).T
        own, partners = linear_sum_assignment(overlaps, maximize=True)
        truth, found = true_differences(LAYOUTS[name]), overlaps[own, partners] > FOUND
        tables.append(rows.iloc[partners].assign(truth=truth, found=found)[:N_PLANTED])
    rows = pd.concat(tables)
    return rows.assign(covered=rows["truth"].between(rows["low"], rows["high"]))


def like_r(folder: Path, k: int, vary: str, at: dict | None = None) -> effects.EffectTables:
    """`match_r` on R's own fit, from `stm_kK.json` and `stm_kK_theta.parquet` in `folder`."""
    fitted = json.loads((folder / f"stm_k{k}.json").read_text())
    documents = pd.read_csv(folder / "documents.csv")
    theta = pd.read_parquet(folder / f"stm_k{k}_theta.parquet").set_index("document_id")
    theta = theta.loc[documents["document_id"]].to_numpy(float)
    settings = effects.EffectSettings(formula=fitted["formula"], vary=[vary], match_r=True)
    question = effects.prepare_effect(vary, settings, documents, at=at)
    residuals = np.log(theta[:, :-1] / theta[:, -1:]) - question.design.matrix @ fitted["gamma"]
    mean_nu = fitted["sigma"] - residuals.T @ residuals / len(theta)
    return effects.estimate_like_r(question, theta, mean_nu)


def compare_poliblog(folder: Path) -> dict[str, str]:
    ours, theirs = (
        like_r(folder, 20, "rating").contrasts,
        pd.read_csv(folder / "stm_k20_effects.csv"),
    )
    gaps = (ours["estimate"] - theirs["estimate"]).abs() / theirs["std_error"]
    ratios = ours["std_error"] / theirs["std_error"]
    return {
        "poliblog: largest gap to R, in standard errors": f"{gaps.max():.2f}",
        "our standard errors over R's": f"{ratios.min():.2f} to {ratios.max():.2f}",
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--families", nargs="*", default=["stm", "lda", "nmf"])
    parser.add_argument("--fits", type=int, default=200, help=f"Each gives {K} placebo intervals.")
    parser.add_argument("--poliblog", type=Path, help="A folder with R's fit and its effects.")
    arguments = parser.parse_args()
    if arguments.poliblog:
        print_table([compare_poliblog(arguments.poliblog)])
    for family in arguments.families:
        alarms = {name: false_alarms(name, family, arguments.fits) for name in PLACEBOS}
        print_table(
            [
                {
                    f"{family}: placebo": name,
                    "intervals": len(hits),
                    "exclude 0": f"{hits.mean():.1%}",
                }
                for name, hits in alarms.items()
            ]
        )
        found = {name: planted_effects(name, family, arguments.fits // 2) for name in LAYOUTS}
        print_table(
            [
                {
                    f"{family}: planted": name,
                    "intervals": len(rows),
                    "cover the truth": f"{rows['covered'].mean():.1%}",
                    "topic found": f"{rows['found'].mean():.0%}",
                    "cover, if found": f"{rows['covered'][rows['found']].mean():.1%}",
                    "estimate over truth": f"{recovered(rows):.2f}",
                }
                for name, rows in found.items()
            ]
        )


def recovered(rows: pd.DataFrame) -> float:
    """The slope of estimates on true effects: 1 if they are neither shrunk nor stretched."""
    return float(rows["estimate"] @ rows["truth"] / (rows["truth"] @ rows["truth"]))


if __name__ == "__main__":
    main()
