"""How many topics can be asked for, and how many are tried by default."""

from topicgrid.errors import StudyError

MAX_TOPICS = 500  # STM holds K × K numbers for each document of a block.
MAX_GROUPS = 20  # of a content covariate. Each has its own β.
FURTHER_TOPICS = 5  # beyond a codebook's categories


def default_ks(n_documents: int) -> list[int]:
    """Five numbers of topics that a corpus of this size can support."""
    grids = {
        50: [2, 3, 4, 5, 6],
        200: [3, 5, 7, 10, 13],
        2_000: [5, 10, 15, 20, 25],
        10_000: [10, 20, 30, 40, 50],
        100_000: [10, 20, 40, 60, 80],
    }
    grid = next((ks for size, ks in grids.items() if n_documents < size), [20, 40, 60, 80, 100])
    return [k for k in grid if k <= max(n_documents // 2, 2)]


def further_ks(ks: list[int], chosen: int, n_documents: int) -> list[int]:
    """Up to two more beyond the grid `ks`, if the `chosen` one is at its edge."""
    if len(ks) > 1 and chosen == ks[-1]:
        larger = (chosen + n * (ks[-1] - ks[-2]) for n in (1, 2))
        return [k for k in larger if k <= n_documents // 2]
    smaller = {chosen // 2, 3 * chosen // 4} if chosen == ks[0] else ()
    return sorted(k for k in smaller if k >= 2)


def check_groups(n: int) -> None:
    """Refuse more than can each have their own topics."""
    if n > MAX_GROUPS:
        raise StudyError(
            f"content: there are {n:,} groups, and the limit is {MAX_GROUPS}. Make fewer, such as "
            "periods, with corpus.columns."
        )
