"""Vector instructions, threads and the cache: the only code that touches numba's internals."""
