"""Where the workflow's own files are, in a checkout or in an installed package."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
TEMPLATE = _PACKAGE / "template" if (_PACKAGE / "template").is_dir() else _PACKAGE.parents[1]
SNAKEFILE = str(TEMPLATE / "workflow" / "Snakefile")
