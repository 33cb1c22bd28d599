"""Raw text to reports at K = 50, at two sizes: `python -m benchmarks.scale [DOCUMENTS ...]`.

With `--short` the texts have ten words, and the family is `embedding`.
"""

import sys
import time
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from benchmarks.harness import print_table
from benchmarks.texts import spliced_texts
from benchmarks.workflows import idle, measure_jobs, write_study
from topicgrid.pipeline.resources import Size, memory_mb

STUDY = {
    "corpus": {"path": "texts.csv"},
    "vocabularies": {"compounds": {"phrases": {"rule": "npmi"}}},
    "covariates": "~ s(year, df=4)",
    "models": {"stm": {"k": 50}, "lda": {"k": 50}, "nmf": {"k": 50}},
    "chosen": [{"model": "stm"}, {"model": "lda"}],
    "new_documents": {"again": {"path": "texts.csv"}},
}
SHORT = {
    "corpus": {"path": "texts.csv"},
    "vocabularies": {"words": {}},
    "covariates": "~ s(year, df=4)",
    "models": {"embedding": {"k": 50}},
}


def measure(n: int, folder: Path, is_short: bool) -> pd.DataFrame:
    """The slowest and the largest job of each rule."""
    write_study(folder, SHORT if is_short else STUDY)
    if not (folder / "texts.csv").exists():
        spliced_texts(n, 10 if is_short else 100).drop(columns="text_id").to_csv(
            folder / "texts.csv", index=False
        )
    megabytes, start = (folder / "texts.csv").stat().st_size / 1e6, time.monotonic()
    jobs = measure_jobs(folder)
    report = sum(
        f.stat().st_size for f in next(folder.glob("results/reports/topics/*/*")).rglob("*.*")
    )
    print(
        f"{n:,} documents, {megabytes:.0f} MB: "
        f"{time.monotonic() - start:.0f} s in all; a topic report of {report / 1e6:.1f} MB"
    )
    print_table([idle(folder)])
    return jobs.groupby("rule", sort=False).max().assign(text_mb=megabytes)


def main(sizes: Sequence[int] = (100_000, 1_000_000), is_short: bool = False) -> None:
    tables = []
    for n in sizes:
        with TemporaryDirectory() as folder:
            tables.append(measure(n, Path(folder), is_short))
    small, large = tables[0], tables[-1]
    rows = [
        {
            "rule": rule,
            "seconds": f"{small['seconds'][rule]:.1f} → {job.seconds:.1f}",
            "growth": f"{job.seconds / max(small['seconds'][rule], 0.1):.1f}",
            "CPU growth": f"{job.cpu_seconds / max(small['cpu_seconds'][rule], 0.1):.1f}",
            "peak, MB": f"{small['peak_mb'][rule]:.0f} → {job.peak_mb:.0f}",
            "its growth": f"{job.peak_mb / small['peak_mb'][rule]:.1f}",
            "mem_mb": memory_mb(rule.split()[0], Size(job.text_mb), 50, threads=2),
        }
        for rule, job in large[large.index.isin(small.index)].iterrows()
    ]
    print_table(rows)


if __name__ == "__main__":
    given = [int(n) for n in sys.argv[1:] if n != "--short"]
    main(*[given] * bool(given), is_short="--short" in sys.argv)
