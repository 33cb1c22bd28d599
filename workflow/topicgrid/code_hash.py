"""Hashes of the code behind a job or kernel. Snakemake and numba miss edited imports."""

import re
from functools import cache
from hashlib import sha256
from pathlib import Path

LIBRARY = Path(__file__).parent
# A pattern, because parsing every module would double the time of a run with nothing to do.
_IMPORT = re.compile(r"^ *from topicgrid((?:\.\w+)*) import (?:\(([^)]*)\)|(.*))", re.MULTILINE)
_DATA = {"stop_lists.py": "stop_words/*.txt", "pages.py": "assets/*"}


@cache
def _read(path: Path) -> tuple[bytes, tuple[Path, ...]]:
    """A file's digest, and the library files that it imports or reads."""
    content = path.read_bytes()
    used = list(path.parent.glob(_DATA[path.name])) if path.name in _DATA else []
    for dotted, several, one in _IMPORT.findall(content.decode()) if path.suffix == ".py" else ():
        module = LIBRARY.joinpath(*dotted.split("."))
        if not module.is_dir():
            used.append(module.with_suffix(".py"))
            continue
        # From a package: a module, or else a lazy export, which could be in any of them.
        named = [module / f"{name}.py" for name in re.findall(r"\w+", several or one)]
        is_export = dotted and not all(file.exists() for file in named)
        used += module.glob("*.py") if is_export else [file for file in named if file.exists()]
    return sha256(content).digest(), tuple(used)


def files_behind(*entries: Path) -> set[Path]:
    """The given scripts, notebooks or modules, and all that they use of the library."""
    found, waiting = set(entries), list(entries)
    while waiting:
        new = set(_read(waiting.pop())[1]) - found
        found |= new
        waiting += new
    return found


@cache
def code_hash(*entries: Path) -> str:
    """Changes if, and only if, the content of one of `files_behind` does."""
    digests = sorted(_read(path)[0] for path in files_behind(*entries))
    return sha256(b"".join(digests)).hexdigest()[:16]
