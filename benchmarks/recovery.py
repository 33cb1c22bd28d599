"""How many planted topics are missed in large corpora: `python -m benchmarks.recovery`."""

import numpy as np

from benchmarks.calibration import FOUND, GENERATORS, fit_family, partners, with_usual_filter
from benchmarks.harness import print_table
from topicgrid.selection.similarity import SAME_THEME

DOCUMENTS, CORPORA = 20_000, 8
CASES = [("learnt", 60), ("learnt-mixed", 60), ("learnt", 15), ("bursty", 60), ("separate", 60)]


def similarities(generator: str, length: int, family: str) -> np.ndarray:
    """Of each planted topic to its partner, in all the corpora."""
    found = []
    for repeat in range(CORPORA):
        rng = np.random.default_rng([DOCUMENTS, length, repeat])
        corpus = with_usual_filter(GENERATORS[generator](DOCUMENTS, length, rng))
        design = np.column_stack([np.ones(len(corpus.group)), corpus.group])
        fit = fit_family(family, corpus.counts, len(corpus.beta), design)
        found.append(partners(corpus.beta, fit)[1])
    return np.concatenate(found)


def main() -> None:
    rows = []
    for generator, length in CASES:
        row: dict[str, object] = {"generator": generator, "words": length}
        for family in "stm", "lda":
            found = similarities(generator, length, family)
            row["topics"] = len(found)
            row[f"{family}: missed"] = np.count_nonzero(found < SAME_THEME)
            row[f"{family}: missed or blurred"] = np.count_nonzero(found < FOUND)
        rows.append(row)
    print_table(rows)


if __name__ == "__main__":
    main()
