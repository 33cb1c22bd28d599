"""How often a covariate without any effect is significant, where documents come in clusters.

python -m benchmarks.placebos [--families stm lda nmf] [--fits 100]
"""

import argparse
from collections.abc import Callable
from functools import cache, partial

import numpy as np
import pandas as pd
from scipy import sparse

from benchmarks.calibration import fit_family
from benchmarks.generators.separate import K, Layout, simulate_nested
from benchmarks.harness import INAUGURAL, load_inaugural, print_table
from topicgrid.design.matrices import build_design
from topicgrid.topics import effects

# Counts, and documents with `text_id` and `speaker`. No setting names the speaker.
Nested = tuple[sparse.csr_array, pd.DataFrame]
FORMULA = "~ party + region + s(day, df=4)"


def simulated(layout: Layout, rng: np.random.Generator) -> Nested:
    corpus, documents = simulate_nested(layout, rng, planted=False)
    return corpus.counts, documents


@cache
def _addresses() -> Nested:
    table = pd.read_csv(INAUGURAL / "documents.csv")
    documents = pd.DataFrame({"text_id": table["Year"], "speaker": table["President"]})
    return load_inaugural().counts, documents


def addresses(n_speakers: int, rng: np.random.Generator) -> Nested:
    """Real paragraphs, each as a text. An era's presidents stand for one speaker."""
    counts, documents = _addresses()
    eras = pd.qcut(documents["text_id"], n_speakers, labels=False)
    return counts, pd.DataFrame({"text_id": documents.index, "speaker": eras.astype(str)})


DESIGNS: dict[str, Callable[[np.random.Generator], Nested]] = {
    "6 speakers": partial(simulated, Layout(6, 60, 1, 100, (0.7, 1.3, 0))),
    "12 speakers": partial(simulated, Layout(12, 30, 1, 100, (0.7, 1.3, 0))),
    "40 speakers": partial(simulated, Layout(40, 8, 1, 150, (1.0, 1.1, 0))),
    "chunks of 60 texts": partial(simulated, Layout(60, 1, 8, 100, (1.0, 0, 1.1))),
    "inaugural addresses, 6 eras": partial(addresses, 6),
    "inaugural addresses, 20 eras": partial(addresses, 20),
}


def with_placebos(documents: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    """A party for each speaker, and a day and one of four regions for each text."""
    speaker, text = (pd.factorize(documents[name])[0] for name in ("speaker", "text_id"))
    return documents.assign(
        party=(rng.permutation(speaker.max() + 1) % 2 == 1)[speaker],
        day=rng.integers(365, size=text.max() + 1)[text],
        region=rng.choice(list("NESW"), text.max() + 1)[text],
    )


def p_values(design: str, family: str, fits: int) -> pd.DataFrame:
    """A column for each placebo. Day and region are clustered as party is."""
    tables = []
    for repeat in range(fits):
        rng = np.random.default_rng([list(DESIGNS).index(design), repeat])
        counts, documents = DESIGNS[design](rng)
        documents = with_placebos(documents, rng)
        fit = fit_family(family, counts, K, build_design(FORMULA, documents).matrix)
        settings = effects.EffectSettings(formula=FORMULA, vary=["party", "day", "region"])
        question = effects.prepare_effect("placebos", settings, documents)
        trends = effects.estimate_trends(question, effects.effect_shares(fit, counts))
        tables.append(trends.pivot(index="topic", columns="covariate", values="p_value"))
    return pd.concat(tables)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--families", nargs="*", default=["stm", "lda", "nmf"])
    parser.add_argument("--fits", type=int, default=100, help=f"Each gives {K} tests.")
    arguments = parser.parse_args()
    for family in arguments.families:
        rates = {name: (p_values(name, family, arguments.fits) < 0.05).mean() for name in DESIGNS}
        print_table([{family: n} | dict(rate.map("{:.1%}".format)) for n, rate in rates.items()])


if __name__ == "__main__":
    main()
