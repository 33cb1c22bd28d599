# Snakemake reads this on every run. It overrides --profile key by key, so keep resources out.
__use_yte__: true
__definitions__:
  - import sys

rerun-incomplete: true  # After a crash, the same command picks up where it stopped.
scheduler: greedy       # The default solver takes longer than the short jobs that it schedules.

# A run names each stage, and not each job. A dry run lists the jobs, and so does `--quiet host`.
?if not any(a.startswith(("--dry", "--verbose")) or (a[:2] != "--" and a[:1] == "-" and "n" in a) for a in sys.argv):
  quiet: [rules, progress, host]
