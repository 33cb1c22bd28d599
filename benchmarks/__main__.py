"""Every benchmark, one after another: `python -m benchmarks [--poliblog FOLDER]`.

It takes about an hour and a half on two cores. Run nothing else meanwhile.
"""

import argparse
import os
import subprocess
import sys

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--poliblog", help="a folder with that corpus and R's fit of it")
folder = parser.parse_args().poliblog
poliblog = ["--poliblog", folder] if folder else []
FAMILIES = ["stm", "lda", "nmf"]
LARGE = [*["poliblog-20"] * bool(folder), "sotu-50", "news-40", "reviews-30"]

# Settings that a machine may have, and that slow every job or every product of matrices.
SLOWING = ("PYTHONDONTWRITEBYTECODE", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")
environment = {name: value for name, value in os.environ.items() if name not in SLOWING}
for name, *arguments in [
    *([family, *poliblog] for family in FAMILIES),
    *([family, "--threads", *poliblog, "--cases", *LARGE] for family in FAMILIES),
    *([name] for name in ("corpus", "vocabulary", "features", "study", "scale")),
    *([name] for name in ("recovery", "calibration", "placebos", "verdicts")),
    ["content", *poliblog],
    *[["like_r", folder]] * bool(folder),
]:
    print(f"## {name} {' '.join(arguments)}\n", flush=True)
    subprocess.run(
        [sys.executable, "-m", f"benchmarks.{name}", *arguments], env=environment, check=True
    )
