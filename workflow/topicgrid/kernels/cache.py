"""A cache of compiled kernels that many jobs and unlike machines can share.

numba's own cache has an index of numbered files. Two processes that compile at once can leave an
entry pointing at the other's machine code, and an edit to a module that a kernel only calls into
goes unnoticed. Here a file's name says all that its content depends on, so no index is needed.
"""

import pickle
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any
from uuid import uuid4

import numba
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys
from numba.core.serialize import dumps

from topicgrid.core.code_hash import code_hash


class _Files:
    def __init__(self, folder: str, function: Callable[..., Any]) -> None:
        self._folder, self._source = Path(folder), Path(function.__code__.co_filename)
        self._name = f"{self._source.stem}.{function.__name__}"
        self._code = code_hash(self._source)

    def _path(self, key: Any) -> Path:
        """numba's `key` holds the argument types and the processor's model and features."""
        digest = sha256(repr((key, self._code, numba.__version__)).encode()).hexdigest()
        return self._folder / f"{self._name}.{digest[:20]}.nbc"

    def load(self, key: Any) -> Any:
        try:
            return pickle.loads(self._path(key).read_bytes())
        except (OSError, EOFError, pickle.UnpicklingError):
            return None

    def save(self, key: Any, compiled: Any) -> None:
        draft = self._folder / f"{uuid4().hex}.tmp"
        with suppress(OSError):  # On a full disk, the next job compiles again.
            draft.write_bytes(dumps(compiled))
            draft.replace(self._path(key))
        draft.unlink(missing_ok=True)


class _Cache(FunctionCache):
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._cache_file = _Files(self.cache_path, function)

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """Without first loading the whole compiler, which takes longer than a small fit."""
        rtsys.initialize(target_context)
        return self._load_overload(sig, target_context)


def cache_on_disk(dispatcher: Any) -> None:
    """Beside the source, or else in the user's cache folder or `NUMBA_CACHE_DIR`."""
    with suppress(RuntimeError):  # No folder can be written to.
        dispatcher._cache = _Cache(dispatcher.py_func)
