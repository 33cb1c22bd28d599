import threading
import time

import pytest

from topicgrid.kernels.threads import block_map


@pytest.mark.parametrize("threads", [1, 2, 5])
@pytest.mark.parametrize("n", [0, 1, 3, 40])
def test_each_block_is_done_once_and_answers_come_in_order(threads, n):
    done = []

    def square(x):
        time.sleep(0.001 * (x % 3))
        done.append(x)
        return x * x

    with block_map(threads) as each:
        assert each(square, iter(range(n))) == [x * x for x in range(n)]
    assert sorted(done) == list(range(n))


def test_a_free_thread_takes_over_the_blocks_of_a_busy_one():
    last_is_done = threading.Event()
    work = [lambda: last_is_done.wait(10), int, int, int, last_is_done.set, int]
    with block_map(2) as each:
        assert each(lambda step: step(), work)[0]


@pytest.mark.parametrize("failing", [0, 1])
def test_an_error_in_any_thread_reaches_the_caller(failing):
    both_began = threading.Barrier(2, timeout=10)

    def fail(i):
        both_began.wait()
        return [][0] if i == failing else i

    with block_map(2) as each, pytest.raises(IndexError):
        each(fail, range(2))
