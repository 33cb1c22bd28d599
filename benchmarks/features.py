"""Each library step on a small and a large corpus, one thread: `python -m benchmarks.features`.

These have no peer. The table shows where the time goes, and that each step grows in proportion.
"""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pyarrow as pa
from threadpoolctl import threadpool_limits

from benchmarks.harness import print_table, timed
from benchmarks.texts import spliced_texts
from topicgrid import corpus, exports, models, selection, topics, vocabulary

SIZES, K = (5_000, 50_000), 20


def measure(n: int, folder: Path) -> dict[str, float]:
    seconds = {}

    def step(name: str, work: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
        result, seconds[name] = timed(lambda: work(*arguments, **options))
        return result

    raw = spliced_texts(n, seed=2).drop(columns="text_id")
    raw.to_csv(folder / "a.csv", index=False)
    raw.to_json(folder / "a.jsonl", orient="records", lines=True)
    raw.to_parquet(folder / "a.parquet")
    step("write Excel", exports.write_workbook, {"texts": raw}, folder / "a.xlsx")
    (folder / "files").mkdir()
    for i, text in enumerate(raw["text"]):
        (folder / "files" / f"{i}.txt").write_text(text, encoding="utf-8")
    for name in ("files", "a.xlsx", "a.parquet", "a.jsonl", "a.csv"):
        texts = step(
            f"read {name.removeprefix('a.')}",
            corpus.read_texts,
            corpus.CorpusSettings(path=str(folder / name)),
        )
    step("clean", corpus.clean_texts, texts["text"])
    step("detect languages", corpus.detect_language, texts["text"])
    documents, words, *_ = step("chunks and duplicates", corpus.build_documents, texts)
    settings = vocabulary.VocabularySettings(phrases={"rule": "npmi"})
    built = step("vocabulary with phrases", vocabulary.build_vocabulary, documents, words, settings)
    counts, tokens = built.counts.matrix, built.counts.tokens["token"].tolist()
    fitted = built.rows.query("role == 'train'")["document"].to_numpy()
    documents, words, languages = (
        documents.iloc[fitted],
        words.take(fitted),
        np.full(len(fitted), "en"),
    )

    fit = step("fit LDA", models.fit_lda, counts, K)
    completion = selection.Completion.split(counts[: n // 10], counts)
    candidates = [selection.Candidate("lda", fit, (), fit)]
    step("all scores", selection.score_models, candidates, counts, tokens, None, completion)
    step("top words", topics.topic_terms, fit.beta, tokens, built.counts.corpus_count)
    step("top documents", topics.topic_documents, fit.theta, documents, one_per="president")
    step(
        "phrases of topics",
        topics.topic_phrases,
        fit.beta,
        fit.theta,
        words,
        languages,
        built.vocabulary,
    )
    step("effects", topics.topic_effects, fit, counts, documents, "~ s(year)", "year")
    own = topics.in_single_words(fit.beta, tokens)
    step(
        "robustness, one fit",
        lambda: (topics.match_topics(own, own, own), topics.cohesion(fit.beta, counts)),
    )
    step("new documents", lambda: fit.infer(built.vocabulary.apply(words, languages).counts.matrix))
    step(
        "export counts",
        exports.write_counts,
        counts,
        tokens,
        documents[["document_id"]],
        folder / "out",
    )
    return seconds


def main() -> None:
    pa.set_cpu_count(1)
    results = []
    for n in (500, *SIZES):  # The first loads the kernels.
        with TemporaryDirectory() as folder, threadpool_limits(1):
            results.append(measure(n, Path(folder)))
    print_table(
        [
            {"step": name}
            | {f"{n:,} texts, s": f"{r[name]:.2f}" for n, r in zip(SIZES, results[1:])}
            for name in results[0]
        ]
    )


if __name__ == "__main__":
    main()
