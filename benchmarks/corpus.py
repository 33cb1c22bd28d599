"""Near duplicates beside datasketch, and the corpus stage: `python -m benchmarks.corpus`."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
from datasketch import MinHash, MinHashLSH

from benchmarks.harness import print_table, timed
from benchmarks.texts import spliced_texts
from topicgrid.corpus import build_documents, find_duplicate_texts, prepare_texts

N, N_PLANTED, THRESHOLD = 100_000, 5_000, 0.8


def shingles(text: str) -> set[bytes]:
    words = re.findall(r"[a-z']+", text.lower())
    return {" ".join(words[i : i + 5]).encode() for i in range(max(len(words) - 4, 1))}


def jaccard(first: set[bytes], second: set[bytes]) -> float:
    return len(first & second) / len(first | second)


def with_datasketch(texts: list[str]) -> set[tuple[int, int]]:
    """Our bands and rows, which give the same recall; its own choice finds far fewer pairs."""
    sets = [shingles(text) for text in texts]
    index, pairs = MinHashLSH(num_perm=128, params=(21, 6)), set()
    for i, sketch in enumerate(MinHash.generator(sets, num_perm=128)):
        pairs |= {(j, i) for j in index.query(sketch) if jaccard(sets[i], sets[j]) >= THRESHOLD}
        index.insert(i, sketch, check_duplication=False)
    return pairs


def near_duplicates() -> None:
    rng, table = np.random.default_rng(1), spliced_texts(N)
    texts = table["text"].tolist()
    planted = [(i, N - 1 - i) for i in range(N_PLANTED)]
    for original, copy in planted:
        words = np.array(texts[original].split(), object)
        words[rng.integers(len(words), size=rng.integers(1, 4))] = "edited"
        texts[copy] = " ".join(words)
    true = [
        (i, j) for i, j in planted if jaccard(shingles(texts[i]), shingles(texts[j])) >= THRESHOLD
    ]
    table["text"] = pd.array(texts, "str")
    find_duplicate_texts(table.head(100))
    found, ours = timed(lambda: find_duplicate_texts(table), 3)
    pairs, theirs = timed(lambda: with_datasketch(texts))
    group = found["group"].to_numpy(float, na_value=np.nan)
    copies = table.assign(text=texts[0])
    near = table.assign(
        text=pd.Series([texts[0] + " " + t.split()[0] + t.split()[50] for t in texts])
    )
    print_table(
        [
            {
                "near duplicates": f"{N:,} texts",
                "ours, s": f"{ours:.2f}",
                "datasketch, s": f"{theirs:.1f}",
                "ratio": f"{theirs / ours:.0f}",
                "our recall": f"{np.mean([group[i] == group[j] for i, j in true]):.4f}",
                "its recall": f"{np.mean([pair in pairs for pair in true]):.4f}",
                "all copies, s": f"{timed(lambda: find_duplicate_texts(copies), 3)[1]:.2f}",
                "all near copies, s": f"{timed(lambda: find_duplicate_texts(near), 3)[1]:.2f}",
            }
        ]
    )


def growth() -> None:
    rows = []
    for n in (100, N // 10, N):
        table = spliced_texts(n)
        rows.append((n, timed(lambda t=table: build_documents(prepare_texts(t).texts), 3)[1]))
    print_table([{"corpus stage": f"{n:,} texts", "seconds": f"{s:.2f}"} for n, s in rows[1:]])


def main() -> None:
    pa.set_cpu_count(1)
    near_duplicates()
    growth()


if __name__ == "__main__":
    main()
