"""Where the workflow's own files are: in a checkout, an installed package or the results."""

import json
from pathlib import Path
from typing import Any

_PACKAGE = Path(__file__).parent
IS_INSTALLED = (_PACKAGE / "template").is_dir()
TEMPLATE = _PACKAGE / "template" if IS_INSTALLED else _PACKAGE.parents[1]
SNAKEFILE = str(TEMPLATE / "workflow" / "Snakefile")
# Holds the receipts of a results folder, and marks it as one.
RECORDS = ".topicgrid"


def origin() -> dict[str, Any]:
    """Where pip took this copy from: its `url` and, from git, `vcs_info` (PEP 610)."""
    record = next(_PACKAGE.parent.glob("topicgrid-*.dist-info/direct_url.json"), None)
    return json.loads(record.read_bytes()) if record else {"url": TEMPLATE.as_uri()}
