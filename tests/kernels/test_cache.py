"""Why kernels/cache.py replaces numba's cache, through its private code."""

import sys

import pytest
from running import call

OUTER = """
import numba
from inner import number
from topicgrid.compiling import kernel

@{decorator}
def outer():
    return number()

print(outer(), sum(outer.stats.cache_hits.values()))
"""


@pytest.mark.parametrize(
    ("decorator", "after"), [("kernel", "22 0"), ("numba.njit(cache=True)", "1 1")]
)
def test_an_edit_to_a_module_that_a_kernel_calls(tmp_path, decorator, after):
    """When numba's own case fails, it has mended this. See if ours and the cap can go."""
    (tmp_path / "outer.py").write_text(OUTER.format(decorator=decorator))
    printed = []
    for number in (1, 1, 22):
        code = f"import numba\nnumber = numba.njit(lambda: {number})"
        (tmp_path / "inner.py").write_text(code)
        printed.append(call([sys.executable, "outer.py"], tmp_path).strip())
    assert printed == ["1 0", "1 1", after]
